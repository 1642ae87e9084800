#include "sources/notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "rabbitmq_graph/model/guessed_names.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

const std::vector<std::string> declarable_kinds{"system", "api",   "application", "exchange",
                                                "queue",  "topic", "broker",      "module"};

ConnectionKind kind_of_flow(const Ref& from, const Ref& to) {
  if (from.kind == Kind::application && lives_in_vhost(to.kind)) return ConnectionKind::publishes;
  if ((from.kind == Kind::queue || from.kind == Kind::topic) && to.kind == Kind::application)
    return ConnectionKind::consumes;
  return ConnectionKind::flow;
}

class NotesReader {
 public:
  NotesReader(Topology& topology, const YamlDocument& notes) : topology_(topology), notes_(notes) {
    for (const auto& item : topology.exchanges)
      known_[item.name].insert({Kind::exchange, item.vhost, item.name});
    for (const auto& item : topology.queues) known_[item.name].insert({Kind::queue, item.vhost, item.name});
    for (const auto& item : topology.topics) known_[item.name].insert({Kind::topic, item.vhost, item.name});
    for (const auto& item : topology.components) known_[item.ref.name].insert(item.ref);
  }

  void read() {
    std::vector<Component> declared;
    for (const auto& entry : notes_.list(notes_.root(), "nodes")) declared.push_back(read_node(entry));
    for (const auto& entry : notes_.list(notes_.root(), "applications")) {
      const Ref ref{Kind::application, "", notes_.required_text(entry, "name")};
      const std::string owner(trim(notes_.optional_text(entry, "owner")));
      if (owner.empty()) continue;
      declared.push_back({.ref = ref, .owner = owner});
      known_[ref.name].insert(ref);
    }
    forget_undeclared_namesakes();
    // They go first, so that fresh notes replace the ones that a snapshot kept.
    topology_.components.insert(topology_.components.begin(), declared.begin(), declared.end());
    for (const auto& entry : notes_.list(notes_.root(), "flows")) read_flow(entry);
  }

 private:
  /// Declaring an object with its vhost settles which of its namesakes is meant.
  void forget_undeclared_namesakes() {
    for (auto& named : known_) {
      std::set<Kind> settled;
      for (const Ref& ref : named.second) {
        if (declared_.contains(ref)) settled.insert(ref.kind);
      }
      std::erase_if(named.second,
                    [&](const Ref& ref) { return settled.contains(ref.kind) && !declared_.contains(ref); });
    }
  }

  Component read_node(const YAML::Node& entry) {
    notes_.allow_keys(entry, {"name", "kind", "vhost", "label", "description", "format", "owner"});
    const std::string kind = lower_case(notes_.required_text(entry, "kind"));
    if (std::ranges::count(declarable_kinds, kind) == 0) {
      const std::string suggestion = did_you_mean(kind, declarable_kinds);
      notes_.fail(entry["kind"],
                  fmt::format("unknown kind \"{}\"{}", kind,
                              suggestion.empty() ? "; use " + join(declarable_kinds, ", ") : suggestion));
    }
    Ref ref{*parse_enum<Kind>(kind), "", notes_.required_text(entry, "name")};
    if (lives_in_vhost(ref.kind)) ref.vhost = vhost_of(entry, ref);
    if (!declared_.insert(ref).second)
      notes_.fail(entry, fmt::format("{} \"{}\" is declared twice", kind, ref.name));
    known_[ref.name].insert(ref);
    const auto text = [&](const char* key) { return std::string(trim(notes_.optional_text(entry, key))); };
    return {ref, text("label"), "", text("description"), text("format"), {}, text("owner")};
  }

  /// The one given, else the one that has the object, else the only one.
  std::string vhost_of(const YAML::Node& entry, const Ref& ref) {
    if (std::string given = notes_.optional_text(entry, "vhost"); !given.empty()) return given;
    std::vector<std::string> vhosts;
    for (const auto& known : known_[ref.name]) {
      if (known.kind == ref.kind) vhosts.push_back(known.vhost);
    }
    if (vhosts.size() > 1) {
      notes_.fail(entry, fmt::format("{} \"{}\" is in the vhosts {}; add \"vhost\"", name_of(ref.kind),
                                     ref.name, join(vhosts, ", ")));
    }
    if (vhosts.size() == 1) return vhosts.front();
    return topology_.vhosts.size() == 1 ? topology_.vhosts.front() : "/";
  }

  void read_flow(const YAML::Node& entry) {
    if (entry.IsMap()) {
      const auto first_key =
          entry.size() == 1 && entry.begin()->first.IsScalar() ? entry.begin()->first.Scalar() : "";
      if (first_key.find("->") != std::string::npos)
        notes_.fail(entry, "a flow with \": \" in it must be in quotes");
      notes_.allow_keys(entry, {"from", "to", "label"});
      return add_flow(entry, notes_.required_text(entry, "from"), notes_.required_text(entry, "to"),
                      notes_.optional_text(entry, "label"));
    }
    const std::string chain =
        replace_all(replace_all(trim(notes_.text(entry, "a flow")), "\u2192", "->"), "->", "\n");
    const auto names = split(chain, '\n');
    if (names.size() < 2 ||
        std::ranges::any_of(names, [](std::string_view name) { return trim(name).empty(); })) {
      notes_.fail(entry, "a flow is \"A -> B -> C\", or has \"from\" and \"to\"");
    }
    for (std::size_t i = 1; i < names.size(); ++i) add_flow(entry, trim(names[i - 1]), trim(names[i]), "");
  }

