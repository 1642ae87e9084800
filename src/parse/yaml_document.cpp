#include "rabbitmq_graph/parse/yaml_document.hpp"

#include <algorithm>
#include <set>

#include "parse/yaml_events.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/limits.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

class ShapeCheck {
 public:
  explicit ShapeCheck(const YamlDocument& document) : document_(document) {}

  void visit(const YAML::Node& node, std::size_t depth) {
    if (depth > max_nesting)
      document_.fail(node, fmt::format("nested deeper than the limit of {} levels", max_nesting));
    text_bytes_ += node.IsScalar() ? node.Scalar().size() : 0;
    if (++nodes_ > most_yaml_values || text_bytes_ > most_yaml_text_bytes) {
      document_.fail(node, fmt::format("its aliases expand past the limit of {} values or {} MiB",
                                       most_yaml_values, most_yaml_text_bytes >> 20U));
    }
    if (node.IsSequence()) {
      for (const auto& item : node) visit(item, depth + 1);
    } else if (node.IsMap()) {
      std::set<std::string> keys;
      for (const auto& entry : node) {
        if (entry.first.IsScalar() && !keys.insert(entry.first.Scalar()).second) {
          document_.fail(entry.first, fmt::format("the key \"{}\" is given twice", entry.first.Scalar()));
        }
        visit(entry.first, depth + 1);
        visit(entry.second, depth + 1);
      }
    }
  }

 private:
  const YamlDocument& document_;
  std::size_t nodes_ = 0;
  std::size_t text_bytes_ = 0;
};

std::vector<YAML::Node> parse(const Document& document) {
  if (document.text.size() > max_yaml_mib << 20U) {
    throw Error("{} is not JSON or XML, and is larger than the limit of {} MiB for YAML", document.name,
                max_yaml_mib);
  }
  // A lone CR ends a line in YAML, but not in the library, where a first comment would swallow the file.
  const std::string text = with_plain_newlines(document.text);
  // This finds every syntax error, one of which `LoadAll` would never get past.
  YamlEvents().parse(document, text);
  return YAML::LoadAll(text);
}

}  // namespace

YamlDocument::YamlDocument(const Document& document)
    : name_(document.name), likely_cause_(likely_yaml_cause(document)) {
  for (const auto& part : parse(document)) {
    if (part.IsNull()) continue;
    if (!root_.IsNull()) fail(part, "a second YAML document starts here; keep one to a file");
    root_.reset(part);
  }
  ShapeCheck(*this).visit(root_, 0);
}

std::string YamlDocument::place(const YAML::Node& node) const {
  return fmt::format("{}:{}", name_, node.IsDefined() ? std::max(0, node.Mark().line) + 1 : 1);
}

void YamlDocument::fail(const YAML::Node& node, std::string_view message) const {
  throw Error("{}: {}{}", place(node), message, likely_cause_);
}

void YamlDocument::allow_keys(const YAML::Node& mapping, const std::vector<std::string>& keys) const {
  if (!mapping.IsDefined() || !mapping.IsMap())
    fail(mapping, "expected a mapping with the keys " + join(keys, ", "));
  for (const auto& entry : mapping) {
    const std::string key = text(entry.first, "a key");
    if (std::ranges::count(keys, key) > 0) continue;
    const std::string suggestion = did_you_mean(key, keys);
    fail(entry.first, fmt::format("unknown key \"{}\"{}", key,
                                  suggestion.empty() ? "; use " + join(keys, ", ") : suggestion));
  }
}

std::string YamlDocument::text(const YAML::Node& node, std::string_view what) const {
  if (!node.IsDefined() || !node.IsScalar())
    fail(node, fmt::format("{} must be text; put it in quotes", what));
  // YAML reads an unquoted `!sign` as a tag on empty text.
  if (node.Tag().size() > 1 && node.Tag().starts_with('!')) {
    fail(node, fmt::format("{} starts with \"!\"; put it in quotes", what));
  }
  const std::string& value = node.Scalar();
  if (!is_utf8(value)) {
    fail(node, fmt::format("{} is not UTF-8; save the file as UTF-8", what));
  }
  return value;
}

Pattern YamlDocument::pattern(const YAML::Node& node, std::string_view what) const {
  std::string source = text(node, what);
  try {
    return Pattern(std::move(source));
  } catch (const Error& error) {
    fail(node, error.what());
  }
}

std::string YamlDocument::optional_text(const YAML::Node& mapping, const std::string& key) const {
  if (!mapping.IsDefined() || mapping.IsNull()) return "";
  if (!mapping.IsMap()) fail(mapping, fmt::format("expected a mapping, with \"{}\"", key));
  const YAML::Node value = mapping[key];
  return !value.IsDefined() || value.IsNull() ? "" : text(value, '"' + key + '"');
}

std::string YamlDocument::required_text(const YAML::Node& mapping, const std::string& key) const {
  std::string value = optional_text(mapping, key);
  if (value.empty()) fail(mapping, fmt::format("\"{}\" is missing", key));
  return value;
}

std::vector<YAML::Node> YamlDocument::list(const YAML::Node& mapping, const std::string& key) const {
  if (!mapping.IsDefined() || !mapping.IsMap()) return {};
  const YAML::Node value = mapping[key];
  if (!value.IsDefined() || value.IsNull()) return {};
  if (value.IsScalar()) return {value};
  if (!value.IsSequence())
    fail(value, fmt::format("\"{}\" must be a list, with \"- \" before each item", key));
  return {value.begin(), value.end()};
}

}  // namespace rabbitmq_graph
