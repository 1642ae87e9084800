#include "views/group_names.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <set>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// Runs of letters, in lower case: `Order12-svc` and `orderCreated` both begin with `order`.
std::vector<std::string> words_in_name(std::string_view name) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(name[at]); };
  const auto is_letter = [&](std::size_t at) { return std::isalpha(byte(at)) != 0 || byte(at) >= 0x80; };
  const auto starts_hump = [&](std::size_t at) {
    return std::isupper(byte(at)) != 0 && std::islower(byte(at - 1)) != 0;
  };
  std::vector<std::string> words;
  for (std::size_t start = 0, end = 1; start < name.size(); start = end++) {
    if (!is_letter(start)) continue;
    while (end < name.size() && is_letter(end) && !starts_hump(end)) ++end;
    words.push_back(lower_case(name.substr(start, end - start)));
  }
  return words;
}

template <typename Value>
auto commonest(const std::map<Value, std::size_t>& counts) {
  return *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
}

/// The words that nine in ten of the names begin with, such as `com.example`. They tell no names apart.
std::vector<std::string> shared_opening(std::vector<const std::vector<std::string>*> names) {
  const std::size_t all = names.size();
  std::vector<std::string> opening;
  for (std::size_t at = 0; all > 1; ++at) {
    std::map<std::string_view, std::size_t> counts{{"", 0}};
    for (const auto* words : names) {
      if (at + 1 < words->size()) ++counts[(*words)[at]];
    }
    const auto [word, count] = commonest(counts);
    if (count * 10 < all * 9) break;
    opening.emplace_back(word);
    std::erase_if(names,
                  [&](const auto* words) { return at >= words->size() || (*words)[at] != opening[at]; });
  }
  return opening;
}

std::vector<std::string> telling_words(const Diagram& diagram) {
  std::vector<std::vector<std::string>> words;
  std::map<Kind, std::size_t> kinds{{Kind::queue, 0}};
  for (const Node& node : diagram.nodes) {
    words.push_back(words_in_name(node.ref.name));
    if (node.status != Status::unnamed) ++kinds[node.ref.kind];
  }
  // Queues and applications are seldom named by one scheme, so the more numerous kind decides.
  const Kind deciding = commonest(kinds).first;
  std::vector<const std::vector<std::string>*> sample;
  for (std::size_t node = 0; node < words.size(); ++node) {
    if (diagram.nodes[node].ref.kind == deciding) sample.push_back(&words[node]);
  }
  const std::vector<std::string> opening = shared_opening(std::move(sample));

  std::vector<std::string> telling;
  for (const auto& name : words) {
    const auto word = std::ranges::mismatch(name, opening).in1;
    telling.push_back(name.empty() ? "" : word == name.end() ? name.back() : *word);
  }
  return telling;
}

/// An application or an entity has no vhost of its own. It goes with the one that it works in, if it is one.
std::vector<std::string> home_vhosts(const Diagram& diagram) {
  std::vector<std::set<std::string_view>> touched(diagram.nodes.size());
  for (const Edge& edge : diagram.edges) {
    touched[edge.from].insert(diagram.nodes[edge.to].ref.vhost);
    touched[edge.to].insert(diagram.nodes[edge.from].ref.vhost);
  }
  for (const Route& route : diagram.routes) {
    for (const std::size_t node : {route.from, route.via.value_or(route.to), route.to})
      touched[node].insert(route.vhost);
  }
  std::vector<std::string> homes;
  for (std::size_t node = 0; node < touched.size(); ++node) {
    const Ref& ref = diagram.nodes[node].ref;
    touched[node].erase("");
    const bool is_guest = ref.vhost.empty() && ref.kind != Kind::broker && touched[node].size() == 1;
    homes.emplace_back(is_guest ? *touched[node].begin() : ref.vhost);
  }
  return homes;
}

}  // namespace

std::vector<std::string> group_names(const Diagram& diagram, GroupBy by) {
  if (by == GroupBy::vhost) return home_vhosts(diagram);
  if (by == GroupBy::owner) {
    std::vector<std::string> owners;
    for (const Node& node : diagram.nodes) owners.push_back(details_of(node).owner);
    return owners;
  }
  std::vector<std::string> words = telling_words(diagram);
  // A client without a name goes with the one object that it touches.
  for (const Edge& edge : diagram.edges) {
    if (diagram.view != View::flow) break;
    if (diagram.nodes[edge.to].status == Status::unnamed) words[edge.to] = words[edge.from];
    if (diagram.nodes[edge.from].status == Status::unnamed) words[edge.from] = words[edge.to];
  }
  return words;
}

}  // namespace rabbitmq_graph
