#include "rabbitmq_graph/model/topology.hpp"

#include <algorithm>
#include <set>

#include "rabbitmq_graph/model/redeclarations.hpp"

namespace rabbitmq_graph {
namespace {

using VhostAndName = std::pair<std::string_view, std::string_view>;

constexpr auto vhost_and_name = [](const auto& object) { return VhostAndName{object.vhost, object.name}; };
constexpr auto itself = [](const auto& item) -> const auto& { return item; };

constexpr auto drop_silently = [](const auto& /*kept*/, const auto& /*dropped*/) {};

/// Of items with equal keys the first stays.
template <typename Item, typename Key, typename OnDrop = decltype(drop_silently)>
void sort_unique(std::vector<Item>& items, Key key, OnDrop on_drop = {}) {
  const auto out_of_order = [&](const Item& a, const Item& b) { return key(a) >= key(b); };
  if (std::adjacent_find(items.begin(), items.end(), out_of_order) == items.end()) return;
  std::stable_sort(items.begin(), items.end(), [&](const Item& a, const Item& b) { return key(a) < key(b); });
  for (std::size_t kept = 0, i = 1; i < items.size(); ++i) {
    if (key(items[kept]) < key(items[i])) kept = i;
    if (kept != i) on_drop(items[kept], items[i]);
  }
  items.erase(std::unique(items.begin(), items.end(), out_of_order), items.end());
}

template <typename Item, typename Wanted, typename Key>
const Item* find_sorted(const std::vector<Item>& items, const Wanted& wanted, Key key) {
  const auto found =
      std::partition_point(items.begin(), items.end(), [&](const Item& item) { return key(item) < wanted; });
  return found != items.end() && key(*found) == wanted ? &*found : nullptr;
}

constexpr auto component_ref = [](const Component& component) -> const Ref& { return component.ref; };

/// Two files may each tell part of one node.
void merge_components(std::vector<Component>& components) {
  std::map<Ref, Component> merged;
  for (const auto& component : components) {
    Component& kept = merged.try_emplace(component.ref, component).first->second;
    for (const auto text : {&Component::label, &Component::type, &Component::description, &Component::format,
                            &Component::owner}) {
      if ((kept.*text).empty()) kept.*text = component.*text;
    }
    if (kept.captions.empty()) kept.captions = component.captions;
  }
  components.clear();
  for (auto& entry : merged) components.push_back(std::move(entry.second));
}

}  // namespace

void Topology::normalise() {
  const auto drop_void_names = [](auto& clients) {
    for (auto& client : clients) {
      if (client.application.named_by == Naming::none) client.application = {};
    }
  };
  drop_void_names(consumers);
  drop_void_names(publishers);
  const auto note = [this](auto... kind) {
    return [this, kind...](const auto& kept, const auto& dropped) {
      note_redeclaration(*this, kept, dropped, kind...);
    };
  };
  sort_unique(exchanges, vhost_and_name, note());
  sort_unique(queues, vhost_and_name, note());
  sort_unique(topics, vhost_and_name);
  sort_unique(policies, vhost_and_name, note("policy"));
  sort_unique(operator_policies, vhost_and_name, note("operator policy"));
  sort_unique(bindings, itself);
  sort_unique(consumers, itself);
  sort_unique(publishers, itself);
  sort_unique(links, itself);
  sort_unique(permissions, itself);
  sort_unique(topic_permissions, itself);
  sort_unique(unseen, itself);
  sort_unique(down_nodes, itself);
  merge_components(components);

  const auto list_vhosts = [&](const auto& objects) {
    for (const auto& object : objects) {
      if (vhosts.empty() || vhosts.back() != object.vhost) vhosts.push_back(object.vhost);
    }
  };
  list_vhosts(exchanges);
  list_vhosts(queues);
  list_vhosts(topics);
  list_vhosts(bindings);
  list_vhosts(policies);
  list_vhosts(operator_policies);
  sort_unique(vhosts, itself);
}

const Exchange* Topology::find_exchange(std::string_view vhost, std::string_view name) const {
  return find_sorted(exchanges, VhostAndName{vhost, name}, vhost_and_name);
}

const Queue* Topology::find_queue(std::string_view vhost, std::string_view name) const {
  return find_sorted(queues, VhostAndName{vhost, name}, vhost_and_name);
}

const Topic* Topology::find_topic(std::string_view vhost, std::string_view name) const {
  return find_sorted(topics, VhostAndName{vhost, name}, vhost_and_name);
}

const Policy* Topology::find_policy(std::string_view vhost, std::string_view name) const {
  return name.empty() ? nullptr : find_sorted(policies, VhostAndName{vhost, name}, vhost_and_name);
}

const Policy* Topology::find_operator_policy(std::string_view vhost, std::string_view name) const {
  return name.empty() ? nullptr : find_sorted(operator_policies, VhostAndName{vhost, name}, vhost_and_name);
}

const Component* Topology::find_component(const Ref& ref) const {
  return find_sorted(components, ref, component_ref);
}

bool Topology::has(const Ref& ref) const {
  switch (ref.kind) {
    case Kind::exchange: return find_exchange(ref.vhost, ref.name) != nullptr;
    case Kind::queue: return find_queue(ref.vhost, ref.name) != nullptr;
    case Kind::topic: return find_topic(ref.vhost, ref.name) != nullptr;
    default: return false;
  }
}

bool Topology::knows(Aspect aspect, std::string_view vhost) const {
  const auto lacks = [&](Aspect wanted, std::string_view where) {
    const auto key = [](const Unseen& gap) {
      return std::pair<Aspect, std::string_view>{gap.aspect, gap.vhost};
    };
    return find_sorted(unseen, std::pair{wanted, where}, key) != nullptr;
  };
  if (std::binary_search(vhosts.begin(), vhosts.end(), vhost)) {
    if (aspect == Aspect::vhosts) return true;
  } else if (lacks(Aspect::vhosts, "") || lacks(Aspect::vhosts, vhost)) {
    return false;
  }
  return !lacks(aspect, "") && !lacks(aspect, vhost);
}

bool is_unknown(const UnknownSettings& unknown, std::string_view setting) {
  const bool is_argument = setting != "type" && setting != "durable" && setting != "auto-delete";
  return std::ranges::any_of(unknown, [&](const std::string& each) {
    return each == setting || (is_argument && each == "arguments");
  });
}

bool is_builtin_exchange(std::string_view name) { return name.empty() || name.starts_with("amq."); }

}  // namespace rabbitmq_graph
