#include "sources/declared/asyncapi.hpp"

#include <algorithm>
#include <set>

#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/model/routing_key.hpp"
#include "rabbitmq_graph/model/settings.hpp"
#include "sources/declared/contract.hpp"

namespace rabbitmq_graph {
namespace {

/// Finds what the names in contracts stand for in a topology.
class ContractJoiner {
 public:
  ContractJoiner(const Topology& topology, std::string default_vhost)
      : topology_(topology), default_vhost_(std::move(default_vhost)) {
    for (const Exchange& each : topology.exchanges)
      vhosts_having_[{Kind::exchange, each.name}].push_back(each.vhost);
    for (const Queue& each : topology.queues) vhosts_having_[{Kind::queue, each.name}].push_back(each.vhost);
    for (const Binding& binding : topology.bindings) {
      Bound& bound = bound_[{Kind::exchange, binding.vhost, binding.source}];
      bound.by_key[binding.routing_key].push_back(&binding);
      if (has_wildcard(binding.routing_key)) bound.with_wildcards.push_back(&binding);
    }
    for (const Consumer& consumer : topology.consumers)
      readers_.emplace(consumer.source, consumer.application.name);
  }

  /// Gives the operation its exchange or queue, its keys and its vhost. False if nothing tells what it uses.
  bool settle(Operation& use, bool is_springwolf) const {
    if (use.exchange.empty() && use.queue.empty() && !find_address(use)) return false;
    const bool by_exchange = use.queue.empty() || (use.sends && !use.exchange.empty());
    use.vhost = vhost_for(by_exchange ? Kind::exchange : Kind::queue, by_exchange ? use.exchange : use.queue,
                          use.vhost);
    if (use.address && use.keys.empty() && !use.exchange.empty())
      use.keys = keys_at_address(use, is_springwolf);
    use.address.reset();
    return true;
  }

  /// The queues through which the application gets that key from the exchange. None if that cannot be told.
  std::set<std::string> queues_behind(const Operation& use, const std::optional<std::string>& key,
                                      const Contract& contract) const {
    std::set<std::string> candidates;
    for (const Binding* binding : bindings_taking(use, key)) {
      if (binding->destination_kind == Kind::queue) candidates.insert(binding->destination);
    }
    std::set<std::string> own;
    for (const std::string& queue : candidates) {
      if (std::ranges::binary_search(contract.queues, queue) ||
          readers_.contains({{Kind::queue, use.vhost, queue}, contract.application.ref.name}))
        own.insert(queue);
    }
    return own.empty() && candidates.size() == 1 &&
                   !claimed_.contains({Kind::queue, use.vhost, *candidates.begin()})
               ? candidates
               : own;
  }

  /// Whether the exchange is there, and is known to pass that key to nothing.
  bool is_dead_end(const Operation& use, const std::optional<std::string>& key) const {
    return topology_.knows(Aspect::objects, use.vhost) &&
           topology_.find_exchange(use.vhost, use.exchange) != nullptr && bindings_taking(use, key).empty();
  }

  /// Some contract names this queue as its own, so it is not the unnamed queue of another.
  void claim(const Ref& queue) { claimed_.insert(queue); }

 private:
  struct Bound {
    std::map<std::string, std::vector<const Binding*>> by_key;
    std::vector<const Binding*> with_wildcards;
  };

  bool has(Kind kind, const std::string& name) const { return vhosts_having_.contains({kind, name}); }

  /// A channel with no binding is named after an exchange, a queue, or in Springwolf's way `EXCHANGE_KEY`.
  bool find_address(Operation& use) const {
    const std::string& address = *use.address;
    if (has(Kind::queue, address) && !(use.sends && has(Kind::exchange, address))) use.queue = address;
    constexpr std::size_t longest_name = 255;
    for (std::size_t end = std::min(address.size(), longest_name);
         use.queue.empty() && use.exchange.empty() && end != 0 && end != std::string::npos;
         end = address.rfind('_', end - 1)) {
      if (!has(Kind::exchange, address.substr(0, end))) continue;
      use.exchange = address.substr(0, end);
      if (use.keys.empty() && end < address.size()) use.keys = {address.substr(end + 1)};
    }
    return !use.queue.empty() || !use.exchange.empty();
  }

