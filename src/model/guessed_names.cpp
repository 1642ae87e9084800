#include "rabbitmq_graph/model/guessed_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/renaming.hpp"
#include "rabbitmq_graph/model/temporary_names.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// Says what a nameless connection reads, in words that its replicas share and that outlast a restart.
class ReaderNames {
 public:
  ReaderNames(const std::vector<Binding>& bindings, const std::set<Ref>& queues)
      : partitions_(super_stream_partitions(bindings)) {
    for (const Binding& binding : bindings) {
      const Ref queue{binding.destination_kind, binding.vhost, binding.destination};
      if (queues.contains(queue) && !temporary_pattern(binding.source, true))
        exchanges_[queue].insert(binding.source);
    }
  }

  /// Empty for one that reads nothing but replies.
  std::string name_of(const ClientConnection& connection) const {
    std::set<std::string> queues;
    std::set<std::string> exchanges;
    for (const Subscription& subscription : connection.subscriptions) {
      const Ref& queue = subscription.queue;
      if (!is_guess(subscription.application)) continue;
      if (const auto whole = partitions_.find(queue); whole != partitions_.end()) {
        queues.insert(whole->second);
      } else if (!temporary_pattern(queue.name, true)) {
        queues.insert(queue.name);
      } else if (const auto bound = exchanges_.find(queue); bound != exchanges_.end()) {
        exchanges.insert(bound->second.begin(), bound->second.end());
      }
    }
    if (!queues.empty()) return "reader of " + in_brief(queues);
    return exchanges.empty() ? "" : std::string(subscriber_prefix) + in_brief(exchanges);
  }

 private:
  static std::string in_brief(const std::set<std::string>& names) {
    if (names.size() <= 2) return join({names.begin(), names.end()}, " and ");
    return fmt::format("{} and {} more", *names.begin(), names.size() - 1);
  }

  NewNames partitions_;
  std::map<Ref, std::set<std::string>> exchanges_;
};

/// What is known of the clients of one account.
struct AccountUse {
  /// The name and the library of each program that reads. Connections that only publish come and go, and
  /// would make names unsteady if they counted.
  std::set<std::pair<std::string, std::string>> programs;
  std::set<std::pair<std::string, std::string>> libraries_and_hosts;

  /// A connection that reads nothing belongs to the account's one reader only if it looks just like it.
  bool is_one_program_with(const ClientConnection& connection) const {
    return programs.empty() ||
           (programs.size() == 1 && libraries_and_hosts.contains({std::string(connection.client.product()),
                                                                  connection.client.peer_host}));
  }
};

/// Applies the names that a connection gives itself. One name among its subscriptions is the whole process's.
void take_own_names(ClientConnection& connection, const ApplicationRules& rules) {
  Client client = connection.client;
  connection.application = name_application(client, rules);
  std::map<std::string, Application> names;
  for (Subscription& subscription : connection.subscriptions) {
    client.consumer_tag = subscription.consumer_tag;
    client.queue = subscription.queue.name;
    subscription.application = name_application(client, rules);
    if (!is_guess(subscription.application))
      names.emplace(subscription.application.name, subscription.application);
  }
  if (names.size() != 1) return;
  const Application& only = names.begin()->second;
  connection.application = only;
  for (Subscription& subscription : connection.subscriptions) {
    if (is_guess(subscription.application)) subscription.application = only;
  }
}

void replace_guesses(ClientConnection& connection, const Application& application) {
  if (is_guess(connection.application)) connection.application = application;
  for (Subscription& subscription : connection.subscriptions) {
    if (is_guess(subscription.application)) subscription.application = application;
  }
}

std::set<Ref> queues_of_the_nameless(std::span<ClientConnection* const> connections) {
  std::set<Ref> queues;
  for (const ClientConnection* connection : connections) {
    for (const Subscription& subscription : connection->subscriptions) {
      if (is_guess(subscription.application)) queues.insert(subscription.queue);
    }
  }
  return queues;
}

/// What holds in one vhost cannot be told from what holds in its copy, so this leaves vhosts out.
std::map<std::string, AccountUse> uses_of_accounts(std::span<ClientConnection* const> connections,
                                                   const std::vector<std::string>& reader_names) {
  std::map<std::string, AccountUse> uses;
  for (std::size_t i = 0; i < connections.size(); ++i) {
    const ClientConnection& connection = *connections[i];
    std::set<std::string> names{reader_names[i]};
    for (const Subscription& subscription : connection.subscriptions) {
      if (!is_guess(subscription.application)) names.insert(subscription.application.name);
    }
    const std::string account = stable_account(connection.client.account);
    // A client that has the account's own name is no sign of a second program.
    names.erase(account);
    names.erase("");
    AccountUse& use = uses[account];
    for (const std::string& name : names) {
      use.programs.emplace(name, connection.client.product());
      use.libraries_and_hosts.emplace(connection.client.product(), connection.client.peer_host);
    }
  }
  return uses;
}

