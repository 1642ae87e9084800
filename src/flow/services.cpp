#include "rabbitmq_graph/flow/services.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "flow/courier.hpp"
#include "flow/permits.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/flow/convention.hpp"
#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/walk.hpp"
#include "rabbitmq_graph/model/library_bindings.hpp"
#include "rabbitmq_graph/model/routing_key.hpp"

namespace rabbitmq_graph {
namespace {

/// Thousands of keys that each reach thousands of readers would fill the memory, and no picture.
constexpr std::size_t most_deliveries = 2'000'000;

/// Upstream to the first binding whose key has a first word.
EntrySearch::Choice up_to_named_key(const Connection& way, const Key& keys) {
  if (way.binding == nullptr) return EntrySearch::Choice::ignore;
  return split_routing_key(keys.text).from_app.empty() ? EntrySearch::Choice::follow
                                                       : EntrySearch::Choice::stop;
}

class ServiceMapper {
 public:
  explicit ServiceMapper(const Graph& graph)
      : graph_(graph),
        courier_(graph),
        named_keys_(courier_.flow(), up_to_named_key),
        writers_(graph.topology(), &Permission::write),
        readers_(graph.topology(), &Permission::read) {}

  // One round for each kind of evidence, and each takes only the bindings that no earlier one has used.
  ServiceMap run(Entries entries) && {
    add_known_senders(Evidence::seen);
    add_known_senders(Evidence::declared);
    std::vector<const Connection*> unexplained = ways_out_of_exchanges();
    drop_idle_library_bindings(unexplained);
    const auto explain = [&](bool (ServiceMapper::*add)(const Connection&)) {
      std::erase_if(unexplained, [&](const Connection* way) { return courier_.was_used(*way); });
      std::erase_if(unexplained, [&](const Connection* way) { return (this->*add)(*way); });
    };
    if (!unexplained.empty() && follows_key_convention(graph_.topology()))
      explain(&ServiceMapper::add_by_key);
    explain(&ServiceMapper::add_by_permission);
    explain(&ServiceMapper::add_exchange_as_sender);
    add_unfed_queues();
    drop_repeats(entries);
    return std::move(map_);
  }

 private:
  const Vertex& vertex(std::size_t number) const { return graph_.vertices()[number]; }

  void add_known_senders(Evidence evidence) {
    for (const Connection& way : graph_.connections()) {
      if (!is_outside(vertex(way.from)) || is_outside(vertex(way.to))) continue;
      const bool is_seen = way.publisher != nullptr || way.kind == ConnectionKind::shovel ||
                           way.kind == ConnectionKind::federation;
      const Position entry{way.to, keys_arriving(way)};
      if (is_seen == (evidence == Evidence::seen)) add_send({way.from, evidence, entry}, {&way, entry});
    }
  }

  /// The bindings of queues, and whatever else takes messages from an exchange to something that is not one.
  std::vector<const Connection*> ways_out_of_exchanges() const {
    std::vector<const Connection*> ways;
    for (const Connection& way : graph_.connections()) {
      if (vertex(way.from).ref.kind == Kind::exchange && vertex(way.from).presence != Presence::missing &&
          vertex(way.to).ref.kind != Kind::exchange && !only_parks_dead_letters(way))
        ways.push_back(&way);
    }
    return ways;
  }

  /// Dead letters are no flow between services, so neither is a binding that only takes them to where they
  /// wait.
  bool only_parks_dead_letters(const Connection& way) const {
    return all_of_kind(graph_, graph_.outgoing(way.to), ConnectionKind::dead_letter) &&
           gets_rejects_[way.from];
  }

  /// A service whose senders are known gets no guessed ones for the bindings that its library always makes.
  void drop_idle_library_bindings(std::vector<const Connection*>& ways) const {
    std::set<std::size_t> served;
    for (const Delivery& delivery : map_.deliveries) served.insert(delivery.reader);
    const auto leads_to_served = [&](std::size_t index) {
      return served.contains(graph_.connections()[index].to);
    };
    std::erase_if(ways, [&](const Connection* way) {
      return way->binding != nullptr && is_made_in_any_case(graph_.topology(), *way->binding) &&
             std::ranges::any_of(graph_.outgoing(way->to), leads_to_served);
    });
  }

