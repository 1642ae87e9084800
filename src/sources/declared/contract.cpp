#include "sources/declared/contract.hpp"

#include <algorithm>

#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/support/url.hpp"
#include "sources/declared/references.hpp"

namespace rabbitmq_graph {
namespace {

/// References let a small document stand for a huge one.
constexpr std::size_t most_contract_parts = 200'000;

bool has_parameter(std::string_view text) { return text.find('}', text.find('{')) != std::string_view::npos; }

/// A word with a `{parameter}` in it may be any word.
std::string key_pattern(std::string_view key) {
  std::vector<std::string> words;
  for (const std::string_view word : split(key, '.')) words.emplace_back(has_parameter(word) ? "*" : word);
  return join(words, ".");
}

void add_keys(const Json& binding, const char* field, std::vector<std::string>& keys) {
  // A lone value goes round once, as a list of one.
  for (const Json& key : member(binding, field)) {
    if (!key.is_string()) throw Error("\"{}\" must be a list of text", field);
    keys.push_back(key.get<std::string>());
  }
}

/// FastStream names a channel `QUEUE:EXCHANGE:Handler` or `KEY:EXCHANGE:Publisher`, with `_` for a missing
/// part.
struct FastStreamLabel {
  std::string first;
  std::string exchange;
  bool sends = false;
};

std::optional<FastStreamLabel> faststream_label(const std::string& channel) {
  static const Pattern form(R"(^(.{1,255}):([^:]{1,255}):([A-Z]\w{0,255}|\[[\w,]{1,999}\])$)");
  const auto parts = form.groups(channel);
  if (!parts) return std::nullopt;
  const auto part = [&](std::size_t i) { return (*parts)[i] == "_" ? "" : (*parts)[i]; };
  return FastStreamLabel{part(1), part(2), part(3) == "Publisher"};
}

class ContractReader {
 public:
  explicit ContractReader(const InputFile& file)
      : references_(file), root_(references_.root()), place_(FilePlace::in(file.document().name)) {}

  Contract read() && {
    const bool is_version_2 = read_at(place_, [&] { return read_header(); });
    const DocumentPart channels = read_at(place_, [&] { return mapping("channels"); });
    for (const auto& entry : channels->items()) {
      read_at(place_of({&entry.value(), channels.file}), [&] {
        const DocumentPart channel = references_.at(channels, entry.key());
        channel_names_[channel.value] = entry.key();
        const std::string queue = text_of(object_of(amqp_binding(channel), "queue"), "name");
        if (!queue.empty()) contract_.queues.push_back(queue);
        if (is_version_2) read_verbs(channel, entry.key());
      });
    }
    const DocumentPart operations = read_at(place_, [&] { return mapping("operations"); });
    for (const auto& entry : operations->items())
      read_at(place_of({&entry.value(), operations.file}),
              [&] { read_action(references_.at(operations, entry.key())); });
    return std::move(contract_);
  }

 private:
  DocumentPart mapping(std::string_view key) {
    object_of(*root_, key);
    return references_.at(root_, key);
  }

  FilePlace place_of(const DocumentPart& part) const {
    const FilePlace file = part.file == root_.file ? place_ : FilePlace::in(part.file->document().name);
    return file.at(part.file->values().line_of(*part));
  }

  /// Returns whether it is of version 2.
  bool read_header() {
    const Json& given = member(*root_, "asyncapi");
    const std::string version = given.is_string() ? given.get<std::string>() : given.dump();
    if (!version.starts_with('2') && !version.starts_with('3'))
      throw Error("only AsyncAPI 2 and 3 can be read");
    const DocumentPart info = references_.at(root_, "info");
    const std::string title(trim(text_of(*info, "title")));
    if (title.empty()) throw Error("\"info.title\" is missing; it names the application");
    const std::string description(trim(text_of(*info, "description")));
    contract_.application = {.ref = {Kind::application, "", text_of(*info, "x-rabbitmq-application", title)},
                             .description = description.substr(0, description.find('\n')),
                             .owner = text_of(*references_.at(info, "contact"), "name")};
    contract_.is_springwolf = member(*info, "x-generator") == "springwolf";
    const std::string meaning = text_of(*root_, "x-subscribe-means", "send");
    if (meaning != "send" && meaning != "receive")
      throw Error("\"x-subscribe-means\" must be \"send\" or \"receive\"");
    subscribe_sends_ = meaning == "send";
    all_servers_ = references_.items(mapping("servers"));
    return version.starts_with('2');
  }