  /// `/` is what generators write when they do not know, so it gives way where the broker has no such vhost.
  std::string vhost_for(Kind kind, const std::string& name, const std::string& stated) const {
    const std::vector<std::string>& all = topology_.vhosts;
    const bool is_alone = topology_.origin == Origin::file;
    if (!stated.empty() && (stated != "/" || std::ranges::binary_search(all, stated))) return stated;
    if (const auto found = vhosts_having_.find({kind, name});
        found != vhosts_having_.end() && !(is_alone && !stated.empty())) {
      if (std::ranges::binary_search(found->second, default_vhost_)) return default_vhost_;
      if (found->second.size() == 1) return found->second.front();
    }
    if (!stated.empty() && !topology_.knows(Aspect::vhosts, stated)) return stated;
    return all.size() == 1 && !is_alone ? all.front() : default_vhost_;
  }

  /// An address is the routing key, unless it only repeats the exchange's name, alone or before the key.
  std::vector<std::string> keys_at_address(const Operation& use, bool is_springwolf) const {
    const std::string& address = *use.address;
    const auto bound = bound_.find({Kind::exchange, use.vhost, use.exchange});
    const auto is_bound = [&](const std::string& key) {
      return bound != bound_.end() && bound->second.by_key.contains(key);
    };
    if (!is_springwolf && is_bound(address)) return {address};
    if (address == use.exchange) return {};
    if (!address.starts_with(use.exchange + "_")) return {address};
    std::string key = address.substr(use.exchange.size() + 1);
    return {is_springwolf || is_bound(key) ? key : address};
  }

  std::vector<const Binding*> bindings_taking(const Operation& use,
                                              const std::optional<std::string>& key) const {
    const auto bound = bound_.find({Kind::exchange, use.vhost, use.exchange});
    if (bound == bound_.end()) return {};
    const Exchange* exchange = topology_.find_exchange(use.vhost, use.exchange);
    const std::string_view type = exchange == nullptr ? "" : routing_type(*exchange);
    const auto& [by_key, with_wildcards] = bound->second;
    const bool goes_by_key = key && (type == "direct" || type == "topic" || type.empty());
    const auto same = goes_by_key ? by_key.find(*key) : by_key.end();
    std::vector<const Binding*> bindings =
        same == by_key.end() ? std::vector<const Binding*>() : same->second;
    if (goes_by_key && type != "direct") {
      std::ranges::copy_if(with_wildcards, std::back_inserter(bindings), [&](const Binding* binding) {
        return topics_overlap(binding->routing_key, *key);
      });
    }
    // A key with a parameter may be bound once for each of its values.
    if (goes_by_key && (!bindings.empty() || !has_wildcard(*key))) return bindings;
    for (const auto& [bound_key, some] : by_key) {
      if (!goes_by_key || topic_matches(*key, bound_key))
        bindings.insert(bindings.end(), some.begin(), some.end());
    }
    return bindings;
  }