  bool add_by_key(const Connection& way) {
    const std::size_t before = map_.sends.size();
    const auto add = [&](std::size_t exchange, const Key& keys) {
      const KeyParts parts = split_routing_key(keys.text);
      // A short key such as `jobs` has no application in it, unless one of that name is known.
      if (!parts.actions.empty() || graph_.find({Kind::application, "", parts.from_app}))
        add_assumed(party(parts.from_app, Evidence::key), Evidence::key, {exchange, keys}, way);
    };
    const auto choice = up_to_named_key(way, way.takes);
    if (choice == EntrySearch::Choice::stop) add(way.from, way.takes);
    if (choice != EntrySearch::Choice::follow) return map_.sends.size() > before;
    for (const Entry& entry : named_keys_.behind({way.from, way.takes})) {
      if (entry.connection != nullptr) add(entry.vertex, entry.keys);
    }
    return map_.sends.size() > before;
  }

  bool add_by_permission(const Connection& way) {
    const std::size_t before = map_.sends.size();
    for (const Position& door : doors_to(way)) {
      const auto [holders, is_new] = writers_of_.try_emplace(door.vertex);
      if (is_new) holders->second = writers_.holders(vertex(door.vertex).ref);
      for (const std::string& name : holders->second)
        add_assumed(party(name, Evidence::permitted), Evidence::permitted, door, way);
    }
    return map_.sends.size() > before;
  }

  bool add_exchange_as_sender(const Connection& way) {
    for (const Position& door : doors_to(way)) add_assumed(door.vertex, Evidence::unknown, door, way);
    return true;
  }

  /// Where clients publish what comes this way: its own exchange, unless that is only a passage. No client
  /// may use an internal one, and some libraries put one with its own name before each queue.
  std::vector<Position> doors_to(const Connection& way) {
    const Vertex& own = vertex(way.from);
    std::vector<Position> doors;
    if (own.exchange != nullptr && (own.exchange->internal || own.ref.name == vertex(way.to).ref.name)) {
      for (Step& step : courier_.flow().backward({way.from, way.takes})) {
        if (is_of_kind(step, ConnectionKind::binding)) doors.push_back(std::move(step.to));
      }
    }
    if (doors.empty()) doors.push_back({way.from, way.takes});
    return doors;
  }

  /// Any client may send to a queue by its name, so one that is read but fed by nothing known has some
  /// sender.
  void add_unfed_queues() {
    for (std::size_t i = 0; i < graph_.vertices().size(); ++i) {
      if (is_outside(vertex(i)) || !is_destination(vertex(i)) ||
          !all_of_kind(graph_, graph_.incoming(i), ConnectionKind::dead_letter))
        continue;
      const Position entry{i, {vertex(i).ref.name}};
      add_send({i, Evidence::unknown, entry}, {nullptr, entry});
    }
  }

  /// A guess about one way says nothing of the exchange's others, so its messages take only that.
  void add_assumed(std::size_t sender, Evidence evidence, const Position& door, const Connection& way) {
    add_send({sender, evidence, door}, {&way, {way.to, way.gives.value_or(door.key)}});
  }

  void add_send(Send send, const Step& first) {
    const bool has_key = send.entry.key != Key::any();
    for (Arrival& arrival : courier_.deliver(first)) {
      Delivery delivery{map_.sends.size(), arrival.source, arrival.reader};
      delivery.label = has_key ? send.entry.key.text : label_without_key(arrival);
      // Without a key, a sender is taken to use them all. With `*` for an id, which ones it uses is not
      // known.
      delivery.certain = arrival.certainty == Certainty::certain || arrival.certainty == Certainty::one_of ||
                         (arrival.certainty == Certainty::some_keys && !has_key);
      delivery.keys = std::move(arrival.keys);
      add_delivery(std::move(delivery), send.sender);
    }
    map_.sends.push_back(std::move(send));
    if (map_.deliveries.size() > most_deliveries)
      throw Error(
          "senders, keys and readers combine in more than {} ways, which is the limit; narrow the job with "
          "--vhost",
          most_deliveries);
  }

  static std::string label_without_key(const Arrival& arrival) {
    if (arrival.keys != Key::any()) return arrival.keys.text;
    return arrival.binding != nullptr && arrival.binding->binding != nullptr ? arrival.binding->label : "";
  }

