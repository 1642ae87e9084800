#include "cli/source_arguments.hpp"

#include <cstdlib>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/file_roles.hpp"

namespace rabbitmq_graph {
namespace {

/// An unset shell variable must not quietly select another source.
std::function<void(const std::string&)> not_empty(const char* flag, std::string& variable) {
  return [flag, &variable](const std::string& value) {
    if (value.empty()) throw Error("{} is empty; is a shell variable unset?", flag);
    variable = value;
  };
}

/// For a file that a library opens.
std::function<void(const std::string&)> input_file(std::string& variable) {
  return [&variable](const std::string& path) { assign_role(variable = path, FileRole::input); };
}

double seconds_of(const std::string& text) {
  constexpr double day = 86'400;
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (!(seconds > 0 && seconds <= day) || (*end != '\0' && std::string_view(end) != "s")) {
    throw Error("--timeout takes seconds, above 0 and up to {}, not \"{}\"", day, text);
  }
  return seconds;
}

}  // namespace

SourceArguments with_file(SourceArguments source, std::string_view name, const std::string& path) {
  if (path.empty()) return source;
  if (!source.source.read_topology.empty()) throw Error("give {} or --read-topology, not both", name);
  source.source.read_topology = path;
  return source;
}

std::vector<Option> broker_options(SourceOptions& source) {
  TransportOptions& transport = source.transport;
  return in_group(
      "Source",
      {
          {"-u,--url", "URL",
           "RabbitMQ's management API (default: RABBITMQ_API_URI, else http://localhost:15672/ as guest)",
           not_empty("--url", source.url)},
          {"--cacert", "FILE", "Trust this CA certificate", input_file(transport.cacert)},
          {"--cert", "FILE", "A client certificate, in PEM", input_file(transport.cert)},
          {"--key", "FILE", "Its private key", input_file(transport.key)},
          {"--insecure", "", "Do not verify the server's certificate", into(transport.insecure)},
          {"--timeout", "SECONDS",
           fmt::format("The most that one request may take (default: {})",
                       TransportOptions{}.timeout_seconds),
           [&transport](const std::string& text) { transport.timeout_seconds = seconds_of(text); }},
      });
}

std::vector<Option> source_options(SourceArguments& arguments) {
  SourceOptions& source = arguments.source;
  auto options = broker_options(source);
  const auto more = in_group(
      "Source",
      {
          {"--activemq-url", "URL", "An ActiveMQ Classic Jolokia endpoint, in place of --url",
           not_empty("--activemq-url", source.activemq_url)},
          {"--read-topology", "FILE",
           "Read a snapshot, definitions, manifests, Terraform's JSON, a folder or any file that --with "
           "takes, and make no connection; - is stdin",
           not_empty("--read-topology", source.read_topology)},
          {"--with",
           "FILE",
           "Merge in notes, AsyncAPI, activemq.xml, a Wishbone bootstrap file, a tap store or another "
           "topology; "
           "repeatable",
           into(source.with),
           {},
           true},
          {"--save-topology", "FILE", "Also write a snapshot",
           not_empty("--save-topology", arguments.save_topology)},
          {"--vhost", "NAME", "Only this vhost; repeatable", into(source.vhosts), {}, true},
          {"--cluster", "NAME", "Only the manifests for this cluster, as NAME or NAMESPACE/NAME",
           not_empty("--cluster", source.cluster)},
          {"--no-wait", "", "Do not wait for the broker to list consumers that have only just connected",
           into(source.no_wait)},
      });
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

}  // namespace rabbitmq_graph
