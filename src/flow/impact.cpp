#include "rabbitmq_graph/flow/impact.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "flow/courier.hpp"
#include "rabbitmq_graph/model/application_names.hpp"

namespace rabbitmq_graph {
namespace {

/// How far a message gets, the least first.
enum class Fate { dropped, queued, read };

/// What becomes of the messages at one entry, after the change.
struct Replay {
  Fate fate = Fate::dropped;
  std::multimap<std::size_t, Key> keys_at;  ///< By each reader and each queue that they reach.
};

/// The consumers of a queue that are gone after the change, whatever they might be called by then. A new name
/// there may be any of them renamed, and a guess may stand for all the clients of its account.
std::set<std::size_t> departed_readers(const Graph& today, std::size_t queue, const Graph& after,
                                       std::size_t twin) {
  std::set<std::string_view> old_names;
  for (const std::size_t index : today.outgoing(queue)) {
    const Vertex& reader = today.vertices()[today.connections()[index].to];
    if (is_outside(reader)) old_names.insert(reader.ref.name);
  }
  std::set<std::string_view> names;
  std::set<std::string_view> guessed_accounts;
  for (const std::size_t index : after.outgoing(twin)) {
    const Connection& way = after.connections()[index];
    const Vertex& reader = after.vertices()[way.to];
    if (!is_outside(reader)) continue;
    if (!old_names.contains(reader.ref.name)) return {};
    names.insert(reader.ref.name);
    if (way.consumer != nullptr && is_guess(way.consumer->application))
      guessed_accounts.insert(way.consumer->account);
  }
  std::set<std::size_t> departed;
  for (const std::size_t index : today.outgoing(queue)) {
    const Connection& way = today.connections()[index];
    if (way.consumer != nullptr && !names.contains(way.consumer->application.name) &&
        !guessed_accounts.contains(way.consumer->account))
      departed.insert(way.to);
  }
  return departed;
}

class ChangeJudge {
 public:
  ChangeJudge(const ServiceMap& today, const Graph& after, const std::optional<Ref>& gone)
      : today_(today), after_(after), gone_(gone), courier_(after), twins_(twins_of(*today.graph, after)) {
    for (const Connection& way : after.connections()) {
      if (is_outside(after.vertices()[way.from])) sent_.emplace(way.from, way.to, keys_arriving(way));
    }
  }

  bool is_gone(std::size_t party) const { return gone_ == today_.ref_of(party); }

  bool is_still_sent(const Send& send) const {
    if (is_gone(send.sender)) return false;
    // Of a guessed sender, or one without a name, nothing says that it has stopped.
    if (send.evidence > Evidence::declared ||
        today_.graph->vertices()[send.sender].named_by >= Naming::account)
      return true;
    const auto sender = twins_[send.sender];
    const auto entry = twins_[send.entry.vertex];
    if (!sender || !entry) return false;
    if (sent_.contains({*sender, *entry, send.entry.key})) return true;
    // The two sides may know its keys more or less exactly.
    for (auto each = sent_.lower_bound({*sender, *entry, {}}); each != sent_.end(); ++each) {
      const auto& [from, to, keys] = *each;
      if (from != *sender || to != *entry) break;
      if (overlap(keys, send.entry.key)) return true;
    }
    return false;
  }

  bool still_arrives(const Delivery& delivery) {
    const bool by_queue = is_known_by_queue(delivery);
    const auto end = twins_[by_queue ? delivery.source : delivery.reader];
    if (!end || (by_queue && has_left(delivery))) return false;
    const Send& send = today_.sends[delivery.send];
    if (has_plain_way(send, delivery, *end)) return true;
    const auto [first, last] = replay(send).keys_at.equal_range(*end);
    // Of a set of keys, all that arrived must still do so.
    return std::any_of(first, last, [&](const auto& arrived) {
      return !send.entry.key.is_pattern || covers(arrived.second, delivery.keys);
    });
  }

  const Replay& replay(const Send& send) {
    const auto [entry, is_new] = replays_.try_emplace(send.entry);
    Replay& result = entry->second;
    const auto door = twins_[send.entry.vertex];
    if (!is_new || !door) return result;
    for (const Arrival& arrival : courier_.deliver({nullptr, {*door, send.entry.key}})) {
      result.fate = std::max(result.fate, arrival.reader == arrival.source ? Fate::queued : Fate::read);
      result.keys_at.emplace(arrival.reader, arrival.keys);
      result.keys_at.emplace(arrival.source, arrival.keys);
    }
    return result;
  }

 private:
  /// Nearly every delivery is one binding and one consumer that are both still there. Sending a pattern again
  /// would also visit every other binding that overlaps it, which among thousands takes their square.
  bool has_plain_way(const Send& send, const Delivery& delivery, std::size_t end) {
    const auto door = twins_[send.entry.vertex];
    const auto queue = twins_[delivery.source];
    if (!door || !queue || after_.vertices()[*queue].presence == Presence::missing) return false;
    const auto leads_to_reader = [&](std::size_t index) { return after_.connections()[index].to == end; };
    const auto comes_from_door = [&](const Step& step) {
      return is_of_kind(step, ConnectionKind::binding) && step.to.vertex == *door &&
             covers(step.connection->takes, delivery.keys);
    };
    return overlap(send.entry.key, delivery.keys) &&
           (end == *queue || std::ranges::any_of(after_.outgoing(*queue), leads_to_reader)) &&
           std::ranges::any_of(courier_.flow().backward({*queue, delivery.keys}), comes_from_door);
  }

