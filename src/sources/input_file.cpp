#include "sources/input_file.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/merge.hpp"
#include "rabbitmq_graph/sources/snapshot.hpp"
#include "rabbitmq_graph/sources/tap_store.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/activemq/xml.hpp"
#include "sources/gem_snapshot.hpp"
#include "sources/notes.hpp"
#include "sources/rabbitmq/definitions.hpp"
#include "sources/wishbone/pipeline.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::string_view sqlite_header{"SQLite format 3\0", 16};

/// A store may be far larger than a file that is read whole. A pipe cannot be read twice.
bool is_tap_store(const std::string& path) {
  std::error_code problem;
  if (!std::filesystem::is_regular_file(path, problem)) return false;
  std::string start(sqlite_header.size(), ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == sqlite_header;
}

bool has_json_key(std::string_view text, std::string_view key) {
  const std::string quoted = fmt::format("\"{}\"", key);
  for (std::size_t at = 0; (at = text.find(quoted, at)) != std::string_view::npos;) {
    at += quoted.size();
    if (trim(text.substr(at, 16)).starts_with(':')) return true;
  }
  return false;
}

/// JSON is YAML too, so notes and pipelines may start with a brace.
bool is_yaml_in_braces(std::string_view text) {
  const auto mentions = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  const auto has_key = [&](std::string_view key) { return has_json_key(text, key); };
  return std::ranges::none_of(std::array{"vhosts", "queues", "exchanges", "bindings", "users", "view"},
                              has_key) &&
         std::ranges::any_of(std::array{"nodes", "flows", "applications", "routingtable"}, mentions);
}

}  // namespace

InputFile InputFile::open(const std::string& path) {
  return is_tap_store(path) ? InputFile(path, Type::tap_store) : InputFile(read_document(path));
}

InputFile::InputFile(Document document) : document_(std::move(document)) {
  const std::string_view text = trim(document_.text);
  if (text.empty()) throw Error("{} is empty", document_.name);
  if (text.starts_with(sqlite_header))
    throw Error("{} is a tap store, which cannot be piped; give its path", document_.name);
  if (text.starts_with("//") || text.starts_with("/*"))
    throw Error("{}:1: JSON has no comments; remove it", document_.name);
  if (text.starts_with('<')) {
    type_ = Type::activemq_xml;
  } else if (text.starts_with('[')) {
    type_ = Type::gem_snapshot;
  } else if (text.starts_with('{') && !is_yaml_in_braces(text)) {
    type_ = has_json_key(text, snapshot_key) ? Type::snapshot : Type::definitions;
  } else {
    const YAML::Node& root = yaml_.emplace(document_).root();
    if (!root.IsMap() && !root.IsNull()) {
      yaml_->fail(root,
                  "this is not a snapshot, a definitions export, notes, activemq.xml, a Wishbone file or a "
                  "tap store");
    }
    type_ = root.IsMap() && (root["modules"] || root["routingtable"]) ? Type::wishbone : Type::notes;
  }
}

ApplicationRules InputFile::application_rules() const {
  return type_ == Type::notes ? read_application_rules(*yaml_) : ApplicationRules{};
}

Topology InputFile::read_alone(const Context& context) const {
  if (type_ == Type::snapshot) return read_snapshot(document_);
  if (type_ == Type::gem_snapshot) return read_gem_snapshot(document_, context.rules);
  if (type_ == Type::definitions) return read_definitions(document_, context.default_vhost);
  Topology topology;
  topology.unseen = {{Aspect::vhosts},    {Aspect::objects},          {Aspect::settings},
                     {Aspect::consumers}, {Aspect::exclusive_queues}, {Aspect::permissions}};
  if (type_ != Type::activemq_xml) topology.unseen.push_back({Aspect::links});
  topology.normalise();
  add_to(topology, context);
  // A pipeline may have nothing to do with a broker.
  if (!topology.vhosts.empty()) {
    std::ranges::find(topology.unseen, Aspect::consumers, &Unseen::aspect)->reason =
        "a broker's other objects and its consumers are unknown: give this file to --with, beside a broker "
        "or a snapshot";
  }
  return topology;
}

void InputFile::add_to(Topology& topology, const Context& context) const {
  switch (type_) {
    case Type::activemq_xml: add_activemq_xml(topology, document_); break;
    case Type::tap_store: add_tap_store(topology, document_.name, context.rules); break;
    case Type::wishbone: add_wishbone(topology, *yaml_, context.broker_host); break;
    case Type::notes: add_notes(topology, *yaml_); break;
    default: merge(topology, read_alone(context));
  }
  topology.normalise();
}

}  // namespace rabbitmq_graph
