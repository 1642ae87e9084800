#include "sources/file_kinds.hpp"

#include <algorithm>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/parse/json_document.hpp"
#include "rabbitmq_graph/sources/snapshot.hpp"
#include "rabbitmq_graph/sources/tap_store.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/activemq/xml.hpp"
#include "sources/declared/asyncapi.hpp"
#include "sources/declared/declared.hpp"
#include "sources/declared/embedded_definitions.hpp"
#include "sources/declared/terraform.hpp"
#include "sources/gem_snapshot.hpp"
#include "sources/notes.hpp"
#include "sources/rabbitmq/definitions.hpp"
#include "sources/wishbone/pipeline.hpp"

namespace rabbitmq_graph {
namespace {

using Syntax = InputFile::Syntax;
using File = const InputFile&;
using Context = const ReadContext&;
using Read = std::optional<Topology>;

bool has_any_key(File file, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(keys, [&](std::string_view key) { return file.has_key(key); });
}

/// Any other YAML mapping is taken for notes too, so that a mistyped key gets a suggestion.
bool is_notes(File file) {
  if (file.syntax() == Syntax::yaml) return file.yaml().root().IsMap() || file.yaml().root().IsNull();
  return has_any_key(file, {"nodes", "flows", "applications"}) && !has_any_key(file, {"view", "name"});
}

/// Whichever of these a file looks like, it may turn out to be an AsyncAPI document, or to have one in it.
constexpr FileKind declarations(std::string_view name, bool (*recognises)(File)) {
  return {name, recognises, read_declared, add_declared_applications};
}

constexpr FileKind file_kinds[] = {
    {.name = "a snapshot",
     .recognises =
         [](File file) { return file.syntax() == Syntax::json_object && file.has_key(snapshot_key); },
     .read = [](File file, Context) -> Read { return read_snapshot(file.document()); }},
    {.name = "the gem's snapshot",
     .recognises = [](File file) { return file.syntax() == Syntax::json_list; },
     .read = [](File file, Context context) -> Read {
       return read_gem_snapshot(file.document(), context.rules);
     }},
    {.name = "a definitions file",
     .recognises = is_definitions,
     .read = [](File file, Context context) -> Read {
       return read_definitions(file.document(), context.default_vhost);
     }},
    declarations("Terraform's state or plan", is_terraform),
    declarations("Kubernetes manifests", has_manifests),
    declarations("a chart's values", has_chart_secrets),
    declarations("a folder", [](File file) { return file.syntax() == Syntax::folder; }),
    {.name = "an AsyncAPI document", .recognises = is_asyncapi, .add = add_declared_applications},
    {.name = "activemq.xml",
     .recognises = [](File file) { return file.syntax() == Syntax::xml; },
     .add = [](Topology& topology, File file, Context) { add_activemq_xml(topology, file.document()); }},
    {.name = "a tap store",
     .recognises = [](File file) { return file.syntax() == Syntax::sqlite; },
     .add = [](Topology& topology, File file,
               Context context) { add_tap_store(topology, file.document().name, context.rules); }},
    {.name = "a Wishbone file",
     .recognises =
         [](File file) {
           return has_any_key(file, {"modules", "routingtable"});
         },
     .add = [](Topology& topology, File file,
               Context context) { add_wishbone(topology, file.yaml(), context.broker_host); }},
    {.name = "notes",
     .recognises = is_notes,
     .add = [](Topology& topology, File file, Context) { add_notes(topology, file.yaml()); },
     .rules = [](File file) { return read_application_rules(file.yaml()); }},
};

[[noreturn]] void fail_unknown_kind(File file) {
  const std::string& name = file.document().name;
  // Broken JSON may have hidden the keys that tell, and its own error says more.
  if (file.syntax() == Syntax::json_object) for_each_row(file.document(), [](std::string_view, Json&) {});
  if (file.has_key("view"))
    throw Error("{} is the output of --format=json, which cannot be read back; use --save-topology", name);
  if (has_any_key(file, {"management_version", "page_count", "vhost", "reason"})) {
    throw Error(
        "{} is a saved reply of the management API, and holds no topology; save /api/definitions, or give "
        "the "
        "broker as --url",
        name);
  }
  std::vector<std::string> names;
  for (const FileKind& kind : file_kinds) names.emplace_back(kind.name);
  throw Error("{} has nothing of a topology: it is not {}", name, join(names, ", nor "));
}

}  // namespace

bool is_definitions(File file) {
  // A reply about one queue or one vhost may have a list of the same name, and has a name of its own.
  return file.syntax() == Syntax::json_object && !file.has_key("name") &&
         std::ranges::any_of(definitions_sections, [&](std::string_view key) { return file.has_key(key); });
}

const FileKind& kind_of(const InputFile& file) {
  if (trim(file.document().text).starts_with("{{")) fail_unrendered(file.document().name);
  for (const FileKind& kind : file_kinds) {
    if (kind.recognises(file)) return kind;
  }
  fail_unknown_kind(file);
}

}  // namespace rabbitmq_graph
