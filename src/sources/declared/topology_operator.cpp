#include "sources/declared/topology_operator.hpp"

#include <algorithm>

#include "rabbitmq_graph/support/text.hpp"
#include "sources/declared/clusters.hpp"
#include "sources/rabbitmq/declarations.hpp"

namespace rabbitmq_graph {
namespace {

/// One line of a manifest may stand for any number of partitions.
constexpr std::int64_t most_partitions = 100'000;

std::string bare_field(std::string_view field) {
  return replace_all(replace_all(lower_case(field), "_", ""), "-", "");
}

/// Turns each resource into the rows that a definitions file would have for it.
class OperatorReader {
 public:
  explicit OperatorReader(const std::vector<Manifest>& manifests) : index_(manifests) {}

  using Method = void (OperatorReader::*)();
  static const std::map<std::string, Method, std::less<>>& kinds() {
    static const std::map<std::string, Method, std::less<>> methods{
        {"Queue", &OperatorReader::queue},
        {"Exchange", &OperatorReader::exchange},
        {"Binding", &OperatorReader::binding},
        {"Policy", &OperatorReader::policy},
        {"OperatorPolicy", &OperatorReader::operator_policy},
        {"Shovel", &OperatorReader::shovel},
        {"Federation", &OperatorReader::federation},
        {"Vhost", &OperatorReader::vhost},
        {"Permission", &OperatorReader::permission},
        {"TopicPermission", &OperatorReader::topic_permission},
        {"SuperStream", &OperatorReader::super_stream}};
    return methods;
  }

  void read(const Manifest& resource) {
    resource_ = &resource;
    spec_ = &member(*resource.body, "spec");
    if (has_helm_action(spec_->dump())) fail_unrendered(resource.place.text());
    read_at(resource.place, [&] {
      if (!spec_->is_object()) throw Error("\"spec\" is missing");
      (this->*kinds().at(resource.kind))();
    });
  }

  Topology finish() && {
    finish_managed_declarations(topology_, "a manifest");
    return std::move(topology_);
  }

 private:
  /// The spec, once it is sure that `field` is not there in the broker's spelling, which would read as its
  /// default.
  const Json& spec(std::string_view field) const {
    if (spec_->contains(field)) return *spec_;
    const std::string wanted = bare_field(field);
    for (const auto& entry : spec_->get_ref<const Json::object_t&>()) {
      if (entry.first.size() >= field.size() && entry.first.size() <= field.size() + 2 &&
          bare_field(entry.first) == wanted)
        throw Error("the operator has no field \"{}\"; did you mean \"{}\"?", entry.first, field);
    }
    return *spec_;
  }

  std::string text(std::string_view field, std::string_view fallback = "") const {
    const std::string value = text_of(spec(field), field);
    return value.empty() ? std::string(fallback) : value;
  }

  std::string required(std::string_view field) const {
    if (!text(field).empty()) return text(field);
    throw Error(
        "\"spec.{}\" is missing{}", field,
        spec_->contains("rabbitmqClusterReference")
            ? ""
            : "; if this is a patch, run: kubectl kustomize FOLDER | rabbitmq-graph --read-topology=-");
  }

  bool flag(std::string_view field, bool fallback = false) const {
    return flag_of(spec(field), field, fallback);
  }
  const Json& table(std::string_view field) const { return object_of(spec(field), field); }

  void declare(std::string_view section, const Json& row) {
    declare_row(topology_, section, row, text("vhost", "/"), resource_->place);
  }

  void queue() {
    // The operator's default for `durable` changed in 1.20, and a manifest does not tell which one will read
    // it.
    const bool is_open = member(spec("durable"), "durable").is_null();
    declare("queues", {{"name", required("name")},
                       {"type", text("type")},
                       {"durable", flag("durable", true)},
                       {"auto_delete", flag("autoDelete")},
                       {"arguments", table("arguments")},
                       {"unknown_settings", is_open ? Json::array({"durable"}) : Json()}});
  }

  void exchange() {
    declare("exchanges", {{"name", required("name")},
                          {"type", text("type", "direct")},
                          {"durable", flag("durable")},
                          {"auto_delete", flag("autoDelete")},
                          {"arguments", table("arguments")}});
  }

  void binding() {
    const std::string kind = text("destinationType", "queue");
    if (kind != "queue" && kind != "exchange")
      throw Error("\"destinationType\" must be \"queue\" or \"exchange\"");
    declare("bindings", {{"source", required("source")},
                         {"destination", required("destination")},
                         {"destination_type", kind},
                         {"routing_key", text("routingKey")},
                         {"arguments", table("arguments")}});
  }

  Json policy_row(const char* default_scope) const {
    return {{"name", required("name")},
            {"pattern", required_text(spec("pattern"), "pattern")},
            {"apply-to", text("applyTo", default_scope)},
            {"priority", integer_of(spec("priority"), "priority")},
            {"definition", table("definition")}};
  }

  void policy() { declare("policies", policy_row("all")); }
  void operator_policy() { declare("operator_policies", policy_row("queues")); }

  /// Copies the fields that are given, each under the broker's key.
  Json settings(std::initializer_list<std::pair<const char*, const char*>> fields) const {
    Json value = Json::object();
    for (const auto& [field, key] : fields) {
      const Json& given = member(spec(field), field);
      if (given.is_string() ? !text(field).empty() : !given.empty()) value[key] = given;
    }
    return value;
  }

