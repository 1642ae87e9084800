#include "sources/declared/references.hpp"

#include <algorithm>
#include <charconv>

#include "rabbitmq_graph/io/limits.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {
namespace {

DocumentPart root_of(const InputFile& file) {
  const std::vector<Json>& documents = file.values().documents;
  if (documents.size() != 1)
    throw Error("{} holds {} documents, and an AsyncAPI document needs a file of its own",
                file.document().name, documents.size());
  return {&documents.front(), &file};
}

/// One step of a JSON pointer.
const Json& pointed_at(const Json& value, std::string_view token) {
  const std::string key = replace_all(replace_all(percent_decode(token), "~1", "/"), "~0", "~");
  std::size_t index = value.size();
  std::from_chars(key.data(), key.data() + key.size(), index);
  return value.is_array() && index < value.size() ? value[index] : member(value, key);
}

}  // namespace

DocumentPart References::root() const { return root_of(document_); }

DocumentPart References::at(const DocumentPart& object, std::string_view key) {
  std::size_t steps = 0;
  return follow({&member(*object, key), object.file}, steps);
}

std::vector<DocumentPart> References::items(const DocumentPart& collection) {
  std::vector<DocumentPart> parts;
  for (const Json& item : *collection) {
    std::size_t steps = 0;
    parts.push_back(follow({&item, collection.file}, steps));
  }
  return parts;
}

DocumentPart References::follow(DocumentPart part, std::size_t& steps) {
  while (member(*part, "$ref").is_string()) {
    if (++steps > max_nesting)
      throw Error("a $ref leads in a circle, or past the limit of {} steps", max_nesting);
    const std::string reference = text_of(*part, "$ref");
    const std::size_t hash = std::min(reference.find('#'), reference.size());
    part = root_of(hash == 0 ? *part.file : file_at(*part.file, reference.substr(0, hash)));
    const auto tokens = split(std::string_view(reference).substr(hash), '/');
    for (std::size_t i = 1; i < tokens.size(); ++i) {
      // The way may lead through another reference.
      if (i > 1) part = follow(part, steps);
      part.value = &pointed_at(*part, tokens[i]);
    }
    if (part->is_null()) throw Error("a $ref leads to nothing");
  }
  return part;
}

// A document may come from anyone's pull request, so it gets to read only what lies beside it.
const InputFile& References::file_at(const InputFile& referrer, const std::string& path) {
  namespace fs = std::filesystem;
  static const Pattern url(R"(^(?:[a-zA-Z][\w+.-]*:|//))");
  if (url.matches(path))
    throw Error("a $ref names a URL, which is never fetched; save that file beside the document");
  std::error_code problem;
  if (document_.document().name == "stdin" || !fs::is_regular_file(document_.document().name, problem))
    throw Error("a $ref names a file, and a piped document has no folder; give the document's path");
  const fs::path written =
      (fs::path(referrer.document().name).parent_path() / percent_decode(path)).lexically_normal();
  const fs::path folder =
      fs::weakly_canonical(fs::absolute(document_.document().name).parent_path(), problem);
  const fs::path target = fs::weakly_canonical(fs::absolute(written, problem), problem);
  if (std::ranges::mismatch(folder, target).in1 != folder.end())
    throw Error("a $ref leads out of the document's folder; move that file into it, or below");
  if (!fs::is_regular_file(target, problem)) throw Error("a $ref names a file that is not there");
  const auto known = opened_.find(target);
  return known != opened_.end() ? known->second
                                : opened_.emplace(target, InputFile::open(written)).first->second;
}

}  // namespace rabbitmq_graph
