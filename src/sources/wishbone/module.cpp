#include "sources/wishbone/module.hpp"

#include <fmt/format.h>

#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {
namespace {

/// A mapping's value, its own or one that `<<` merges in; null if it has none.
YAML::Node merged(const YAML::Node& mapping, const std::string& key) {
  if (mapping.IsSequence()) {
    for (const YAML::Node& each : mapping) {
      if (YAML::Node found = merged(each, key); !found.IsNull()) return found;
    }
  } else if (mapping.IsMap()) {
    if (YAML::Node own = mapping[key]) return own;
    if (const YAML::Node base = mapping["<<"]) return merged(base, key);
  }
  return {};
}

/// A 2.x lookup, `~name(...)` or `~~name(...)`, or a 3.x template.
bool is_computed(std::string_view value) {
  static const Pattern computed(R"(^\s*~~?\s*\w+\s*\(|\{[{%])");
  return computed.matches(value);
}

/// The host and port of a URL or of `user:password@host:port`. A URL's path can be a secret too, as a
/// webhook's is.
std::string host_in(const std::string& value) {
  static const Pattern host(
      R"(^(?:[\w+]+://)?(?:[^/?#]*@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?(?:[/?#][^@]*)?$)");
  const auto groups = host.groups(trim(value));
  return groups ? lower_case((*groups)[1] + (*groups)[2]) : "(unreadable address)";
}

std::string prose_without_credentials(std::string_view text) {
  std::vector<std::string> words;
  for (const std::string_view word : split(trim(text), ' ')) words.push_back(without_credentials(word));
  return join(words, " ");
}

}  // namespace

WishboneModule::WishboneModule(const YamlDocument& document, const YAML::Node& name,
                               const YAML::Node& definition)
    : name_(document.text(name, "a module's name")), arguments_(merged(definition, "arguments")) {
  const YAML::Node type = merged(definition, "module");
  if (!definition.IsMap() || type.IsNull()) {
    document.fail(
        name, fmt::format(R"(the module "{}" needs a type, as in "module: wishbone.flow.fanout")", name_));
  }
  document.allow_keys(definition,
                      {"module", "arguments", "description", "protocol", "functions", "event", "<<"});
  if (!arguments_.IsNull() && !arguments_.IsMap()) document.fail(arguments_, "arguments must be a mapping");

  const std::string full_type = document.text(type, "module");
  const auto parts = split(trim(full_type), '.');
  type_ = parts.back();
  if (parts.size() > 1) category_ = parts[parts.size() - 2];
  is_version_3_ = parts.size() > 3 && parts[1] == "module";
  if (const YAML::Node text = merged(definition, "description"); !text.IsNull()) {
    description_ = prose_without_credentials(document.text(text, "description"));
  }
}

std::optional<std::string> WishboneModule::argument(const std::string& key, std::string_view fallback) const {
  const YAML::Node value = merged(arguments_, key);
  if (value.IsNull()) return std::string(fallback);
  // An unquoted template parses as a mapping.
  if (!value.IsScalar() || is_computed(value.Scalar())) return std::nullopt;
  return value.Scalar();
}

bool WishboneModule::flag(const std::string& key, bool fallback) const {
  return merged(arguments_, key).as<bool>(fallback);
}

std::string WishboneModule::source_of(const std::string& key) const {
  return YAML::Dump(merged(arguments_, key));
}

std::string WishboneModule::shown(const std::string& key, std::string_view fallback) const {
  return without_credentials(argument(key, fallback).value_or(std::string(computed_value)));
}

std::string WishboneModule::address(std::string_view default_host, std::string_view default_port) const {
  std::optional<std::string> given = "";
  for (const char* key : {"host", "address", "url"}) {
    if (given == "") given = argument(key);
  }
  if (!given) return std::string(computed_value);
  if (given->empty() && default_host.empty()) return "";
  std::string host = host_in(given->empty() ? std::string(default_host) : *given);
  static const Pattern has_port(R"(:\d+$)");
  const std::string port = shown("port", default_port);
  return port.empty() || has_port.matches(host) ? host : host + ":" + port;
}

std::vector<std::string> WishboneModule::flow_captions() const {
  if (type_ == "fanout") return {"copies to every output"};
  if (type_ == "funnel") return {"merges its inputs"};
  if (type_ == "roundrobin")
    return {flag("randomize", false) ? "one output at random" : "each output in turn"};
  if (type_ == "fresh") {
    return {fmt::format("alerts after {} s of silence", shown("timeout", "60")),
            fmt::format("repeats every {} s", shown("repeat_interval", "60"))};
  }
  if (type_ == "switch") return {"one selected output", "starts on " + shown("outgoing", "outbox")};
  if (type_ == "tippingbucket" || type_ == "pack") {
    std::vector<std::string> lines{fmt::format("batches of {}", shown("bucket_size", "100")),
                                   fmt::format("or after {} s", shown("bucket_age", "10"))};
    if (const std::string key = shown("aggregation_key", "default"); key != "default")
      lines.push_back("per " + key);
    return lines;
  }
  return {};
}

std::vector<std::string> WishboneModule::captions() const {
  const bool is_endpoint = category_ == "input" || category_ == "output";
  const bool is_codec = category_ == "encode" || category_ == "decode";
  std::vector<std::string> lines = is_endpoint ? std::vector{address()} : flow_captions();
  lines.insert(lines.begin(), is_endpoint || is_codec ? type_ + " " + category_ : type_);
  std::erase(lines, "");
  return lines;
}

}  // namespace rabbitmq_graph
