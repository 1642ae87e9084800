#include "rabbitmq_graph/model/application_names.hpp"

#include <algorithm>
#include <array>

#include "model/name_rules.hpp"
#include "rabbitmq_graph/support/secrets.hpp"

namespace rabbitmq_graph {
namespace {

// In these two tables an empty replacement marks a library's default, which names no application.

const NameRules& tag_rules() {
  static const NameRules rules{
      {R"((?s)^amq\.ctag.*)", ""},                                    // the broker's own
      {R"(^(bunny|hutch)-(?=.*\d)[0-9a-f-]+$)", ""},                  // Bunny, Sneakers, Hutch
      {R"(^ctag\d+\.[0-9a-f]+$)", ""},                                // pika, aiormq
      {R"(^None\d+$)", ""},                                           // kombu, Celery
      {R"(^(mqtt|stream\.subid-\d+)$)", ""},                          // MQTT, streams
      {R"((?s)^(T_(sub|subscription)?-?\d*|Q_/.*)$)", ""},            // STOMP without an id of its own
      {R"(^T_(.+)$)", "$1"},                                          // STOMP
      {R"(^PHPPROCESS_.*)", ""},                                      // RabbitMqBundle
      {R"((?s)^ctag-(streadway/amqp-\d+|\x00.*)$)", ""},              // Go without a name; AMQP 1.0
      {R"(^ctag-(?:.*[/\\])?(.+?)(?:\.exe)?-\d+$)", "$1"},            // Go: the program's path
      {R"(^\S+ - (\S+)$)", "$1"},                                     // NServiceBus: host - endpoint
      {R"(^(.+)#\d+$)", "$1"},                                        // Spring Cloud Stream
      {R"(^(.+)_[0-9a-f]{16}_receiver$)", "Shovel $1"},               // local shovels
      {R"(^(.+)-(?=[a-z0-9]{11}$)(?:[a-z]*\d+[a-z]){2}\w*$)", "$1"},  // Rebus
  };
  return rules;
}

const NameRules& connection_rules() {
  static const NameRules rules{
      {R"(^.+#[0-9a-f]{1,8}:\d+(\.publisher)?$)", ""},                 // Spring AMQP: a bean's name
      {R"(^(rabbitmq-stream-\w+-\d+|undefined|\S+:\d+ -> .*)$)", ""},  // streams; the socket's name
      {R"(^(Unknown|<MQTT>)$)", ""},                                   // streams in JavaScript; MQTT
      {R"(^(.+?)(?:\.publisher)?#\d+(?:\.publisher)?$)", "$1"},        // Spring Cloud Stream
      {R"(^([^@\s]+@\S+)_[0-9a-f]{12,16}$)", "Shovel on $1"},          // an AMQP 1.0 shovel: its node
      {R"(^(.+)\.publisher$)", "$1"},                                  // Spring AMQP
      {R"(^(.+)-(?:consumer|producer|locator)-\d+$)", "$1"},           // streams
      {R"(^(\S+) (?:MessagePump|Publish|Administration)$)", "$1"},     // NServiceBus
      {R"(^(.+)\.(?:dll|exe)$)", "$1"},                                // EasyNetQ
      {R"(^(.+?)(?:\.py)?:\d+:<UUID>$)", "$1"},                        // oslo.messaging
      {R"(^(?=.*[a-z].*[A-Z].*[a-z].*[A-Z])(?=.*\d)<R22>$)", ""},      // MQTT: an id that the broker chose
  };
  return rules;
}

const NameRules& instance_rules() {
  static const NameRules rules{
      {R"([-_.:@ ]?(?:<UUID>|<H32>(?:-\d+$)?))", ""},           // ECS tasks and much else
      {R"(@[\w.-]+:\d+$|^[\w.-]+:\d+$|^\d+@[\w.-]+$)", ""},     // app@host:pid, host:pid, pid@host
      {R"([-_.@]?\bip(?:-\d{1,3}){4}(?:\.[\w.-]+)?$)", ""},     // EC2 hosts
      {R"(@[\w.-]+<POD>$|<POD>$)", ""},                         // Kubernetes pods
      {R"(^(?=.{63}$)(.+?)(?:-[4-9bcdf]{0,10})?<K5>$)", "$1"},  // ...whose name was cut at 58 characters
      {R"([-_.@]?<DOCKER>$)", ""},                              // Docker containers
      {R"(-\d+-\d+$|[-_.]\d{10}(?:\d{3})?$|[-_.]pid[-_]?\d+$)", ""},  // pid and counter, a time, a pid
      {R"(^[-_.:@ ]+|^\d+$)", ""},                                    // what the rules above leave
  };
  return rules;
}

/// What a process is called when only its runtime, or nobody, named it.
constexpr std::array<std::string_view, 9> generic_names{"app",  "dotnet", "iisexpress", "java", "main",
                                                        "node", "python", "undefined",  "w3wp"};

/// Accounts that say nothing of who uses them.
constexpr std::array<std::string_view, 9> generic_accounts{"admin",    "app",  "default", "guest", "rabbit",
                                                           "rabbitmq", "root", "test",    "user"};

/// Client properties that name the application and not its library, best first.
constexpr std::array<std::string_view, 8> naming_properties{"application",  "process_name", "assembly",
                                                            "ProcessName",  "InputQueue",   "client_id",
                                                            "container_id", "container-id"};

/// Drops what tells replicas apart: UUIDs, pod hashes, pids. Empty if that was all.
std::string without_instance(std::string_view name) {
  std::string result = instance_rules().apply_all(name);
  // One suffix may hide another, as a UUID after a pod's name does.
  return result.empty() || result == name ? result : instance_rules().apply_all(result);
}

std::optional<std::string> read_name(const NameRules& rules, std::string_view raw) {
  // Text with a secret in it is a connection string, which many applications may share.
  if (raw.empty() || has_removed_secret(without_secrets(raw))) return std::nullopt;
  const auto rewritten = rules.apply_first(raw);
  // A shovel has no replicas, so digits at the end are part of its name.
  if (rewritten.value_or(std::string(raw)).starts_with("Shovel "))
    return rewritten.value_or(std::string(raw));
  std::string name = without_instance(rewritten ? std::string_view(*rewritten) : raw);
  if (name.empty() || (rewritten && std::ranges::count(generic_names, name) > 0)) return std::nullopt;
  return name;
}

std::string_view property(const Client& client, std::string_view key) {
  const auto found = client.properties.find(key);
  return found == client.properties.end() ? std::string_view() : found->second;
}

std::optional<std::string> application_in_connection(const Client& client) {
  // NServiceBus names a receiving connection after its queue, which need not be the endpoint.
  std::vector<std::string_view> candidates{property(client, "endpoint_name"), client.connection_name};
  for (const auto key : naming_properties) candidates.push_back(property(client, key));
  if (property(client, "client_api") == "EasyNetQ") candidates.push_back(property(client, "product"));
  for (const auto candidate : candidates) {
    auto name = application_in_connection_name(candidate);
    const bool set_by_library =
        client.properties.contains("client_api") || candidate != client.connection_name;
    if (name && !(set_by_library && std::ranges::count(generic_names, *name) > 0)) return name;
  }
  return std::nullopt;
}

}  // namespace

std::string_view Client::product() const { return property(*this, "product"); }

bool ApplicationRule::applies_to(const Client& client) const {
  return std::ranges::all_of(patterns, [&](const auto& entry) {
    const std::string_view text = entry.first->text_in(client);
    return !text.empty() && entry.second.matches(text);
  });
}

std::span<const ClientTrait> client_traits() {
  static constexpr auto traits = std::to_array<ClientTrait>({
      {"user", [](const Client& client) -> std::string_view { return client.account; }},
      {"consumer_tag", [](const Client& client) -> std::string_view { return client.consumer_tag; }},
      {"connection_name", [](const Client& client) -> std::string_view { return client.connection_name; }},
      {"queue", [](const Client& client) -> std::string_view { return client.queue; }},
      {"vhost", [](const Client& client) -> std::string_view { return client.vhost; }},
      {"product", [](const Client& client) { return client.product(); }},
      {"peer_host", [](const Client& client) -> std::string_view { return client.peer_host; }},
  });
  return traits;
}

std::string stable_account(std::string_view account) {
  static const NameRules rules{{R"((?<=.)[-_]<UUID>$)", ""}};
  return rules.apply_all(account);
}

std::optional<std::string> application_in_tag(std::string_view consumer_tag) {
  return read_name(tag_rules(), consumer_tag);
}

std::optional<std::string> application_in_connection_name(std::string_view connection_name) {
  return read_name(connection_rules(), connection_name);
}

std::optional<std::string> application_in_account(std::string_view account) {
  std::string name = without_instance(account);
  if (name.empty() || std::ranges::count(generic_accounts, name) > 0) return std::nullopt;
  return name;
}

Application name_application(const Client& client, const ApplicationRules& rules) {
  for (const auto& rule : rules) {
    if (rule.applies_to(client)) return {rule.name, Naming::notes};
  }
  std::string_view tag = client.consumer_tag;
  // Rebus's random suffix can look like a word, but its client says who it is.
  constexpr std::size_t rebus_suffix = 12;
  if (property(client, "Type").starts_with("Rebus") && tag.size() > rebus_suffix &&
      tag[tag.size() - rebus_suffix] == '-') {
    tag.remove_suffix(rebus_suffix);
  }
  if (auto name = application_in_tag(tag)) return {std::move(*name), Naming::tag};
  if (auto name = application_in_connection(client)) return {std::move(*name), Naming::connection};
  if (auto name = application_in_account(client.account)) return {std::move(*name), Naming::account};
  return {};
}

}  // namespace rabbitmq_graph