  const Topology& topology_;
  std::string default_vhost_;
  std::map<std::pair<Kind, std::string>, std::vector<std::string>> vhosts_having_;
  std::map<Ref, Bound> bound_;
  std::set<std::pair<Ref, std::string>> readers_;
  std::set<Ref> claimed_;
};

std::vector<std::optional<std::string>> keys_or_unknown(const Operation& use) {
  if (use.keys.empty()) return {std::nullopt};
  return {use.keys.begin(), use.keys.end()};
}

/// With no broker, the documents are all that is known of it. They cannot tell flags or arguments.
void declare_objects(Topology& topology, const std::vector<Contract>& contracts,
                     const std::string& default_vhost) {
  const ContractJoiner joiner(topology, default_vhost);
  Topology declared;
  for (const Contract& contract : contracts) {
    for (Operation use : contract.operations) {
      if (!joiner.settle(use, contract.is_springwolf)) continue;
      if (!use.exchange.empty()) declared.exchanges.push_back({use.vhost, use.exchange, use.exchange_type});
      if (use.queue.empty() || (use.sends && !use.exchange.empty())) continue;
      declared.queues.push_back({use.vhost, use.queue});
      for (const auto& key : keys_or_unknown(use)) {
        if (!use.exchange.empty())
          use.bindings.push_back({use.exchange, use.exchange_type, key.value_or("#")});
      }
      for (const auto& [exchange, type, key] : use.bindings) {
        declared.exchanges.push_back({use.vhost, exchange, type});
        declared.bindings.push_back({use.vhost, exchange, Kind::queue, use.queue, key, {}, use.place});
      }
    }
  }
  // Of two exchanges with one name the first stays, so those with a type go first.
  std::stable_partition(declared.exchanges.begin(), declared.exchanges.end(),
                        [](const Exchange& exchange) { return !exchange.type.empty(); });
  std::ranges::move(declared.exchanges, std::back_inserter(topology.exchanges));
  std::ranges::move(declared.queues, std::back_inserter(topology.queues));
  std::ranges::move(declared.bindings, std::back_inserter(topology.bindings));
  topology.normalise();
}

Link link_for(const Operation& use, const Ref& application, const Ref& object,
              const std::optional<std::string>& key = {}) {
  Link link{use.sends ? ConnectionKind::publishes : ConnectionKind::consumes,
            use.sends ? application : object, use.sends ? object : application, key.value_or("")};
  if (key) link.settings["routing-key"] = {*key};
  link.declared_at = use.place;
  return link;
}

void mention_left_out(const std::vector<std::string>& places, std::string_view why) {
  if (places.empty()) return;
  notice(fmt::format("{}: left out{}: {}", places.front(),
                     places.size() == 1 ? "" : fmt::format(", with {} more", places.size() - 1), why));
}

/// `unbound` gets the place of an operation that the broker does not serve.
void add_links(Topology& topology, const ContractJoiner& joiner, const Contract& contract,
               const Operation& use, std::vector<std::string>& unbound) {
  const Ref& application = contract.application.ref;
  const Ref exchange{Kind::exchange, use.vhost, use.exchange};
  if (use.sends ? use.exchange.empty() : !use.queue.empty()) {
    const Ref queue{Kind::queue, use.vhost, use.queue};
    // Such a queue is not missing while its application is stopped.
    if (!use.is_short_lived || topology.has(queue))
      topology.links.push_back(link_for(use, application, queue));
    return;
  }
  for (const auto& key : keys_or_unknown(use)) {
    if (!use.sends && joiner.is_dead_end(use, key)) {
      unbound.push_back(use.place.text());
      continue;
    }
    const auto queues = use.sends ? std::set<std::string>() : joiner.queues_behind(use, key, contract);
    for (const std::string& queue : queues)
      topology.links.push_back(link_for(use, application, {Kind::queue, use.vhost, queue}));
    if (queues.empty()) topology.links.push_back(link_for(use, application, exchange, key));
  }
}

}  // namespace

bool is_asyncapi(const InputFile& file) {
  return file.may_have_key("asyncapi") &&
         std::ranges::any_of(rendered_values(file).documents,
                             [](const Json& root) { return root.contains("asyncapi"); });
}

void add_asyncapi(Topology& topology, const InputFiles& files, const std::string& default_vhost) {
  if (files.empty()) return;
  std::vector<Contract> contracts;
  for (const InputFile* file : files) std::ranges::sort(contracts.emplace_back(read_contract(*file)).queues);
  if (topology.origin == Origin::file) declare_objects(topology, contracts, default_vhost);

  ContractJoiner joiner(topology, default_vhost);
  std::vector<std::string> unsettled;
  std::vector<std::string> unbound;
  for (Contract& contract : contracts) {
    std::vector<Operation> settled;
    for (Operation& use : contract.operations) {
      if (!joiner.settle(use, contract.is_springwolf)) {
        unsettled.push_back(use.place.text());
        continue;
      }
      if (!use.sends && !use.queue.empty()) joiner.claim({Kind::queue, use.vhost, use.queue});
      settled.push_back(std::move(use));
    }
    contract.operations = std::move(settled);
  }
  for (const Contract& contract : contracts) {
    if (!contract.operations.empty()) topology.components.push_back(contract.application);
    for (const Operation& use : contract.operations) add_links(topology, joiner, contract, use, unbound);
  }
  mention_left_out(unsettled, "the channel has no AMQP binding, and its address is no exchange or queue");
  mention_left_out(unbound, "it receives from an exchange at which no queue is bound with that key");
}

}  // namespace rabbitmq_graph
