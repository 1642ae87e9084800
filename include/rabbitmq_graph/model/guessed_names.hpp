#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/model/application_names.hpp"

namespace rabbitmq_graph {

/// Begins the name of a client that reads only per-instance queues, and is known by their exchanges.
inline constexpr std::string_view subscriber_prefix = "subscriber of ";

struct Subscription {
  Ref queue;
  std::string consumer_tag;
  Application application;  ///< Set by `name_connections`.
};

/// One connection to a broker, which is taken to belong to one process.
struct ClientConnection {
  Client client;
  std::vector<Subscription> subscriptions;
  Application application;  ///< Who publishes through it. Set by `name_connections`.
};

/// Names all of a broker's clients. One that says nothing of itself gets its account's name where that
/// account's clients look like one program, and else is known by what it reads: `reader of jobs`.
void name_connections(std::span<ClientConnection* const> connections, const std::vector<Binding>& bindings,
                      const ApplicationRules& rules);

/// Whether the name of a queue's reader may depend on the queue's bindings.
bool is_known_by_bindings(const Subscription& subscription);

/// Puts the readers that the notes declare, by queue, in place of the guessed ones. What a guessed reader
/// publishes goes with it. Takes and leaves a normalised topology.
void replace_guessed_readers(Topology& topology, const std::map<Ref, std::string>& declared);

/// Where one side's notes name a reader that the other side only guesses, gives both that name: the account
/// and the queue are the same, and nothing on the broker has changed.
void share_declared_names(Topology& before, Topology& after);

}  // namespace rabbitmq_graph
