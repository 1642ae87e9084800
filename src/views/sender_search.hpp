#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "rabbitmq_graph/flow/key_index.hpp"
#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// One end of a route in the apps view.
struct Party {
  Ref ref;
  Status status = Status::normal;  ///< Only for a placeholder.
  std::optional<std::size_t>
      vertex;  ///< Nothing for a name that only a routing key gives, and for a placeholder.
  auto operator<=>(const Party&) const = default;
};

/// Who sends, and with which keys.
struct Sender {
  Party party;
  std::string keys;      ///< A topic pattern; empty if no key plays a part.
  std::string exchange;  ///< The one that the queue is bound to.
};

/// Who stands at `far_end` of a connection; nothing where it is only a hop inside the broker. A shovel
/// between two queues of this broker reads and sends as an application does.
std::optional<Party> party_across(const Graph& graph, const Connection& connection, std::size_t far_end);

/// Walks upstream from the connections into a queue until it finds who sends. Queues share what has been
/// found behind the exchanges on the way.
class SenderSearch {
 public:
  explicit SenderSearch(const Graph& graph) : graph_(graph) {}

  /// May list a sender more than once. Throws Error if the keys on the way combine past a limit.
  std::vector<Sender> senders_to(std::size_t queue);

 private:
  struct Found {
    Party party;
    std::string keys;
    bool keys_need_binding = false;  ///< They play a part only if the queue is bound to an exchange.
    auto operator<=>(const Found&) const = default;
  };
  /// An index into `found_`, or into `places_`.
  struct Lead {
    bool is_place = false;
    std::size_t index = 0;
  };
  using Leads = std::vector<Lead>;
  using PlaceNumbers = std::map<std::pair<std::size_t, Key>, std::size_t>;
  enum class Stage { waiting, open, finished };
  /// A vertex, and the keys that are wanted from it.
  struct Place {
    PlaceNumbers::iterator where;
    Leads leads;
    Stage stage = Stage::waiting;
    std::size_t last_collection = 0;
  };

  void add_senders_along(const Connection& last, std::vector<Sender>& senders);
  void explore(std::size_t first_place, const std::string& queue);
  void forget_from(std::size_t first_place, std::size_t first_found);
  void collect(Leads leads, const std::string& exchange, std::vector<Sender>& senders);
  void shorten(std::size_t place);
  Leads look_behind(std::size_t vertex, const Key& keys);
  bool cross(const Connection& connection, const Key& wanted, Leads& leads);
  void add_observed(std::size_t exchange, const Key& keys, const std::string& named, Leads& leads);
  std::vector<std::size_t> ways_into(std::size_t vertex, const Key& keys);
  const Connection& head_of_run(const Connection& binding);
  Lead place_at(std::size_t vertex, const Key& keys);
  Lead sender(Party party, const Key& keys, bool keys_need_binding = false);

  const Graph& graph_;
  std::unordered_map<std::size_t, KeyIndex> indexes_;
  std::unordered_map<const Connection*, const Connection*> heads_;
  PlaceNumbers place_numbers_;
  std::vector<Place> places_;
  std::vector<Found> found_;
  std::size_t tried_ = 0;  ///< Connections, in this search.
  std::size_t collections_ = 0;
};

}  // namespace rabbitmq_graph
