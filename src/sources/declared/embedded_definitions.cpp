#include "sources/declared/embedded_definitions.hpp"

#include <algorithm>

#include "rabbitmq_graph/parse/json_document.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/rabbitmq/definitions.hpp"

namespace rabbitmq_graph {
namespace {

/// A chart renders these texts. Accounts are commonly left to it, and tell nothing of the topology.
void require_rendered(const Document& document, const std::string& file) {
  if (!has_helm_action(document.text)) return;
  bool is_rendered = true;
  try {
    for_each_row(document, [&](std::string_view section, const Json& row) {
      if (!section.ends_with("permissions") && std::ranges::count(definitions_sections, section) > 0)
        is_rendered = is_rendered && !has_helm_action(row.dump());
    });
  } catch (const Error&) {
    is_rendered = false;
  }
  if (!is_rendered) fail_unrendered(file);
}

void forget_templated_permissions(Topology& topology) {
  const auto is_templated = [](const Permission& each) {
    return has_helm_action(each.vhost + each.account + each.configure + each.write + each.read);
  };
  if (std::erase_if(topology.permissions, is_templated) == 0) return;
  topology.unseen.push_back({Aspect::permissions});
  topology.normalise();
}

/// `files` has texts by their file names, which vary, so each is judged by its content. JSON is never base64.
void read_texts(const InputFile& file, const Json& files, const std::string& default_vhost,
                std::vector<Topology>& found) {
  if (!files.is_object()) return;
  for (const auto& [key, value] : files.get_ref<const Json::object_t&>()) {
    if (!value.is_string()) continue;
    const std::optional<std::string> decoded = from_base64(value.get_ref<const std::string&>());
    std::string text = decoded.value_or(value.get<std::string>());
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (!trim(text).starts_with('{') || !looks_like_definitions(text)) continue;
    // A block of text has the lines of the file around it. Any other text has lines of its own.
    const std::string& name = file.document().name;
    const std::size_t line = decoded ? 0 : file.values().line_of(value);
    const Document document{line == 0 ? fmt::format("{} ({})", name, key) : name,
                            std::string(line == 0 ? 0 : line - 1, '\n') + text};
    require_rendered(document, name);
    Topology topology = read_definitions(document, default_vhost);
    forget_templated_permissions(topology);
    found.push_back(std::move(topology));
  }
}

void find_chart_secrets(const Json& values, std::vector<const Json*>& found) {
  if (!values.is_object()) return;
  if (values.contains("extraSecrets")) found.push_back(&values["extraSecrets"]);
  for (const Json& inner : values) find_chart_secrets(inner, found);
}

std::vector<const Json*> chart_secrets(const InputFile& file) {
  std::vector<const Json*> found;
  for (const Json& values : rendered_values(file).documents) find_chart_secrets(values, found);
  return found;
}

}  // namespace

bool looks_like_definitions(std::string_view text) {
  static const Pattern section(
      R"("(?:exchanges|queues|bindings|policies|parameters|permissions|vhosts)\\?"\s*+:\s*+\[)");
  static const Pattern mark(
      R"("(?:vhost|rabbit(?:mq)?_version|auto_delete|destination_type|apply-to)\\?"\s*+:|"vhosts\\?"\s*+:\s*+\[(?:\s|\\n){0,99}\{)");
  return section.matches(text) && mark.matches(text);
}

void read_embedded_definitions(const Manifest& manifest, const std::string& default_vhost,
                               std::vector<Topology>& found) {
  // Of Kubernetes' own kinds only ConfigMap and Secret have such members, so a mistyped `kind` hides nothing.
  if (!manifest.group.empty()) return;
  for (const char* key : {"stringData", "data", "binaryData"})
    read_texts(*manifest.file, member(*manifest.body, key), default_vhost, found);
}

bool has_chart_secrets(const InputFile& file) {
  // A JSON file's keys are known only at the top level, and values are seldom JSON.
  return file.may_have_key("extraSecrets") && !chart_secrets(file).empty();
}

void read_chart_definitions(const InputFile& file, const std::string& default_vhost,
                            std::vector<Topology>& found) {
  for (const Json* secrets : chart_secrets(file)) {
    for (const Json& secret : *secrets) read_texts(file, secret, default_vhost, found);
  }
}

}  // namespace rabbitmq_graph
