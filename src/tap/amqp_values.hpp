#pragma once

// rabbitmq-c moved its headers in 0.12 and warns about the old places.
#if __has_include(<rabbitmq-c/amqp.h>)
#include <rabbitmq-c/amqp.h>
#include <rabbitmq-c/ssl_socket.h>
#include <rabbitmq-c/tcp_socket.h>
#else
#include <amqp.h>
#include <amqp_ssl_socket.h>
#include <amqp_tcp_socket.h>
#endif

#include <cstdint>
#include <string_view>

#include "rabbitmq_graph/parse/json_members.hpp"

namespace rabbitmq_graph {

/// These refer to their argument, and copy nothing.
std::string_view text_in(amqp_bytes_t bytes);
amqp_bytes_t amqp_bytes(std::string_view text);
amqp_table_entry_t amqp_entry(std::string_view key, std::string_view value);
amqp_table_entry_t amqp_entry(std::string_view key, std::int64_t value);

/// Strings keep their bytes, which need not be UTF-8.
Json json_of(const amqp_table_t& table);

}  // namespace rabbitmq_graph
