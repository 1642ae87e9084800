#pragma once

#include <optional>

#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"
#include "rabbitmq_graph/tap/tap.hpp"

namespace rabbitmq_graph {

/// From `--amqp-url` or RABBITMQ_URI.
std::optional<Url> given_amqp_url(const TapOptions& options);

/// The API's host, at the port that its node listens on. A login that went over TLS is never sent in the
/// clear.
Url amqp_url_beside(ManagementApi& api);

}  // namespace rabbitmq_graph
