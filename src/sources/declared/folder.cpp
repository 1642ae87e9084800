#include "sources/declared/folder.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "rabbitmq_graph/io/limits.hpp"
#include "rabbitmq_graph/sources/snapshot.hpp"
#include "sources/declared/embedded_definitions.hpp"
#include "sources/declared/terraform.hpp"

namespace rabbitmq_graph {
namespace {

namespace fs = std::filesystem;

/// Hidden folders hold other tools' copies, such as .git and .terraform. Links to folders are not followed,
/// so there is no loop.
std::vector<std::string> paths_below(const std::string& folder) try {
  static const Pattern extension(R"((?i)\.(?:ya?ml|json|tfstate|tf|tofu)$)");
  std::vector<std::string> paths;
  std::size_t entries = 0;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (++entries > max_folder_entries)
      throw Error("{} holds more than the limit of {} files; give a folder further down", folder,
                  max_folder_entries);
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (extension.matches(name) && entry->is_regular_file()) {
      paths.push_back(entry->path());
    }
  }
  std::ranges::sort(paths);
  return paths;
} catch (const fs::filesystem_error& problem) {
  throw Error("cannot read {}: {}", problem.path1().empty() ? folder : problem.path1().string(),
              problem.code().message());
}

/// Enough of a file to judge it by. This is no read of it as an input, so the run may still write to a file
/// that it passes over.
std::string glimpse(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  std::error_code problem;
  const std::uintmax_t size = fs::file_size(path, problem);
  if (!stream || problem) throw Error("cannot read {}; it may hold declarations", path);
  std::string text(std::min<std::uintmax_t>(size, max_declarations_mib << 20U), '\0');
  stream.read(text.data(), static_cast<std::streamsize>(text.size()));
  // That leaves the ASCII of a UTF-16 file.
  std::erase(text, '\0');
  return text;
}

bool looks_like_ours(const std::string& text) {
  static const Pattern manifest(R"((?<![\w.])rabbitmq\.com/v\d|rabbitmqClusterReference["']?:)");
  static const Pattern asyncapi(
      R"((?m)(?:^(?:\xEF\xBB\xBF|\xFF\xFE|\xFE\xFF)?|["'])asyncapi["']? *: *["']?\d)");
  static const Pattern terraform(R"("type" *: *"rabbitmq_)");
  if (manifest.matches(text) || asyncapi.matches(text) || terraform.matches(text)) return true;
  return looks_like_definitions(text) && text.find(snapshot_key) == std::string::npos;
}

/// A Secret may hold definitions in base64, or what a shovel or an account refers to. If it is broken, it is
/// most likely someone else's.
bool may_be_needed(const std::string& text) {
  static const Pattern secret(R"(kind["']? *: *["']?Secret\b|binaryData)");
  return secret.matches(text);
}

/// Its patches change what the manifests say, and may be anywhere.
void refuse_patches(const std::string& path, const std::string& text) {
  static const Pattern patches(R"((?m)^(?:patches\w*|replacements) *:)");
  static const Pattern target(
      R"(group *: *["']?rabbitmq\.com|kind *: *["']?(?:Queue|Exchange|Binding|Policy|OperatorPolicy|Shovel|Federation|Vhost|SuperStream)\b|rabbitmq\.com/v\d)");
  if (fs::path(path).stem() != "kustomization" || !patches.matches(text) || !target.matches(text)) return;
  throw Error("{} patches the manifests; run: kubectl kustomize FOLDER | rabbitmq-graph --read-topology=-",
              path);
}

void add_if_sound(const std::string& path, std::vector<InputFile>& files) try {
  InputFile file = InputFile::open(path);
  if (has_manifests(file)) files.push_back(std::move(file));
} catch (const Error&) {
  return;
}

/// Sources alone tell nothing, and a plan beside a state would declare everything twice.
void check_terraform(const std::vector<InputFile>& files, const std::string& source) {
  const auto count = std::ranges::count_if(files, is_terraform);
  if (count == 0 && !source.empty()) fail_terraform_source(source);
  const auto plan = std::ranges::find_if(files, is_terraform_plan);
  if (count > 1 && plan != files.end())
    throw Error("{} is a plan, and its folder has another plan or a state; give one of them",
                plan->document().name);
}

}  // namespace

std::vector<InputFile> open_folder(const std::string& path) {
  std::vector<InputFile> files;
  std::string terraform_source;
  std::size_t bytes = 0;
  for (const std::string& each : paths_below(path)) {
    const std::string text = glimpse(each);
    refuse_patches(each, text);
    const std::size_t before = files.size();
    if (names_terraform_source(each)) {
      if (terraform_source.empty() && text.find("\"rabbitmq_") != std::string::npos) terraform_source = each;
    } else if (looks_like_ours(text)) {
      files.push_back(InputFile::open(each));
    } else if (may_be_needed(text)) {
      add_if_sound(each, files);
    }
    if (files.size() > before && (bytes += files.back().document().text.size()) > max_folder_mib << 20U)
      throw Error("the declarations in {} are larger than the limit of {} MiB", path, max_folder_mib);
  }
  check_terraform(files, terraform_source);
  return files;
}

}  // namespace rabbitmq_graph
