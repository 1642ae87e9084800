#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rabbitmq_graph/flow/evidence.hpp"
#include "rabbitmq_graph/flow/flow.hpp"

namespace rabbitmq_graph {

/// Someone sends messages into the broker, or is taken to.
struct Send {
  std::size_t sender = 0;  ///< A party; see `ServiceMap`.
  Evidence evidence = Evidence::seen;
  Position entry;  ///< The exchange or queue that they are sent to, and their keys.
};

/// The messages of one Send reach one reader through one queue.
struct Delivery {
  std::size_t send = 0;
  std::size_t source = 0;  ///< Where the reader takes them from: a queue or topic, rarely an exchange.
  std::size_t reader = 0;  ///< A party. It is `source` where that stands in for an absent or unknown reader.
  Key keys;                ///< Those of the Send's that go this way.
  std::string label;       ///< The sender's key where that is known, else the binding's.
  bool certain = true;     ///< False if headers, a selector or an id in the key may keep them away.
  bool reader_is_permitted = false;  ///< Only a permission says that it reads.
};

/// An application that no vertex stands for, since only a key or a permission names it.
struct GuessedParty {
  Ref ref;
  Evidence evidence = Evidence::key;
};

/// Who sends what to whom. A party is a vertex of the graph, by its number, or one of `guessed`, numbered on
/// from the last vertex.
struct ServiceMap {
  const Graph* graph = nullptr;
  std::vector<GuessedParty> guessed;
  std::vector<Send> sends;           ///< The best evidence first.
  std::vector<Delivery> deliveries;  ///< Sorted by sender, reader and queue.

  bool is_vertex(std::size_t party) const { return party < graph->vertices().size(); }
  const Ref& ref_of(std::size_t party) const {
    return is_vertex(party) ? graph->vertices()[party].ref : guessed[party - graph->vertices().size()].ref;
  }
  /// Whether an exchange or a queue stands in for the party.
  bool is_placeholder(std::size_t party) const { return lives_in_vhost(ref_of(party).kind); }
  std::size_t sender_of(const Delivery& delivery) const { return sends[delivery.send].sender; }
  /// The deliveries of one sender, or only those to one reader.
  std::span<const Delivery> sent_by(std::size_t sender,
                                    std::optional<std::size_t> reader = std::nullopt) const;
};

/// One sender may reach one queue with one key through several exchanges. That is one line on a map, but
/// losing either exchange loses messages.
enum class Entries { merged, apart };

/// Each binding has the best evidence that there is of who sends through it, and no guess beside that. Throws
/// Error past a limit on deliveries.
ServiceMap map_services(const Graph& graph, Entries entries = Entries::merged);

}  // namespace rabbitmq_graph
