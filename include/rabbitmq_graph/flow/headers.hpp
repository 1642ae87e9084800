#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// Adds `NAME=VALUE`. A VALUE that is JSON has that type (`5`, `true`, `"5"`); any other is a string.
void add_header(Arguments& headers, const std::string& assignment);

/// The further routing keys that the `CC` and `BCC` headers give.
std::vector<std::string> copied_keys(const Arguments& headers);

/// Whether a headers binding takes the message. Nothing where brokers differ, as on 5 against 5.0.
std::optional<bool> headers_match(const Arguments& binding, const Arguments& headers);

/// How many of the binding's headers the message lacks or has otherwise.
std::size_t unmet_headers(const Arguments& binding, const Arguments& headers);

}  // namespace rabbitmq_graph
