#pragma once

#include <curl/curl.h>

#include <string>

#include "rabbitmq_graph/io/http.hpp"

namespace rabbitmq_graph {

/// The file of the certificate authorities to trust: `--cacert`, else SSL_CERT_FILE, else the host's.
/// Empty if the host has none.
std::string trusted_authorities(const TransportOptions& options);

void set_tls(CURL* curl, const TransportOptions& options);

}  // namespace rabbitmq_graph