  /// A name that is a guess, or that one side could not see, may differ although the reader is the same.
  bool is_known_by_queue(const Delivery& delivery) const {
    if (delivery.reader_is_permitted || delivery.reader == delivery.source) return true;
    const Naming naming = today_.graph->vertices()[delivery.reader].named_by;
    const std::string& vhost = today_.ref_of(delivery.source).vhost;
    const bool names_may_differ = today_.graph->topology().knows(Aspect::connections, vhost) !=
                                  after_.topology().knows(Aspect::connections, vhost);
    return naming >= Naming::account || (naming == Naming::connection && names_may_differ);
  }

  bool has_left(const Delivery& delivery) {
    const auto [entry, is_new] = departed_.try_emplace(delivery.source);
    if (is_new)
      entry->second = departed_readers(*today_.graph, delivery.source, after_, *twins_[delivery.source]);
    return entry->second.contains(delivery.reader);
  }

  const ServiceMap& today_;
  const Graph& after_;
  const std::optional<Ref>& gone_;
  Courier courier_;
  Twins twins_;  ///< Each vertex of today, after the change.
  std::set<std::tuple<std::size_t, std::size_t, Key>> sent_;
  std::map<Position, Replay> replays_;
  std::map<std::size_t, std::set<std::size_t>> departed_;  ///< By queue.
};

/// Deliveries by effect and party.
using Harms = std::map<std::pair<Effect, std::size_t>, std::vector<std::size_t>>;

/// A queue that is known to have no reader loses nothing.
bool has_reader(const ServiceMap& map, const Delivery& delivery) {
  return delivery.reader != delivery.source || !map.graph->knows_consumers(delivery.source);
}

Harms direct_harms(const ServiceMap& map, ChangeJudge& judge, const DeliveryFilter& counts) {
  Harms harms;
  for (std::size_t i = 0; i < map.deliveries.size(); ++i) {
    const Delivery& delivery = map.deliveries[i];
    const Send& send = map.sends[delivery.send];
    if (!counts(map, delivery)) continue;
    const bool is_sent = judge.is_still_sent(send);
    const bool reader_stays = !judge.is_gone(delivery.reader);
    if (is_sent && reader_stays && judge.still_arrives(delivery)) continue;
    if (reader_stays && has_reader(map, delivery)) harms[{Effect::loses, delivery.reader}].push_back(i);

    const Fate was =
        delivery.reader == delivery.source || delivery.reader_is_permitted ? Fate::queued : Fate::read;
    if (is_sent && !map.is_placeholder(send.sender) && judge.replay(send).fate < was)
      harms[{Effect::unheard, send.sender}].push_back(i);
  }
  return harms;
}

/// What a party sends may depend on what it gets, so all who read it may suffer too, and so on. A placeholder
/// stands for parties that are not known, and passes nothing on.
Harms downstream_harms(const ServiceMap& map, const ChangeJudge& judge, const Harms& direct) {
  std::vector<std::size_t> open;
  for (const auto& entry : direct) {
    if (entry.first.first == Effect::loses) open.push_back(entry.first.second);
  }
  Harms harms;
  while (!open.empty()) {
    const std::size_t party = open.back();
    open.pop_back();
    if (map.is_placeholder(party)) continue;
    for (const Delivery& each : map.sent_by(party)) {
      const std::pair harm{Effect::loses, each.reader};
      if (each.reader == party || direct.contains(harm) || judge.is_gone(each.reader) ||
          !has_reader(map, each))
        continue;
      if (!harms.contains(harm)) open.push_back(each.reader);
      harms[harm].push_back(static_cast<std::size_t>(&each - map.deliveries.data()));
    }
  }
  return harms;
}

}  // namespace

Impact impact_of_change(ServiceMap today, const Graph& after, const DeliveryFilter& counts,
                        const std::optional<Ref>& gone) {
  Impact impact{std::move(today)};
  ChangeJudge judge(impact.map, after, gone);
  const Harms direct = direct_harms(impact.map, judge, counts);
  for (const auto& [harm, deliveries] : direct)
    impact.harms.push_back({harm.second, harm.first, true, deliveries});
  for (const auto& [harm, deliveries] : downstream_harms(impact.map, judge, direct))
    impact.harms.push_back({harm.second, harm.first, false, deliveries});
  std::ranges::stable_sort(impact.harms, {}, [&](const Harm& harm) {
    return std::tuple<bool, Effect, const std::string&>(!harm.direct, harm.effect,
                                                        impact.map.ref_of(harm.party).name);
  });
  return impact;
}

}  // namespace rabbitmq_graph
