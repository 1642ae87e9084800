#include "sources/declared/terraform_resources.hpp"

#include <charconv>

#include "rabbitmq_graph/parse/json_document.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/rabbitmq/declarations.hpp"

namespace rabbitmq_graph {
namespace {

/// Attributes, beside the marks of those that are not known until apply. Such a one is absent, as an omitted
/// one is.
struct Attributes {
  const Json& values;
  const Json& unknown;

  bool is_unknown(std::string_view key) const { return unknown == true || member(unknown, key) == true; }

  /// A nested block is a list of one.
  Attributes block(std::string_view key) const {
    const auto first = [](const Json& list) -> const Json& {
      return list.is_array() && !list.empty() ? list.front() : list;
    };
    return {first(member(values, key)), unknown == true ? unknown : first(member(unknown, key))};
  }

  /// `arguments`, or those of its keys that are unknown.
  void add_unknown_keys(std::string_view key, Json& names) const {
    if (is_unknown(key)) return names.push_back("arguments");
    if (!member(unknown, key).is_object()) return;
    for (const auto& [name, mark] : member(unknown, key).get_ref<const Json::object_t&>()) {
      if (mark == true) names.push_back(name == "x-queue-type" ? "type" : name);
    }
  }

  /// Of a map, the entries that have a value.
  Json map(std::string_view key) const {
    Json entries = member(values, key).empty() ? Json::object() : object_of(values, key);
    std::erase_if(entries.get_ref<Json::object_t&>(),
                  [](const auto& entry) { return entry.second.is_null(); });
    return entries;
  }

  /// `arguments` goes to the broker as text, whatever it looks like; `arguments_json` keeps its types.
  Json arguments() const {
    const std::string text = text_of(values, "arguments_json");
    return text.empty() ? map("arguments") : parse_json({"arguments_json", text});
  }
};

/// A policy's definition is a map of text, in which the provider finds the numbers and the list of nodes.
Json typed_definition(Json definition) {
  const bool lists_nodes = member(definition, "ha-mode") == "nodes";
  for (auto& [key, value] : definition.get_ref<Json::object_t&>()) {
    if (!value.is_string()) continue;
    const std::string text = value.get<std::string>();
    std::int64_t number = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (lists_nodes && key == "ha-params") {
      value = split(text, ',');
    } else if (problem == std::errc() && *end == '\0') {
      value = number;
    }
  }
  return definition;
}

/// Turns one resource into the row that a definitions file would have for it.
class ResourceReader {
 public:
  ResourceReader(Topology& topology, const TerraformResource& resource)
      : topology_(topology),
        resource_(resource),
        own_{*resource.attributes, resource.unknown != nullptr ? *resource.unknown : none_} {}

  void read() {
    const std::string& type = resource_.type;
    if (type == "rabbitmq_queue") declare("queues", object_row());
    if (type == "rabbitmq_exchange") declare("exchanges", object_row());
    if (type == "rabbitmq_binding") binding();
    if (type == "rabbitmq_policy") policy("policies");
    if (type == "rabbitmq_operator_policy") policy("operator_policies");
    if (type == "rabbitmq_shovel") shovel();
    if (type == "rabbitmq_federation_upstream") upstream();
    if (type == "rabbitmq_permissions") grant("permissions", "configure", own_.block("permissions"));
    if (type == "rabbitmq_topic_permissions") topic_permissions();
    if (type == "rabbitmq_vhost")
      declare("vhosts",
              {{"name", vhost("name")}, {"default_queue_type", text_of(own_.values, "default_queue_type")}});
  }

 private:
  /// All vhosts that are not known yet count as one, so that what is in them stays joined.
  std::string vhost(std::string_view key = "vhost") const {
    return own_.is_unknown(key) ? "(known after apply)" : text_of(own_.values, key, "/");
  }

  /// For text that names or joins objects. While it is unknown, so is whether anything else is missing.
  std::string name(const Attributes& from, std::string_view key, const char* fallback = nullptr) {
    if (!from.is_unknown(key))
      return fallback != nullptr ? text_of(from.values, key, fallback) : required_text(from.values, key);
    topology_.unseen.push_back(
        {Aspect::objects, vhost(), "some names and keys are unknown until the plan is applied"});
    return fmt::format("(known after apply: {} of {})", key, resource_.address);
  }

  void declare(std::string_view section, const Json& row) {
    if (own_.is_unknown("vhost"))
      topology_.unseen.push_back({Aspect::objects, "", "some vhosts are unknown until the plan is applied"});
    declare_row(topology_, section, row, vhost(), resource_.place);
  }