  void add_delivery(Delivery delivery, std::size_t sender) {
    const bool reader_is_unknown =
        delivery.reader == delivery.source && !graph_.knows_consumers(delivery.source);
    const auto holders =
        reader_is_unknown ? readers_.holders(vertex(delivery.source).ref) : std::vector<std::string>();
    delivery.reader_is_permitted = !holders.empty();
    for (const std::string& name : holders) {
      delivery.reader = party(name, Evidence::permitted);
      map_.deliveries.push_back(delivery);
    }
    // A queue cannot stand in for both ends.
    if (holders.empty() && !(delivery.reader == sender && sender == delivery.source))
      map_.deliveries.push_back(std::move(delivery));
  }

  std::size_t party(const std::string& name, Evidence evidence) {
    Ref ref{Kind::application, "", name};
    if (const auto known = graph_.find(ref)) return *known;
    const auto [entry, is_new] = guessed_.try_emplace(name, graph_.vertices().size() + map_.guessed.size());
    if (is_new) map_.guessed.push_back({std::move(ref), evidence});
    return entry->second;
  }

  /// Keeps one delivery for each sender, reader, queue and label. What a sender was seen to send there takes
  /// the place of what it was only said to.
  void drop_repeats(Entries entries) {
    auto& deliveries = map_.deliveries;
    const auto ends = [&](const Delivery& each) {
      const std::size_t entry = entries == Entries::apart ? map_.sends[each.send].entry.vertex : 0;
      return std::tuple(map_.sender_of(each), each.reader, each.source, entry);
    };
    const auto evidence = [&](const Delivery& each) { return map_.sends[each.send].evidence; };
    std::ranges::sort(deliveries, [&](const Delivery& a, const Delivery& b) {
      return std::forward_as_tuple(ends(a), evidence(a), a.label, b.certain, a.send) <
             std::forward_as_tuple(ends(b), evidence(b), b.label, a.certain, b.send);
    });
    std::vector<Delivery> kept;
    std::size_t group = 0;  // Where those with the same ends start, in `kept`.
    for (Delivery& each : deliveries) {
      if (kept.empty() || ends(kept.back()) != ends(each)) group = kept.size();
      const bool is_weaker = group < kept.size() && evidence(kept[group]) < evidence(each);
      const auto tells_it = [&](const Delivery& better) {
        return evidence(better) < evidence(each) && overlap(better.keys, each.keys);
      };
      const bool repeats = group < kept.size() && kept.back().label == each.label;
      if (!repeats && !(is_weaker &&
                        std::any_of(kept.begin() + static_cast<std::ptrdiff_t>(group), kept.end(), tells_it)))
        kept.push_back(std::move(each));
    }
    deliveries = std::move(kept);
  }

  /// A retry queue hands its messages back to an ordinary exchange, so only rejects mark one as made for dead
  /// letters.
  std::vector<bool> exchanges_for_rejects() const {
    std::vector<bool> marks(graph_.vertices().size());
    for (const Connection& way : graph_.connections()) {
      if (way.kind == ConnectionKind::dead_letter && !delays(graph_, vertex(way.from))) marks[way.to] = true;
    }
    return marks;
  }

  const Graph& graph_;
  Courier courier_;
  EntrySearch named_keys_;
  Permits writers_;
  Permits readers_;
  std::vector<bool> gets_rejects_ = exchanges_for_rejects();
  std::map<std::size_t, std::vector<std::string>> writers_of_;
  std::map<std::string, std::size_t> guessed_;
  ServiceMap map_{&graph_};
};

}  // namespace

std::span<const Delivery> ServiceMap::sent_by(std::size_t sender, std::optional<std::size_t> reader) const {
  const auto first_from = [&](std::size_t from, std::size_t to) {
    return std::partition_point(deliveries.begin(), deliveries.end(), [&](const Delivery& each) {
      return std::pair(sender_of(each), each.reader) < std::pair(from, to);
    });
  };
  return {first_from(sender, reader.value_or(0)),
          reader ? first_from(sender, *reader + 1) : first_from(sender + 1, 0)};
}

ServiceMap map_services(const Graph& graph, Entries entries) { return ServiceMapper(graph).run(entries); }

}  // namespace rabbitmq_graph