  void add_flow(const YAML::Node& entry, std::string_view from_name, std::string_view to_name,
                std::string label) {
    Ref from = resolve(entry, std::string(from_name));
    Ref to = resolve(entry, std::string(to_name));
    // The broker shows its own bindings, and the notes must not keep one alive that it has lost.
    if (from.kind == Kind::exchange && lives_in_vhost(to.kind) &&
        topology_.knows(Aspect::objects, from.vhost)) {
      if (!is_bound(from, to)) {
        notes_.fail(entry, fmt::format("exchange \"{}\" has no binding to {} \"{}\"", from.name,
                                       name_of(to.kind), to.name));
      }
      return;
    }
    const ConnectionKind kind = kind_of_flow(from, to);
    topology_.links.push_back({kind, std::move(from), std::move(to), std::move(label)});
  }

  bool is_bound(const Ref& exchange, const Ref& to) const {
    const Binding first{exchange.vhost, exchange.name, to.kind, to.name};
    const auto found = std::ranges::lower_bound(topology_.bindings, first);
    const Queue* queue = to.kind == Kind::queue ? topology_.find_queue(to.vhost, to.name) : nullptr;
    return (queue != nullptr && queue->down) ||
           (found != topology_.bindings.end() && found->vhost == to.vhost && found->source == exchange.name &&
            found->destination_kind == to.kind && found->destination == to.name);
  }

  std::vector<Ref> candidates(const std::string& text) const {
    const auto colon = text.find(':');
    const auto kind = colon == std::string::npos ? std::nullopt : parse_enum<Kind>(text.substr(0, colon));
    const auto named = known_.find(kind ? text.substr(colon + 1) : text);
    std::vector<Ref> found;
    if (named == known_.end()) return found;
    std::ranges::copy_if(named->second, std::back_inserter(found),
                         [&](const Ref& ref) { return !kind || ref.kind == *kind; });
    return found;
  }

  Ref resolve(const YAML::Node& entry, const std::string& text) const {
    const std::vector<Ref> found = candidates(text);
    if (found.size() == 1) return found.front();
    if (found.empty()) {
      std::vector<std::string> names;
      for (const auto& known : known_) {
        if (!known.second.empty()) names.push_back(known.first);
      }
      const std::string suggestion = did_you_mean(text, names);
      notes_.fail(entry, fmt::format("\"{}\" is no exchange or queue, and is not under \"nodes\"{}", text,
                                     suggestion.empty() ? "; declare it there" : suggestion));
    }
    const Ref& first = found.front();
    const Ref& last = found.back();
    notes_.fail(
        entry,
        first.kind == last.kind
            ? fmt::format("\"{}\" is in the vhosts {} and {}; declare it under \"nodes\" with one \"vhost\"",
                          text, first.vhost, last.vhost)
            : fmt::format("\"{0}\" is ambiguous; write {1}:{0} or {2}:{0}", text, name_of(first.kind),
                          name_of(last.kind)));
  }

  Topology& topology_;
  const YamlDocument& notes_;
  std::map<std::string, std::set<Ref>> known_;
  std::set<Ref> declared_;
};

void check_sections(const YamlDocument& notes) {
  if (!notes.root().IsNull()) notes.allow_keys(notes.root(), {"nodes", "flows", "applications"});
}

ApplicationRule read_rule(const YamlDocument& notes, const YAML::Node& entry) {
  std::vector<std::string> keys;
  for (const ClientTrait& trait : client_traits()) keys.emplace_back(trait.key);
  const YAML::Node match = entry["match"];
  if (!match || match.size() == 0)
    notes.fail(entry, "\"match\" needs a pattern for one of " + join(keys, ", "));
  notes.allow_keys(match, keys);
  ApplicationRule rule{notes.required_text(entry, "name")};
  for (const ClientTrait& trait : client_traits()) {
    if (const YAML::Node pattern = match[std::string(trait.key)])
      rule.patterns.emplace_back(&trait, notes.pattern(pattern, trait.key));
  }
  return rule;
}

/// The reader that the notes give each queue whose consumer is only guessed. Rules are tried here too, since
/// a snapshot still knows the queue, the vhost and the account.
std::map<Ref, std::string> declared_readers(const Topology& topology, const ApplicationRules& rules) {
  std::set<std::pair<Ref, std::string>> known;
  std::map<Ref, std::string> readers;
  for (const Consumer& consumer : topology.consumers) {
    const Ref& queue = consumer.source;
    const Client client{.account = consumer.account, .vhost = queue.vhost, .queue = queue.name};
    const auto rule = std::ranges::find_if(rules, [&](const auto& each) { return each.applies_to(client); });
    if (!is_guess(consumer.application)) {
      known.emplace(queue, consumer.application.name);
    } else if (rule != rules.end()) {
      readers.emplace(queue, rule->name);
    }
  }
  for (const Link& link : topology.links) {
    // A reader that the broker shows under its own name is not the nameless one beside it.
    if (link.kind == ConnectionKind::consumes && !known.contains({link.from, link.to.name}))
      readers.emplace(link.from, link.to.name);
  }
  return readers;
}

}  // namespace

ApplicationRules read_application_rules(const YamlDocument& notes) {
  check_sections(notes);
  ApplicationRules rules;
  for (const auto& entry : notes.list(notes.root(), "applications")) {
    notes.allow_keys(entry, {"name", "match", "owner"});
    if (entry["match"] || !entry["owner"]) rules.push_back(read_rule(notes, entry));
  }
  return rules;
}

void add_notes(Topology& topology, const YamlDocument& notes) {
  check_sections(notes);
  NotesReader(topology, notes).read();
  replace_guessed_readers(topology, declared_readers(topology, read_application_rules(notes)));
}

}  // namespace rabbitmq_graph
