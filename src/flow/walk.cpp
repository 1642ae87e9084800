#include "rabbitmq_graph/flow/walk.hpp"

#include <set>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"

namespace rabbitmq_graph {
namespace {

/// Each exchange on the way can multiply the patterns.
constexpr std::size_t most_positions = 500'000;

}  // namespace

void walk(Flow& flow, Direction direction, Steps first, const Visitor& visit) {
  std::map<Position, Certainty> surest;
  for (Steps pending = std::move(first); !pending.empty();) {
    const Step here = std::move(pending.back());
    pending.pop_back();
    const auto [seen, is_new] = surest.try_emplace(here.to, here.certainty);
    if (!is_new && seen->second <= here.certainty) continue;
    seen->second = here.certainty;
    if (surest.size() > most_positions) {
      throw Error(
          "the keys of the bindings around {} combine in more than {} ways, which is the limit; --view=flow "
          "still draws them",
          phrase(flow.graph().vertices()[here.to.vertex].ref, ""), most_positions);
    }

    Steps next = flow.steps(direction, here.to);
    for (Step& step : next) step.certainty = std::max(step.certainty, here.certainty);
    visit(here, next);
    std::ranges::move(next, std::back_inserter(pending));
  }
}

const std::vector<Entry>& EntrySearch::behind(const Position& start) {
  if (const auto known = known_.find(start); known != known_.end()) return known->second;
  std::vector<Entry> entries;
  std::set<Entry> found;
  const auto add = [&](const Entry& entry) {
    if (found.insert(entry).second) entries.push_back(entry);
  };
  walk(*flow_, Direction::upstream, {{nullptr, start}}, [&](const Step& here, Steps& next) {
    // What lies behind an earlier start is not walked again, which keeps a long chain of exchanges cheap.
    if (const auto known = known_.find(here.to); known != known_.end()) {
      std::ranges::for_each(known->second, add);
      return next.clear();
    }
    bool fed = false;
    std::erase_if(next, [&](const Step& step) {
      if (step.connection == nullptr) return true;
      Key keys = common_keys(here.to.key, keys_arriving(*step.connection)).value_or(here.to.key);
      const Choice choice = choose_(*step.connection, keys);
      fed = fed || choice != Choice::ignore;
      if (choice == Choice::stop) add({step.connection, step.to.vertex, std::move(keys)});
      return choice != Choice::follow;
    });
    if (!fed) add({nullptr, here.to.vertex, here.to.key});
    // How sure a way is plays no part here, and must not make the walk come back.
    for (Step& step : next) step.certainty = Certainty::certain;
  });
  return known_[start] = std::move(entries);
}

EntrySearch::Choice up_to_publishers(const Connection& connection, const Key&) {
  using Choice = EntrySearch::Choice;
  if (connection.kind == ConnectionKind::publishes) return Choice::stop;
  return connection.binding != nullptr || connection.kind == ConnectionKind::alternate ? Choice::follow
                                                                                       : Choice::ignore;
}

}  // namespace rabbitmq_graph