  /// In version 2 the verbs are the other party's: the application sends what others may subscribe to.
  void read_verbs(const DocumentPart& channel, const std::string& name) {
    for (const std::string_view verb : {"publish", "subscribe"}) {
      const DocumentPart operation = references_.at(channel, verb);
      const bool sends = (verb == "subscribe") == subscribe_sends_ && !is_propan_handler(operation, name);
      if (channel->contains(verb)) add(channel, operation, name, sends, true);
    }
  }

  /// Propan, FastStream's forerunner, writes `subscribe` for its own handlers. It shows by a `cc` that is no
  /// list, and a message that is named after the channel.
  bool is_propan_handler(const DocumentPart& operation, const std::string& channel) {
    return member(amqp_binding(operation), "cc").is_string() &&
           member(member(*operation, "message"), "$ref") == "#/components/messages/" + channel + "Message";
  }

  void read_action(const DocumentPart& operation) {
    const std::string action = required_text(*operation, "action");
    if (action != "send" && action != "receive") throw Error("\"action\" must be \"send\" or \"receive\"");
    const DocumentPart channel = references_.at(operation, "channel");
    if (!channel->is_object()) throw Error("\"channel\" must be a $ref to a channel");
    add(channel, operation, text_of(*channel, "address"), action == "send", false);
    const DocumentPart reply = references_.at(operation, "reply");
    const DocumentPart back = references_.at(reply, "channel");
    // A reply with an address of its own goes wherever each request says.
    if (back->is_object() && !reply->contains("address"))
      add(back, reply, text_of(*back, "address"), action != "send", false);
  }

  /// An object, with the members of those that it refers to in place.
  Json amqp_binding(const DocumentPart& owner) {
    Json fields = Json::object();
    std::vector<DocumentPart> owners = references_.items(references_.at(owner, "traits"));
    owners.push_back(owner);
    for (const DocumentPart& each : owners) {
      const DocumentPart binding = references_.at(references_.at(each, "bindings"), "amqp");
      for (const char* field : {"is", "exchange", "queue", "cc", "bcc", "routingKey"}) {
        if (const DocumentPart value = references_.at(binding, field); !value->is_null())
          fields[field] = *value;
      }
    }
    return fields;
  }

  std::vector<DocumentPart> servers_of(const DocumentPart& channel) {
    std::vector<DocumentPart> servers = references_.items(references_.at(channel, "servers"));
    // Version 2 has their names.
    for (DocumentPart& server : servers) {
      if (server->is_string()) server = references_.at(mapping("servers"), server->get<std::string>());
    }
    return servers.empty() ? all_servers_ : servers;
  }

  static bool speaks_amqp(const DocumentPart& server) {
    const std::string protocol = lower_case(text_of(*server, "protocol", "amqp"));
    return protocol.starts_with("amqp") || protocol == "rabbitmq";
  }

  bool is_for_amqp(const DocumentPart& channel, const DocumentPart& operation,
                   const std::vector<DocumentPart>& servers) {
    if (!servers.empty() && std::ranges::none_of(servers, speaks_amqp)) return false;
    const DocumentPart ours = references_.at(channel, "bindings");
    const DocumentPart its = references_.at(operation, "bindings");
    return ours->contains("amqp") || its->contains("amqp") || (ours->empty() && its->empty());
  }

  /// Servers may be environments, each with a vhost of its own; then none is the vhost.
  static std::string vhost_of(const std::vector<DocumentPart>& servers) {
    std::optional<std::string> agreed;
    for (const DocumentPart& server : servers) {
      if (!speaks_amqp(server)) continue;
      const std::string path =
          text_of(*server, "pathname", parse_url(text_of(*server, "url")).value_or(Url{}).path);
      const std::string vhost = has_parameter(percent_decode(path))
                                    ? ""
                                    : percent_decode(path.substr(path.starts_with('/') ? 1 : 0));
      agreed = agreed.value_or(vhost) == vhost ? vhost : "";
    }
    return agreed.value_or("");
  }

