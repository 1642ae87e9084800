#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/flow/services.hpp"
#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/model/settings.hpp"
#include "rabbitmq_graph/support/json_lines.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// A JSON string is YAML too, but for a few characters that JSON leaves as they are and YAML forbids or
/// folds.
std::string yaml_text(const std::string& text) {
  static const Pattern forbidden(
      R"(\x7F|\xC2[\x80-\x9F]|\xE2\x80[\xA8\xA9]|\xEF\xBB\xBF|\xEF\xBF[\xBE\xBF])");
  std::string json = json_string(text);
  while (const auto found = forbidden.groups(json)) {
    const std::string& bytes = found->front();
    // UTF-8 has six bits of the code in each byte, after a first byte whose marks grow with the length.
    unsigned code = static_cast<unsigned char>(bytes[0]) & (0xFFU >> bytes.size());
    for (const char next : bytes.substr(1)) code = code << 6U | (static_cast<unsigned char>(next) & 0x3FU);
    json = replace_all(json, bytes, fmt::format("\\u{:04x}", code));
  }
  return json;
}

/// Hands out keys for one of the document's mappings. Validators are strict about keys, so real names go into
/// values.
class DocumentKeys {
 public:
  std::string take(const std::string& name) {
    static const Pattern unfit(R"([^\w.-]+)");
    static const Pattern fit_start("^(?!x-)[a-zA-Z0-9]");
    std::string stem = unfit.replace(name, "_");
    if (!fit_start.matches(stem)) stem.insert(0, "id");
    std::string key = stem;
    for (std::size_t& copies = copies_[stem]; !taken_.insert(key).second;)
      key = fmt::format("{}-{}", stem, ++copies + 1);
    return key;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> copies_;
};

/// One thing that the application sends or receives.
struct Use {
  bool receives = false;
  Ref object;
  std::optional<std::string> key;  ///< At an exchange, if it is known.
  auto operator<=>(const Use&) const = default;
};

struct UseDetails {
  std::size_t vertex = 0;
  std::set<std::string> messages;  ///< By their keys.
  bool is_guess = false;
};

using Uses = std::map<Use, UseDetails>;

std::optional<std::string> known_key(const Ref& object, const Key& key) {
  return object.kind != Kind::exchange || key == Key::any() ? std::nullopt : std::optional(key.text);
}

/// A permission shows only that it may, which is no contract.
Uses uses_of(const Graph& graph, const Ref& application) {
  const ServiceMap map = map_services(graph);
  Uses uses;
  for (const Send& send : map.sends) {
    if (map.ref_of(send.sender) != application || send.evidence > Evidence::key) continue;
    const Ref& target = map.ref_of(send.entry.vertex);
    const auto key = known_key(target, send.entry.key);
    // The best evidence comes first.
    uses.try_emplace({false, target, key},
                     UseDetails{send.entry.vertex, {key.value_or("")}, send.evidence == Evidence::key});
  }
  const auto vertex = graph.find(application);
  if (!vertex) return uses;
  std::map<std::size_t, std::set<std::string>> arriving;
  for (const Delivery& delivery : map.deliveries) {
    if (delivery.reader == *vertex) arriving[delivery.source].insert(delivery.label);
  }
  for (const std::size_t index : graph.incoming(*vertex)) {
    const Connection& way = graph.connections()[index];
    const Ref& source = graph.vertices()[way.from].ref;
    if (lives_in_vhost(source.kind))
      uses[{true, source, known_key(source, way.takes)}] = {way.from, arriving[way.from]};
  }
  return uses;
}

class ContractWriter {
 public:
  explicit ContractWriter(const Graph& graph) : graph_(graph) {}

  void add(const Use& use, const UseDetails& details) {
    const Ref& object = use.object;
    const std::string id = channel_keys_.take(
        fmt::format("{}.{}{}", name_of(object.kind), object.name, use.key ? "." + *use.key : ""));
    // Braces in an address would be a parameter, and validators frown on `#` and `?`.
    const std::string address = object.kind == Kind::exchange ? use.key.value_or("") : object.name;
    const bool is_fit = !address.empty() && address.find_first_of("{}#?") == std::string::npos;
    channels_ += fmt::format("  {}:\n    address: {}\n", id, is_fit ? yaml_text(address) : "null");
    if ((object.name + address).find_first_of("{:") != std::string::npos)
      channels_ += "    x-rabbitmq-literal: true\n";
    const std::string messages = add_messages(id, object, details.messages);
    if (object.kind == Kind::queue && use.receives) add_bindings(details.vertex);
    add_amqp_binding(graph_.vertices()[details.vertex]);

    operations_ += fmt::format(
        "  {0}.{1}:\n    action: {0}\n    channel: {{$ref: \"#/channels/{1}\"}}\n    messages:\n{2}",
        use.receives ? "receive" : "send", id, messages);
    if (details.is_guess) operations_ += "    summary: A guess, from the first word of the key.\n";
    if (use.key)
      operations_ += fmt::format("    bindings:\n      amqp: {{cc: [{}], bindingVersion: 0.3.0}}\n",
                                 yaml_text(*use.key));
  }

