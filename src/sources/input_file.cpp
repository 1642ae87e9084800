#include "sources/input_file.hpp"

#include <filesystem>
#include <fstream>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/sources/snapshot.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/declared/folder.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::string_view sqlite_header{"SQLite format 3\0", 16};

/// A store may be far larger than a file that is read whole. A pipe cannot be read twice.
bool is_sqlite_file(const std::string& path) {
  std::error_code problem;
  if (!std::filesystem::is_regular_file(path, problem)) return false;
  std::string start(sqlite_header.size(), ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == sqlite_header;
}

/// Snapshots and a broker's exports may be large, and say what they are in their first lines. Parsing the
/// rest for its keys would cost a fifth of the run.
bool tell_the_kind(const KeySet& keys) {
  return keys.contains(snapshot_key) || (keys.contains("rabbit_version") && keys.contains("queues"));
}

}  // namespace

InputFile InputFile::open(const std::string& path) {
  if (std::error_code problem; path != "-" && std::filesystem::is_directory(path, problem)) {
    InputFile folder(path, Syntax::folder);
    folder.members_ = open_folder(path);
    return folder;
  }
  return is_sqlite_file(path) ? InputFile(path, Syntax::sqlite) : InputFile(read_document(path));
}

InputFile::InputFile(Document document) : document_(std::move(document)) {
  const std::string_view text = trim(document_.text);
  if (text.empty()) throw Error("{} is empty", document_.name);
  if (text.starts_with(sqlite_header))
    throw Error("{} is a tap store, which cannot be piped; give its path", document_.name);
  if (text.starts_with("//") || text.starts_with("/*"))
    throw Error("{}:1: JSON has no comments; remove it", document_.name);
  if (text.starts_with('<')) {
    syntax_ = Syntax::xml;
  } else if (text.starts_with('[')) {
    syntax_ = Syntax::json_list;
  } else if (static const Pattern yaml_or_template(R"(^\{(?:\{|\s*[a-zA-Z]+\s*:))");
             text.starts_with('{') && !yaml_or_template.matches(text.substr(0, 100))) {
    syntax_ = Syntax::json_object;
    keys_ = top_level_keys(document_, tell_the_kind);
  }
}

bool InputFile::has_key(std::string_view key) const {
  if (syntax_ != Syntax::yaml) return keys_.contains(key);
  return yaml().root().IsMap() && yaml().root()[std::string(key)].IsDefined();
}

bool InputFile::may_have_key(std::string_view key) const {
  return syntax_ == Syntax::yaml ? document_.text.find(key) != std::string::npos : has_key(key);
}

const ParsedValues& InputFile::values() const {
  if (!values_)
    values_ = syntax_ == Syntax::yaml ? parse_yaml_values(document_) : parse_json_values(document_);
  return *values_;
}

const YamlDocument& InputFile::yaml() const { return yaml_ ? *yaml_ : yaml_.emplace(document_); }

}  // namespace rabbitmq_graph
