#include "rabbitmq_graph/io/tls.hpp"

#include <unistd.h>

#include "rabbitmq_graph/io/file_roles.hpp"
#include "rabbitmq_graph/io/terminal.hpp"

namespace rabbitmq_graph {
namespace {

/// curl knows only the place of the system that built it, and the download runs on any other.
std::string host_authorities() {
  if (const auto chosen = environment("SSL_CERT_FILE")) return *chosen;
  for (const char* file : {
           "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch, Gentoo, NixOS
           "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, RHEL, Amazon Linux
           "/etc/pki/tls/certs/ca-bundle.crt",                   // their older releases
           "/etc/ssl/ca-bundle.pem",                             // SUSE
           "/etc/ssl/cert.pem",                                  // Alpine, Void
           curl_version_info(CURLVERSION_NOW)->cainfo,
       }) {
    if (file != nullptr && ::access(file, R_OK) == 0) return file;
  }
  return "";
}

}  // namespace

std::string trusted_authorities(const TransportOptions& options) {
  std::string file = options.cacert.empty() ? host_authorities() : options.cacert;
  assign_role(file, FileRole::input);
  return file;
}

void set_tls(CURL* curl, const TransportOptions& options) {
  const std::string authorities = trusted_authorities(options);
  curl_easy_setopt(curl, CURLOPT_CAINFO, authorities.empty() ? nullptr : authorities.c_str());
  // With a folder as well, curl would parse the file anew for each connection, which takes some 20 ms.
  if (!authorities.empty()) curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
  if (!options.cert.empty()) curl_easy_setopt(curl, CURLOPT_SSLCERT, options.cert.c_str());
  if (!options.key.empty()) curl_easy_setopt(curl, CURLOPT_SSLKEY, options.key.c_str());
  if (options.insecure) {
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
  }
}

}  // namespace rabbitmq_graph
