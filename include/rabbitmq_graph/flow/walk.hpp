#pragma once

#include <functional>
#include <map>
#include <vector>

#include "rabbitmq_graph/flow/flow.hpp"

namespace rabbitmq_graph {

/// Sees a position that a walk has come to, and the steps from it. The walk takes the steps that it leaves in
/// the list. A step's certainty is that of the whole way.
using Visitor = std::function<void(const Step& here, Steps& next)>;

/// Visits each position that can be reached from the first steps, once, or again if a surer way leads there.
/// Throws Error if keys multiply on the way past a limit.
void walk(Flow& flow, Direction direction, Steps first, const Visitor& visit);

/// Where a walk upstream ended.
struct Entry {
  const Connection* connection = nullptr;  ///< Null at a vertex that nothing feeds.
  std::size_t vertex = 0;                  ///< That vertex, or the connection's far end.
  Key keys;                                ///< Those that come off the connection and go all the way.
  auto operator<=>(const Entry&) const = default;
};

/// Finds where the messages at many positions come from.
class EntrySearch {
 public:
  enum class Choice { ignore, stop, follow };
  /// What to do at a connection, off which messages come with those keys.
  using Chooser = std::function<Choice(const Connection&, const Key&)>;

  EntrySearch(Flow& flow, Chooser choose) : flow_(&flow), choose_(std::move(choose)) {}

  /// Near ones first. The list lasts as long as the search.
  const std::vector<Entry>& behind(const Position& start);

 private:
  Flow* flow_;
  Chooser choose_;
  std::map<Position, std::vector<Entry>> known_;
};

/// The chooser that follows bindings and alternate exchanges, and stops at publishers.
EntrySearch::Choice up_to_publishers(const Connection& connection, const Key& keys);

}  // namespace rabbitmq_graph
