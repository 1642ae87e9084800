#include "sources/declared/kubernetes.hpp"

#include <algorithm>

namespace rabbitmq_graph {
namespace {

/// Other tools' objects are not ours to judge, so a member of the wrong type is only absent.
std::string lenient_text(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

void add_manifest(const InputFile& file, const FilePlace& around, const Json& body,
                  std::vector<Manifest>& manifests) {
  const std::string version = lenient_text(body, "apiVersion");
  const std::size_t line = file.values().line_of(body);
  const FilePlace place = line == 0 ? around : around.at(line);
  if (member(body, "items").is_array()) {
    for (const Json& item : body["items"]) add_manifest(file, place, item, manifests);
  } else if (!version.empty()) {
    const Json& metadata = member(body, "metadata");
    const std::size_t slash = version.find('/');
    manifests.push_back({slash == std::string::npos ? "" : version.substr(0, slash),
                         lenient_text(body, "kind"), lenient_text(metadata, "namespace"),
                         lenient_text(metadata, "name"), &body, &file, place});
  } else if (member(body, "spec").contains("rabbitmqClusterReference")) {
    throw Error("{}: \"apiVersion\" is missing", place.text());
  }
}

}  // namespace

bool has_manifests(const InputFile& file) {
  return file.may_have_key("apiVersion") &&
         std::ranges::any_of(rendered_values(file).documents,
                             [](const Json& body) { return body.contains("apiVersion"); });
}

std::vector<Manifest> manifests_in(const InputFiles& files) {
  std::vector<Manifest> manifests;
  for (const InputFile* file : files) {
    const FilePlace place = FilePlace::in(file->document().name);
    for (const Json& body : file->values().documents) add_manifest(*file, place, body, manifests);
  }
  return manifests;
}

ManifestIndex::ManifestIndex(const std::vector<Manifest>& manifests) {
  for (const Manifest& manifest : manifests)
    manifests_[{manifest.kind, manifest.name}][manifest.name_space] = &manifest;
}

const Manifest* ManifestIndex::find(const Manifest& referrer, const std::string& kind,
                                    const std::string& name) const {
  const auto named = manifests_.find({kind, name});
  if (named == manifests_.end()) return nullptr;
  const auto& by_namespace = named->second;
  for (const std::string& name_space : {referrer.name_space, std::string()}) {
    if (const auto found = by_namespace.find(name_space); found != by_namespace.end()) return found->second;
  }
  return referrer.name_space.empty() && by_namespace.size() == 1 ? by_namespace.begin()->second : nullptr;
}

std::optional<std::string> ManifestIndex::secret(const Manifest& referrer, const std::string& name,
                                                 std::string_view key) const {
  const Manifest* found = find(referrer, "Secret", name);
  if (found == nullptr) return std::nullopt;
  if (const Json& plain = member(member(*found->body, "stringData"), key); plain.is_string())
    return plain.get<std::string>();
  const Json& encoded = member(member(*found->body, "data"), key);
  return encoded.is_string() ? from_base64(encoded.get_ref<const std::string&>()) : std::nullopt;
}

std::optional<std::string> from_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  unsigned bits = 0;
  unsigned count = 0;
  for (const char c : text) {
    if (c == '=' || c == '\n' || c == '\r' || c == ' ') continue;
    const std::size_t digit = digits.find(c);
    if (digit == std::string_view::npos) return std::nullopt;
    bits = (bits & 0xFFU) << 6U | static_cast<unsigned>(digit);
    if ((count += 6) >= 8) bytes += static_cast<char>(bits >> (count -= 8) & 0xFFU);
  }
  return bytes;
}

}  // namespace rabbitmq_graph