  void add(const DocumentPart& channel, const DocumentPart& operation, const std::string& address, bool sends,
           bool is_version_2) {
    const std::vector<DocumentPart> servers = servers_of(channel);
    if (!is_for_amqp(channel, operation, servers)) return;
    // Some put the channel's fields on the operation.
    Json binding = amqp_binding(channel);
    binding.update(amqp_binding(operation));
    Operation use = operation_of(binding);
    use.sends = sends;
    use.place = place_of(operation->is_object() ? operation : channel);
    // Springwolf writes the vhost `/` whatever it connects to.
    if (use.vhost.empty() || (contract_.is_springwolf && use.vhost == "/")) use.vhost = vhost_of(servers);
    for (const Json& each : list_of(*channel, "x-rabbitmq-bindings"))
      use.bindings.push_back(
          {required_text(each, "exchange"), text_of(each, "type"), text_of(each, "routingKey")});
    if ((weight_ += 1 + servers.size() + use.keys.size() + use.bindings.size()) > most_contract_parts)
      throw Error("its operations, with their keys and servers, pass the limit of {}", most_contract_parts);
    // What we write may have any names, in which braces and colons mean nothing.
    if (flag_of(*channel, "x-rabbitmq-literal")) return contract_.operations.push_back(std::move(use));
    std::ranges::transform(use.keys, use.keys.begin(), key_pattern);

    const std::string& name = channel_names_[channel.value];
    const auto label =
        binding.contains("is") ? faststream_label(faststream_label(address) ? address : name) : std::nullopt;
    // FastStream's verbs have changed their meaning, and its labels have not.
    if (label && is_version_2) use.sends = label->sends;
    if (label) apply_label(*label, use);
    apply_address(binding, faststream_label(address) && label ? "" : address, use);
    // The name of such a queue is made up anew each time, as for a reply.
    if (has_parameter(use.queue)) use.queue.clear();
    if (!has_parameter(use.exchange) && (!use.exchange.empty() || !use.queue.empty() || use.address))
      contract_.operations.push_back(std::move(use));
  }

  static Operation operation_of(const Json& binding) {
    const Json& exchange = object_of(binding, "exchange");
    const Json& queue = object_of(binding, "queue");
    Operation use{.exchange = text_of(exchange, "name"),
                  .exchange_type = text_of(exchange, "type"),
                  .queue = text_of(queue, "name"),
                  .vhost = text_of(exchange, "vhost", text_of(queue, "vhost")),
                  .is_short_lived = flag_of(queue, "exclusive") || flag_of(queue, "autoDelete")};
    if (use.exchange == "amq.default" || use.exchange_type == "default") use.exchange.clear();
    for (const char* field : {"cc", "bcc", "routingKey"}) add_keys(binding, field, use.keys);
    return use;
  }

  static void apply_label(const FastStreamLabel& label, Operation& use) {
    if (use.exchange.empty()) use.exchange = label.exchange;
    if (!use.sends && use.queue.empty()) use.queue = label.first;
    if (use.sends && use.keys.empty() && !label.first.empty()) use.keys = {key_pattern(label.first)};
  }

  /// The address is the name of a queue or a routing key, unless the binding has that itself.
  static void apply_address(const Json& binding, const std::string& address, Operation& use) {
    const bool is_queue = member(binding, "is") == "queue";
    const Json& exchange = member(binding, "exchange");
    const bool is_default =
        use.exchange.empty() && (exchange.contains("name") || member(exchange, "type") == "default");
    // The default exchange takes the key for a queue's name.
    if (is_default && !use.keys.empty() && (use.sends || use.queue.empty()) && use.keys.front() != "*")
      use.queue = use.keys.front();
    if (use.queue.empty() && (is_queue || is_default)) use.queue = address;
    const bool is_told = use.exchange.empty() ? !use.queue.empty() : !use.keys.empty() || is_queue;
    // An address that is all parameter says nothing.
    if (!is_told && !address.empty() && (address == "*" || key_pattern(address) != "*"))
      use.address = key_pattern(address);
  }

  References references_;
  DocumentPart root_;
  FilePlace place_;
  Contract contract_;
  bool subscribe_sends_ = true;
  std::size_t weight_ = 0;
  std::vector<DocumentPart> all_servers_;
  std::map<const Json*, std::string> channel_names_;
};

}  // namespace

Contract read_contract(const InputFile& file) { return ContractReader(file).read(); }

}  // namespace rabbitmq_graph
