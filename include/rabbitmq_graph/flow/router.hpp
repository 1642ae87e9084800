#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "rabbitmq_graph/flow/graph.hpp"
#include "rabbitmq_graph/flow/key_index.hpp"

namespace rabbitmq_graph {

/// From the surest to the least sure.
enum class Certainty {
  certain,
  one_of,  ///< The exchange picks one of its bindings.
  unknown,
};

/// One move of a message.
struct Step {
  const Connection* connection = nullptr;  ///< Null for the default exchange's implicit binding.
  std::size_t to = 0;
  Certainty certainty = Certainty::certain;
  Key key;  ///< On arrival.
};

/// Where a message is, and with what key.
using Position = std::pair<std::size_t, Key>;

/// Moves a message as a broker would, one step at a time.
class Router {
 public:
  /// Without `headers`, a message may have any.
  explicit Router(const Graph& graph, std::optional<Arguments> headers = std::nullopt);

  /// Every way on from a vertex, dead-lettering included. An application ends a message's way.
  std::vector<Step> steps(std::size_t vertex, const Key& key);

  std::vector<Step> through_default_exchange(const std::string& vhost, const Key& key);

  /// Whether one of an exchange's own bindings may take the key to a queue. Far quicker than `steps` where
  /// many do.
  bool is_bound_for(std::size_t exchange, const Key& key);

  /// Where a message is, for a search's record of what it has seen. A key that can no longer decide
  /// anything is forgotten.
  Position position(std::size_t vertex, const Key& key);

 private:
  struct Index {
    KeyIndex by_key;
    std::vector<std::size_t> others;  ///< The exchange's connections that no binding key decides.
  };

  const KeyIndex& queue_names_in(const std::string& vhost);
  const Index& index_of(std::size_t exchange);
  std::vector<std::size_t> candidates(std::size_t exchange, const Key& key);
  std::optional<Step> pass(const Connection& connection, const std::string& bound_key,
                           const Arguments& arguments, const Key& key) const;
  std::vector<Step> leave_exchange(std::size_t exchange, const Key& key);

  const Graph* graph_;
  std::optional<Arguments> headers_;
  std::vector<std::string> copied_keys_;
  std::unordered_map<std::size_t, Index> indexes_;
  std::unordered_map<std::string, KeyIndex> queue_names_;  ///< By vhost.
  std::vector<bool> key_matters_;
};

}  // namespace rabbitmq_graph
