#include "rabbitmq_graph/sources/activemq/names.hpp"

#include <algorithm>
#include <array>

#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::string_view folded_id = "ID:*";

/// A generated id is a prefix (`ID:host` unless the client chose one), a port, a time and counters.
constexpr std::string_view id_suffix = R"(-\d{1,5}-\d{13}-\d+(?::-?\d+)*)";

struct Scheme {
  std::string_view prefix;
  Kind kind;
};

constexpr std::array<Scheme, 4> schemes{{{"queue://", Kind::queue},
                                         {"topic://", Kind::topic},
                                         {"temp-queue://", Kind::queue},
                                         {"temp-topic://", Kind::topic}}};

bool is_wildcard(std::string_view word) { return word == "*" || word == ">"; }

std::string with_ids_folded(std::string_view name) {
  if (name.find("ID:") == std::string_view::npos) return std::string(name);
  static const Pattern id("ID:[^:]{0,255}?" + std::string(id_suffix));
  return id.replace(name, folded_id);
}

/// What every name that fits the pattern begins with.
std::string literal_start(std::string_view pattern) {
  const std::string_view start = pattern.substr(0, pattern.find_first_of("*>"));
  return std::string(start.ends_with('.') ? start.substr(0, start.size() - 1) : start);
}

}  // namespace

std::vector<Ref> parse_destinations(Kind kind, const std::string& broker, std::string_view text) {
  std::vector<Ref> destinations;
  for (const std::string_view part : split(text, ',')) {
    std::string_view name = trim(part);
    Kind own_kind = kind;
    for (const Scheme& scheme : schemes) {
      if (!name.starts_with(scheme.prefix)) continue;
      name.remove_prefix(scheme.prefix.size());
      own_kind = scheme.kind;
    }
    if (name.empty() || (own_kind == Kind::topic && name.starts_with("ActiveMQ.Advisory."))) continue;
    destinations.push_back({own_kind, broker, with_ids_folded(name)});
  }
  return destinations;
}

bool is_destination_pattern(std::string_view name) {
  const auto words = split(name, '.');
  return std::any_of(words.begin(), words.end(), is_wildcard);
}

bool destinations_overlap(std::string_view a, std::string_view b) {
  const auto left = split(a, '.');
  const auto right = split(b, '.');
  for (std::size_t i = 0;; ++i) {
    if ((i < left.size() && left[i] == ">") || (i < right.size() && right[i] == ">")) return true;
    if (i == left.size() || i == right.size()) return left.size() == right.size();
    if (left[i] != right[i] && left[i] != "*" && right[i] != "*") return false;
  }
}

bool is_temporary_destination(const std::string& name) { return name.find(folded_id) != std::string::npos; }

Client activemq_client(std::string_view client_id, std::string account) {
  static const Pattern generated("^ID:.*|" + std::string(id_suffix) + "$");
  return {.connection_name = generated.replace(client_id, ""), .account = std::move(account)};
}

std::vector<Ref> Destinations::matching(const Ref& pattern) const {
  if (!is_destination_pattern(pattern.name)) return has(pattern) ? std::vector{pattern} : std::vector<Ref>{};
  const Ref first{pattern.kind, pattern.vhost, literal_start(pattern.name)};
  std::vector<Ref> found;
  for (auto each = known_.lower_bound(first); each != known_.end(); ++each) {
    if (each->kind != first.kind || each->vhost != first.vhost || !each->name.starts_with(first.name)) break;
    if (destinations_overlap(pattern.name, each->name) && !is_destination_pattern(each->name)) {
      found.push_back(*each);
    }
  }
  return found;
}

void Destinations::append_to(Topology& topology, Patterns patterns) const {
  for (const Ref& each : known_) {
    const bool temporary = is_temporary_destination(each.name) ||
                           (patterns == Patterns::placeholders && is_destination_pattern(each.name));
    if (each.kind == Kind::topic) {
      topology.topics.push_back({each.vhost, each.name, temporary});
    } else {
      topology.queues.push_back(
          {.vhost = each.vhost, .name = each.name, .durable = !temporary, .temporary = temporary});
    }
  }
}

}  // namespace rabbitmq_graph