  /// Without the Secret there is no URI, and where the link leads is unknown.
  void add_uris(Json& value, std::string_view secret_key, const char* key) const {
    const auto uris = index_.secret(*resource_, text_of(table("uriSecret"), "name"), secret_key);
    if (!uris || uris->find("://") == std::string::npos) return;
    for (const std::string_view uri : split(*uris, ',')) value[key].push_back(visible(trim(uri)));
  }

  void shovel() {
    Json value = settings({{"srcQueue", "src-queue"},
                           {"srcExchange", "src-exchange"},
                           {"srcExchangeKey", "src-exchange-key"},
                           {"srcAddress", "src-address"},
                           {"srcQueueArgs", "src-queue-args"},
                           {"destQueue", "dest-queue"},
                           {"destExchange", "dest-exchange"},
                           {"destExchangeKey", "dest-exchange-key"},
                           {"destAddress", "dest-address"},
                           {"destQueueArgs", "dest-queue-args"}});
    add_uris(value, "srcUri", "src-uri");
    add_uris(value, "destUri", "dest-uri");
    declare("parameters", {{"component", "shovel"}, {"name", required("name")}, {"value", value}});
  }

  void federation() {
    Json value = settings({{"exchange", "exchange"}, {"queue", "queue"}, {"maxHops", "max-hops"}});
    add_uris(value, "uri", "uri");
    declare("parameters",
            {{"component", "federation-upstream"}, {"name", required("name")}, {"value", value}});
  }

  void vhost() {
    declare("vhosts", {{"name", required("name")}, {"default_queue_type", text("defaultQueueType")}});
  }

  /// A User's account has the name in its Secret, or a random one that only the cluster knows.
  std::string account_of(const std::string& user_name) const {
    if (const Manifest* user = index_.find(*resource_, "User", user_name)) {
      if (std::string given = text_of(member(*user->body, "status"), "username"); !given.empty())
        return given;
      const std::string secret =
          text_of(member(member(*user->body, "spec"), "importCredentialsSecret"), "name");
      if (const auto imported = index_.secret(*user, secret, "username")) return visible(*imported);
    }
    return std::string(unnamed_account_prefix) + user_name;
  }

  void permission() { grant("permissions", "configure"); }
  void topic_permission() { grant("topic_permissions", "exchange"); }

  /// The two kinds differ in one field.
  void grant(const char* section, const char* field) {
    const std::string reference = text_of(table("userReference"), "name");
    Json row{{"user", reference.empty() ? required("user") : account_of(reference)}};
    for (const char* key : {field, "write", "read"}) row[key] = text_of(table("permissions"), key);
    declare(section, row);
  }

  /// The operator names these after the resource, whatever its `spec.name`.
  void super_stream() {
    const std::string name = resource_->name.empty() ? required("name") : resource_->name;
    const Json& keys = list_of(spec("routingKeys"), "routingKeys");
    const std::int64_t count = integer_of(spec("partitions"), "partitions", 3);
    if (count < 1 || count > most_partitions - partitions_)
      throw Error("\"partitions\" must be at least 1, and the limit for all super streams is {}",
                  most_partitions);
    if (!keys.empty() && std::ssize(keys) != count)
      throw Error("it has {} partitions, but {}", count, count_of(keys.size(), "routing key"));
    partitions_ += count;
    declare("exchanges", {{"name", name}, {"type", "direct"}});
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
      if (!keys.empty() && !keys[i].is_string()) throw Error("\"routingKeys\" must be a list of text");
      const std::string key = keys.empty() ? std::to_string(i) : keys[i].get<std::string>();
      const std::string stream = fmt::format("{}-{}", name, key);
      declare("queues", {{"name", stream}, {"type", "stream"}});
      declare("bindings", {{"source", name},
                           {"destination", stream},
                           {"routing_key", key},
                           {"arguments", {{"x-stream-partition-order", i}}}});
    }
  }

  ManifestIndex index_;
  Topology topology_;
  const Manifest* resource_ = nullptr;
  const Json* spec_ = nullptr;
  std::int64_t partitions_ = 0;
};

/// The group has other kinds, such as User and RabbitmqCluster, and will get more.
void refuse_mistyped_kind(const Manifest& manifest) {
  static const Pattern plain_word("^[a-zA-Z0-9]+$");
  if (!plain_word.matches(manifest.kind))
    throw Error("{}: \"kind\" must be one plain word, such as Queue", manifest.place.text());
  for (const auto& known : OperatorReader::kinds()) {
    if (edit_distance(lower_case(manifest.kind), lower_case(known.first)) <= 2)
      throw Error("{}: the operator has no such kind; did you mean \"{}\"?", manifest.place.text(),
                  known.first);
  }
}

}  // namespace

std::optional<Topology> read_operator_resources(const std::vector<Manifest>& manifests,
                                                const std::string& cluster) {
  std::vector<const Manifest*> resources;
  for (const Manifest& manifest : manifests) {
    const bool has_our_kind = OperatorReader::kinds().contains(manifest.kind);
    if (manifest.group == "rabbitmq.com") {
      has_our_kind ? resources.push_back(&manifest) : refuse_mistyped_kind(manifest);
    } else if (has_our_kind && member(*manifest.body, "spec").contains("rabbitmqClusterReference")) {
      throw Error("{}: \"apiVersion\" must start with rabbitmq.com/", manifest.place.text());
    }
  }
  if (resources.empty()) return std::nullopt;
  OperatorReader reader(manifests);
  for (const Manifest* resource : of_one_cluster(std::move(resources), cluster)) reader.read(*resource);
  return std::move(reader).finish();
}

}  // namespace rabbitmq_graph
