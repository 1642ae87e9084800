#include "views/sender_search.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/routing_key.hpp"

namespace rabbitmq_graph {
namespace {

/// So many are quicker to try than to index or to remember.
constexpr std::size_t few_connections = 32;
/// So many are quicker to copy than to refer to.
constexpr std::size_t few_leads = 16;
/// Each exchange on the way can multiply the patterns.
constexpr std::size_t most_places = 500'000;

Party party_of(const Graph& graph, std::size_t vertex) {
  const Vertex& found = graph.vertices()[vertex];
  if (found.named_by == Naming::none) return {found.ref, Status::unnamed};
  return {found.ref, Status::normal, vertex};
}

bool is_hop(const Connection& connection) {
  return connection.kind != ConnectionKind::dead_letter && connection.kind != ConnectionKind::alternate;
}

std::string text_of(const Key& keys) { return keys.text == Key::any().text ? "" : keys.text; }

/// The one way into a binding's exchange, if it is a binding for the same keys.
const Connection* same_before(const Graph& graph, const Connection& binding) {
  const auto incoming = graph.incoming(binding.from);
  if (incoming.size() != 1) return nullptr;
  const Connection& before = graph.connections()[incoming.front()];
  return before.binding != nullptr && keys_of(before) == keys_of(binding) ? &before : nullptr;
}

}  // namespace

std::optional<Party> party_across(const Graph& graph, const Connection& connection, std::size_t far_end) {
  if (connection.binding != nullptr) return std::nullopt;
  if (!lives_in_vhost(graph.vertices()[far_end].ref.kind)) return party_of(graph, far_end);
  if (connection.link == nullptr || connection.link->name.empty()) return std::nullopt;
  return Party{{Kind::application, "", std::string(name_of(connection.kind)) + " " + connection.link->name}};
}

std::vector<Sender> SenderSearch::senders_to(std::size_t queue) {
  std::vector<Sender> senders;
  for (const std::size_t index : graph_.incoming(queue))
    add_senders_along(graph_.connections()[index], senders);
  return senders;
}

void SenderSearch::add_senders_along(const Connection& last, std::vector<Sender>& senders) {
  if (places_.size() > most_places) forget_from(0, 0);
  const std::size_t first_place = places_.size();
  const std::size_t first_found = found_.size();
  tried_ = 0;
  Leads leads;
  cross(last, Key::any(), leads);
  if (places_.size() > first_place) explore(first_place, graph_.vertices()[last.to].ref.name);

  const std::string exchange = last.binding == nullptr ? "" : last.binding->source;
  const std::size_t before = senders.size();
  collect(std::move(leads), exchange, senders);
  // Exchanges that feed only each other.
  if (senders.size() == before && is_hop(last))
    senders.push_back({party_of(graph_, last.from), text_of(keys_of(last)), exchange});
  if (tried_ <= few_connections) forget_from(first_place, first_found);
}

/// Gives a new place its leads, and likewise every new place behind it.
void SenderSearch::explore(std::size_t first_place, const std::string& queue) {
  std::vector<std::size_t> pending{first_place};
  std::vector<std::size_t> finished;
  while (!pending.empty()) {
    const std::size_t place = pending.back();
    if (places_[place].stage == Stage::waiting) {
      const auto& [vertex, keys] = places_[place].where->first;
      Leads leads = look_behind(vertex, keys);
      for (const Lead lead : leads) {
        if (lead.is_place && lead.index != place && places_[lead.index].stage == Stage::waiting)
          pending.push_back(lead.index);
      }
      places_[place].leads = std::move(leads);
      places_[place].stage = Stage::open;
    } else {
      pending.pop_back();
      if (places_[place].stage == Stage::finished) continue;
      shorten(place);
      places_[place].stage = Stage::finished;
      finished.push_back(place);
    }
    if (places_.size() - first_place > most_places) {
      throw Error(
          "the keys of the bindings that lead to \"{}\" combine in more than {} ways, which is the limit for "
          "the apps view; use --view=flow, in a format other than html",
          queue, most_places);
    }
  }
  // In a ring, the far end leads back to places that were finished after it.
  std::for_each(finished.rbegin(), finished.rend(), [this](std::size_t place) { shorten(place); });
}

void SenderSearch::forget_from(std::size_t first_place, std::size_t first_found) {
  for (; places_.size() > first_place; places_.pop_back()) place_numbers_.erase(places_.back().where);
  found_.resize(first_found);
}

void SenderSearch::collect(Leads leads, const std::string& exchange, std::vector<Sender>& senders) {
  ++collections_;
  std::ranges::reverse(leads);
  while (!leads.empty()) {
    const Lead lead = leads.back();
    leads.pop_back();
    if (!lead.is_place) {
      const Found& found = found_[lead.index];
      senders.push_back(
          {found.party, found.keys_need_binding && exchange.empty() ? "" : found.keys, exchange});
    } else if (Place& place = places_[lead.index];
               std::exchange(place.last_collection, collections_) != collections_) {
      leads.insert(leads.end(), place.leads.rbegin(), place.leads.rend());
    }
  }
}

/// Replaces leads to places by what they hold, so that a long way with few senders is walked only once.
void SenderSearch::shorten(std::size_t place) {
  if (std::ranges::none_of(places_[place].leads, &Lead::is_place)) return;
  const auto less = [this](Lead a, Lead b) {
    if (a.is_place || b.is_place) return std::pair(a.is_place, a.index) < std::pair(b.is_place, b.index);
    return found_[a.index] < found_[b.index];
  };
  std::set<Lead, decltype(less)> seen({{true, place}}, less);
  Leads shorter;
  const auto is_new = [&](Lead lead) { return seen.insert(lead).second; };
  for (const Lead lead : places_[place].leads) {
    if (!is_new(lead)) continue;
    if (lead.is_place && places_[lead.index].stage == Stage::finished &&
        places_[lead.index].leads.size() <= few_leads) {
      std::ranges::copy_if(places_[lead.index].leads, std::back_inserter(shorter), is_new);
    } else {
      shorter.push_back(lead);
    }
  }
  places_[place].leads = std::move(shorter);
}

SenderSearch::Leads SenderSearch::look_behind(std::size_t vertex, const Key& keys) {
  Leads leads;
  bool fed = false;
  for (const std::size_t index : ways_into(vertex, keys))
    fed = cross(graph_.connections()[index], keys, leads) || fed;
  if (!fed) leads.push_back(sender(party_of(graph_, vertex), keys));
  // Near senders first, then the ways in from last to first. Wiki pages hold routes in this order.
  const auto further =
      std::stable_partition(leads.begin(), leads.end(), [](Lead lead) { return !lead.is_place; });
  std::reverse(further, leads.end());
  return leads;
}

/// Returns whether messages with those keys can come that way.
bool SenderSearch::cross(const Connection& connection, const Key& wanted, Leads& leads) {
  if (!is_hop(connection)) return false;
  const auto keys = keys_along(connection, wanted);
  if (!keys) return false;
  if (auto party = party_across(graph_, connection, connection.from)) {
    leads.push_back(sender(std::move(*party), *keys, connection.binding == nullptr));
  } else if (connection.binding == nullptr) {
    leads.push_back(place_at(connection.from, *keys));
  } else if (std::string named = split_routing_key(keys->text).from_app; !named.empty()) {
    add_observed(connection.from, *keys, named, leads);
    leads.push_back(sender({{Kind::application, "", std::move(named)}}, *keys));
  } else {
    leads.push_back(place_at(head_of_run(connection).from, *keys));
  }
  return true;
}

/// Whoever was seen to use keys that carry another's name.
void SenderSearch::add_observed(std::size_t exchange, const Key& keys, const std::string& named,
                                Leads& leads) {
  for (const std::size_t index : ways_into(exchange, keys)) {
    const Connection& connection = graph_.connections()[index];
    if (connection.kind != ConnectionKind::publishes || !connection.routing_key ||
        graph_.vertices()[connection.from].ref.name == named)
      continue;
    // Where a tap has folded its keys, only a binding that takes them all is known to get some.
    const Key used{*connection.routing_key};
    if (overlap(keys, used)) leads.push_back(sender(party_of(graph_, connection.from), used));
  }
}

/// The connections into a vertex that may carry those keys, in their order.
std::vector<std::size_t> SenderSearch::ways_into(std::size_t vertex, const Key& keys) {
  const auto incoming = graph_.incoming(vertex);
  tried_ += incoming.size();
  if (incoming.size() <= few_connections) return {incoming.begin(), incoming.end()};
  const auto [index, is_new] = indexes_.try_emplace(vertex);
  for (std::size_t i = 0; is_new && i < incoming.size(); ++i) {
    const Connection& connection = graph_.connections()[incoming[i]];
    if (is_hop(connection)) index->second.add(incoming[i], keys_of(connection));
  }
  return index->second.candidates({&keys, 1});
}

/// The first of a row of bindings for the same keys. Whatever passes the last has passed them all.
const Connection& SenderSearch::head_of_run(const Connection& binding) {
  std::vector<const Connection*> passed;
  const Connection* head = &binding;
  while (const Connection* before = same_before(graph_, *head)) {
    const auto [known, is_new] = heads_.try_emplace(head, head);
    if (!is_new) {
      head = known->second;
      break;
    }
    passed.push_back(std::exchange(head, before));
  }
  for (const Connection* each : passed) heads_[each] = head;
  return *head;
}

SenderSearch::Lead SenderSearch::place_at(std::size_t vertex, const Key& keys) {
  const auto [where, is_new] = place_numbers_.try_emplace({vertex, keys}, places_.size());
  if (is_new) places_.push_back({where});
  return {true, where->second};
}

SenderSearch::Lead SenderSearch::sender(Party party, const Key& keys, bool keys_need_binding) {
  found_.push_back({std::move(party), text_of(keys), keys_need_binding});
  return {false, found_.size() - 1};
}

}  // namespace rabbitmq_graph