  Json object_row() {
    const Attributes settings = own_.block("settings");
    Json unknown = Json::array();
    for (const char* key : {"durable", "auto_delete", "type"}) {
      if (settings.is_unknown(key)) unknown.push_back(replace_all(key, "_", "-"));
    }
    settings.add_unknown_keys("arguments", unknown);
    settings.add_unknown_keys("arguments_json", unknown);
    const bool is_queue = resource_.type == "rabbitmq_queue";
    if (is_queue && std::ranges::count(unknown, Json("arguments")) > 0) unknown.push_back("type");
    return {{"name", name(own_, "name")},
            {"type", is_queue ? "" : text_of(settings.values, "type")},
            {"durable", flag_of(settings.values, "durable", settings.is_unknown("durable"))},
            {"auto_delete", flag_of(settings.values, "auto_delete")},
            {"arguments", settings.arguments()},
            {"unknown_settings", unknown}};
  }

  void binding() {
    Json arguments = own_.arguments();
    Json unknown = Json::array();
    own_.add_unknown_keys("arguments", unknown);
    own_.add_unknown_keys("arguments_json", unknown);
    if (arguments.is_object()) {
      for (const Json& key : unknown)
        arguments[key.get<std::string>()] = name({none_, all_unknown_}, "arguments");
    }
    declare("bindings", {{"source", name(own_, "source")},
                         {"destination", name(own_, "destination")},
                         {"destination_type", text_of(own_.values, "destination_type", "queue")},
                         {"routing_key", name(own_, "routing_key", "")},
                         {"arguments", arguments}});
  }

  void policy(std::string_view section) {
    const Attributes rule = own_.block("policy");
    Json unknown = Json::array();
    for (const char* key : {"pattern", "priority", "apply_to"}) {
      if (rule.is_unknown(key)) unknown.push_back(replace_all(key, "_", "-"));
    }
    rule.add_unknown_keys("definition", unknown);
    // As a pattern, the stand-in matches no name.
    declare(section, {{"name", name(own_, "name")},
                      {"pattern", rule.is_unknown("pattern") ? "^(known after apply)"
                                                             : required_text(rule.values, "pattern")},
                      {"apply-to", text_of(rule.values, "apply_to", "all")},
                      {"priority", integer_of(rule.values, "priority")},
                      {"definition", typed_definition(rule.map("definition"))},
                      {"unknown_settings", unknown}});
  }

  /// The provider leaves out what is empty. A link with no URI leads somewhere unknown.
  void copy(const Attributes& from, const std::string& attribute, Json& value, const std::string& key) {
    const std::string text =
        key.ends_with("uri") ? text_of(from.values, attribute) : name(from, attribute, "");
    if (!text.empty()) value[key] = text;
  }

  void shovel() {
    const Attributes info = own_.block("info");
    Json value = Json::object();
    for (const std::string part : {"uri", "queue", "exchange", "exchange_key", "address"}) {
      copy(info, "source_" + part, value, "src-" + replace_all(part, "_", "-"));
      copy(info, "destination_" + part, value, "dest-" + replace_all(part, "_", "-"));
    }
    if (const Json arguments = info.map("destination_queue_arguments"); !arguments.empty())
      value["dest-queue-args"] = arguments;
    declare("parameters", {{"component", "shovel"}, {"name", name(own_, "name")}, {"value", value}});
  }

  void upstream() {
    const Attributes definition = own_.block("definition");
    Json value{{"max-hops", integer_of(definition.values, "max_hops", 1)}};
    for (const char* key : {"uri", "exchange", "queue"}) copy(definition, key, value, key);
    declare("parameters",
            {{"component", "federation-upstream"}, {"name", name(own_, "name")}, {"value", value}});
  }

  void topic_permissions() {
    const Json& blocks = member(own_.values, "permissions");
    const Json& unknown = member(own_.unknown, "permissions");
    for (std::size_t i = 0; blocks.is_array() && i < blocks.size(); ++i)
      grant("topic_permissions", "exchange",
            {blocks[i], unknown.is_array() && i < unknown.size() ? unknown[i] : unknown});
  }

  /// The two kinds of permission differ in one field.
  void grant(const char* section, const char* field, const Attributes& grants) {
    Json row{{"user", own_.is_unknown("user") ? std::string(unnamed_account_prefix) + resource_.address
                                              : required_text(own_.values, "user")}};
    for (const char* key : {field, "write", "read"})
      row[key] = grants.is_unknown(key) ? "^(known after apply)" : text_of(grants.values, key);
    declare(section, row);
  }

  const Json none_;
  const Json all_unknown_ = true;
  Topology& topology_;
  const TerraformResource& resource_;
  Attributes own_;
};

}  // namespace

Topology topology_of_resources(const std::vector<TerraformResource>& resources,
                               std::vector<std::string> vhosts) {
  Topology topology{.vhosts = std::move(vhosts)};
  for (const TerraformResource& resource : resources) {
    try {
      ResourceReader(topology, resource).read();
    } catch (const Error& error) {
      throw Error("{}: {}: {}", resource.place.text(), resource.address, error.what());
    }
  }
  finish_managed_declarations(topology, "Terraform");
  return topology;
}

}  // namespace rabbitmq_graph