  std::string finish(const Node& application) const {
    const std::string& name = application.ref.name;
    const NodeDetails& details = details_of(application);
    const std::string title = trim(name).empty() ? "application" : name;
    std::string info = fmt::format("  title: {}\n  version: \"1.0.0\"\n", yaml_text(title));
    if (trim(title) != name) info += fmt::format("  x-rabbitmq-application: {}\n", yaml_text(name));
    if (!details.description.empty())
      info += fmt::format("  description: {}\n", yaml_text(details.description));
    if (!details.owner.empty()) info += fmt::format("  contact: {{name: {}}}\n", yaml_text(details.owner));
    return fmt::format("asyncapi: 3.0.0\ninfo:\n{}channels:\n{}operations:\n{}", info, channels_,
                       operations_);
  }

 private:
  /// Catalogues join services by the ids of their messages, so each is named after its key on both sides.
  /// Returns the operation's list of them.
  std::string add_messages(const std::string& channel, const Ref& object, const std::set<std::string>& keys) {
    std::set<std::string> names;
    for (const std::string& key : keys) names.insert(key.empty() ? object.name : key);
    if (names.empty()) names.insert(object.name);
    DocumentKeys ids;
    std::string references;
    channels_ += "    messages:\n";
    for (const std::string& name : names) {
      const std::string id = ids.take(name);
      channels_ += fmt::format("      \"{}\": {{name: {}}}\n", id, yaml_text(name));
      references += fmt::format("      - $ref: \"#/channels/{}/messages/{}\"\n", channel, id);
    }
    return references;
  }

  /// AsyncAPI has no way to say what a queue is bound to.
  void add_bindings(std::size_t queue) {
    std::string list;
    for (const std::size_t index : graph_.incoming(queue)) {
      const Connection& way = graph_.connections()[index];
      if (way.binding == nullptr || way.binding->source.empty()) continue;
      list += fmt::format("      - {{exchange: {}{}, routingKey: {}}}\n", yaml_text(way.binding->source),
                          type_member(graph_.vertices()[way.from]), yaml_text(way.binding->routing_key));
    }
    if (!list.empty()) channels_ += "    x-rabbitmq-bindings:\n" + list;
  }

  /// The standard has no plugin's types.
  static std::string type_member(const Vertex& vertex) {
    const std::string_view type = vertex.exchange == nullptr ? "" : routing_type(*vertex.exchange);
    const bool is_standard = type == "direct" || type == "topic" || type == "fanout" || type == "headers";
    return is_standard ? fmt::format(", type: {}", type) : "";
  }

  template <typename Object>
  std::string flag_members(const Object* object) const {
    if (object == nullptr || !graph_.topology().knows(Aspect::settings, object->vhost)) return "";
    return (is_unknown(object->unknown, "durable") ? "" : fmt::format(", durable: {}", object->durable)) +
           (is_unknown(object->unknown, "auto-delete")
                ? ""
                : fmt::format(", autoDelete: {}", object->auto_delete));
  }

  void add_amqp_binding(const Vertex& vertex) {
    const bool is_exchange = vertex.ref.kind == Kind::exchange;
    const std::string members =
        is_exchange ? type_member(vertex) + flag_members(vertex.exchange)
                    : flag_members(vertex.queue) +
                          (vertex.queue != nullptr && vertex.queue->exclusive ? ", exclusive: true" : "");
    channels_ += fmt::format(
        "    bindings:\n      amqp:\n        is: {}\n        {}: {{name: {}, vhost: {}{}}}\n        "
        "bindingVersion: 0.3.0\n",
        is_exchange ? "routingKey" : "queue", name_of(vertex.ref.kind), yaml_text(vertex.ref.name),
        yaml_text(vertex.ref.vhost), members);
  }

  const Graph& graph_;
  DocumentKeys channel_keys_;
  std::string channels_;
  std::string operations_;
};

const Node& focused_application(const Diagram& diagram) {
  std::vector<const Node*> found;
  for (const Node& node : diagram.nodes) {
    if (node.focused && node.ref.kind == Kind::application) found.push_back(&node);
  }
  if (found.size() != 1)
    throw Error("an AsyncAPI document describes one application; name it with --focus=APPLICATION");
  return *found.front();
}

}  // namespace

std::string render_asyncapi(const FormatInput& input) {
  if (input.graph->topology().origin == Origin::activemq)
    throw Error("--format=asyncapi has AMQP bindings, so it needs RabbitMQ");
  const Node& application = focused_application(input.diagram);
  const Uses uses = uses_of(*input.graph, application.ref);
  if (uses.empty())
    throw Error("nothing shows what \"{}\" sends or reads; add a tap store or notes with --with",
                application.ref.name);
  ContractWriter writer(*input.graph);
  for (const auto& [use, details] : uses) writer.add(use, details);
  return writer.finish(application);
}

}  // namespace rabbitmq_graph
