#include "rabbitmq_graph/flow/affected.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/support/markdown_text.hpp"

namespace rabbitmq_graph {
namespace {

bool is_unnamed(const ServiceMap& map, std::size_t party) {
  return map.is_vertex(party) && map.graph->vertices()[party].named_by == Naming::none;
}

/// A party in a sentence.
std::string party_words(const ServiceMap& map, std::size_t party, bool is_reader) {
  const Ref& ref = map.ref_of(party);
  const std::string home = map.graph->topology().vhosts.size() > 1 ? "" : ref.vhost;
  if (map.is_placeholder(party)) {
    const bool has_readers = is_reader && !map.graph->knows_consumers(party);
    return (has_readers ? "whoever reads " : "") + phrase(ref, home);
  }
  if (!is_unnamed(map, party)) return ref.name;
  const Ref& object = object_of_unnamed(*map.graph, party);
  return (is_reader ? "whoever reads " : "whoever sends to ") + phrase(object, object.vhost);
}

std::string owner_of(const ServiceMap& map, std::size_t party) {
  const Component* component = map.is_vertex(party) ? map.graph->vertices()[party].component : nullptr;
  return component == nullptr ? "" : component->owner;
}

const char* heading_before(const std::vector<Affected>& all, const Affected& each) {
  if (&each == all.data()) return "Who is affected";
  return each.direct == (&each - 1)->direct ? nullptr : "Further downstream";
}

}  // namespace

std::string harm_words(const Affected& affected, const Affected::Exchanged& flow) {
  const std::string what = flow.keys.empty() ? "messages" : short_list(flow.keys);
  const char* doubt = flow.is_guess ? " (a guess)" : "";
  if (affected.effect == Effect::unheard)
    return fmt::format("sends {} to nobody, instead of to {}{}", what, flow.peer, doubt);
  return fmt::format("{} {} from {}{}", affected.direct ? "no longer gets" : "may no longer get", what,
                     flow.peer, doubt);
}

std::vector<Affected> affected_of(const Impact& impact) {
  const ServiceMap& map = impact.map;
  std::vector<Affected> all;
  for (const Harm& harm : impact.harms) {
    const bool reads = harm.effect == Effect::loses;
    std::map<std::string, std::tuple<std::set<std::string>, std::set<std::string>, bool>> by_peer;
    for (const std::size_t number : harm.deliveries) {
      const Delivery& delivery = map.deliveries[number];
      auto& [keys, queues, is_known] =
          by_peer[party_words(map, reads ? map.sender_of(delivery) : delivery.reader, !reads)];
      if (!delivery.label.empty()) keys.insert(delivery.label);
      queues.insert(map.ref_of(delivery.source).name);
      is_known = is_known || !(delivery.reader_is_permitted || is_guess(map.sends[delivery.send].evidence));
    }
    Affected& affected = all.emplace_back(Affected{party_words(map, harm.party, reads), false,
                                                   owner_of(map, harm.party), harm.effect, harm.direct});
    affected.place =
        is_unnamed(map, harm.party) ? object_of_unnamed(*map.graph, harm.party) : map.ref_of(harm.party);
    affected.is_unknown = affected.application != map.ref_of(harm.party).name;
    for (const auto& [peer, seen] : by_peer) {
      const auto& [keys, queues, is_known] = seen;
      affected.flows.push_back({peer, {keys.begin(), keys.end()}, {queues.begin(), queues.end()}, !is_known});
    }
  }
  return all;
}

std::string affected_text(const std::vector<Affected>& affected, Painter paint) {
  std::string text;
  for (const Affected& each : affected) {
    if (const char* heading = heading_before(affected, each))
      text += (text.empty() ? "" : "\n") + paint(Tint::bold, std::string(heading) + ":") + "\n";
    const std::string owner = each.owner.empty() ? "" : paint(Tint::faint, " (owner: " + each.owner + ")");
    for (const auto& flow : each.flows)
      text += "  " + paint(each.direct ? Tint::red : Tint::yellow, each.application) + " " +
              visible(harm_words(each, flow)) + owner + "\n";
  }
  return text;
}

std::string affected_markdown(const std::vector<Affected>& affected, std::size_t most_bytes) {
  std::string text;
  for (const Affected& each : affected) {
    std::string item;
    if (const char* heading = heading_before(affected, each)) item = fmt::format("\n**{}**\n\n", heading);
    const std::string owner = each.owner.empty() ? "" : " (owner: " + each.owner + ")";
    for (const auto& flow : each.flows)
      item += "- " + markdown_line(each.application + " " + harm_words(each, flow) + owner) + "\n";
    if (text.size() + item.size() > most_bytes)
      return text + fmt::format("- {} more would not fit in a comment.\n",
                                affected.data() + affected.size() - &each);
    text += item;
  }
  return text;
}

void write_affected(JsonLines& out, const std::vector<Affected>& affected) {
  out.list("affected");
  for (const Affected& each : affected) {
    std::set<std::string> peers;
    std::set<std::string> keys;
    std::set<std::string> queues;
    for (const auto& flow : each.flows) {
      peers.insert(flow.peer);
      keys.insert(flow.keys.begin(), flow.keys.end());
      queues.insert(flow.queues.begin(), flow.queues.end());
    }
    out.row().text("application", each.application).text("effect", name_of(each.effect));
    out.raw("direct", each.direct ? "true" : "false")
        .flag("unknown", each.is_unknown)
        .flag("guess", std::ranges::all_of(each.flows, &Affected::Exchanged::is_guess))
        .optional_text("owner", each.owner);
    out.texts("keys", {keys.begin(), keys.end()})
        .texts(each.effect == Effect::loses ? "from" : "to", {peers.begin(), peers.end()});
    out.texts("queues", {queues.begin(), queues.end()});
  }
}

}  // namespace rabbitmq_graph