/// By queue, the names from `named`'s notes that can only be `guessing`'s guessed readers.
std::map<Ref, std::string> names_for_guesses(const Topology& guessing, const Topology& named) {
  const auto readers_of = [](const Topology& topology, const Ref& queue) {
    return std::span(std::partition_point(topology.consumers.begin(), topology.consumers.end(),
                                          [&](const Consumer& each) { return each.source < queue; }),
                     std::partition_point(topology.consumers.begin(), topology.consumers.end(),
                                          [&](const Consumer& each) { return each.source <= queue; }));
  };
  std::map<Ref, std::string> names;
  for (const Consumer& reader : named.consumers) {
    if (reader.application.named_by != Naming::notes) continue;
    const auto could_be_it = [&](const Consumer& each) {
      return is_guess(each.application) && each.account == reader.account;
    };
    const auto has_its_name = [&](const Consumer& each) {
      return each.application.name == reader.application.name;
    };
    const auto others = readers_of(guessing, reader.source);
    if (std::ranges::any_of(others, could_be_it) && std::ranges::none_of(others, has_its_name) &&
        std::ranges::none_of(readers_of(named, reader.source), could_be_it))
      names.emplace(reader.source, reader.application.name);
  }
  return names;
}

}  // namespace

void name_connections(std::span<ClientConnection* const> connections, const std::vector<Binding>& bindings,
                      const ApplicationRules& rules) {
  for (ClientConnection* connection : connections) take_own_names(*connection, rules);
  const std::set<Ref> queues = queues_of_the_nameless(connections);
  static const std::vector<Binding> none;
  const ReaderNames readers(queues.empty() ? none : bindings, queues);

  std::vector<std::string> names;
  std::map<std::string, std::set<std::string>> vhosts_by_name;
  for (const ClientConnection* connection : connections)
    vhosts_by_name[names.emplace_back(readers.name_of(*connection))].insert(connection->client.vhost);
  const auto uses = uses_of_accounts(connections, names);

  for (std::size_t i = 0; i < connections.size(); ++i) {
    ClientConnection& connection = *connections[i];
    const Client& client = connection.client;
    const auto account = application_in_account(client.account);
    if (account && uses.at(stable_account(client.account)).is_one_program_with(connection)) {
      replace_guesses(connection, {*account, Naming::account});
    } else if (names[i].empty()) {
      replace_guesses(connection, {});
    } else {
      // Queues of one name in two vhosts may have nothing to do with each other.
      const bool has_namesake = vhosts_by_name[names[i]].size() > 1;
      replace_guesses(connection, {names[i] + (has_namesake ? " in " + client.vhost : ""), Naming::queue});
    }
  }
}

bool is_known_by_bindings(const Subscription& subscription) {
  return is_guess(subscription.application) && (subscription.consumer_tag.starts_with("stream.") ||
                                                temporary_pattern(subscription.queue.name, true));
}

void replace_guessed_readers(Topology& topology, const std::map<Ref, std::string>& declared) {
  std::map<Application, std::set<std::string>> true_names;
  for (Consumer& consumer : topology.consumers) {
    const auto reader = declared.find(consumer.source);
    if (reader == declared.end() || !is_guess(consumer.application)) continue;
    if (consumer.application.named_by != Naming::none)
      true_names[consumer.application].insert(reader->second);
    consumer.application = {reader->second, Naming::notes};
  }
  // A guess that turns out to be two applications cannot pass on the rest of what it does.
  std::erase_if(true_names, [](const auto& entry) { return entry.second.size() > 1; });
  const auto rename = [&](Application& application) {
    const auto found = true_names.find(application);
    if (found != true_names.end()) application = {*found->second.begin(), Naming::notes};
  };
  NewNames owned_queues;
  for (Consumer& consumer : topology.consumers) {
    const std::string owner = " (" + consumer.application.name + ")";
    rename(consumer.application);
    if (consumer.source.name.ends_with(owner)) {
      owned_queues[consumer.source] =
          replace_all(consumer.source.name, owner, " (" + consumer.application.name + ")");
    }
  }
  for (Publisher& publisher : topology.publishers) rename(publisher.application);
  rename_objects(topology, owned_queues);
}

void share_declared_names(Topology& before, Topology& after) {
  for (const auto& [guessing, named] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    const std::map<Ref, std::string> names = names_for_guesses(*guessing, *named);
    if (!names.empty()) replace_guessed_readers(*guessing, names);
  }
}

}  // namespace rabbitmq_graph
