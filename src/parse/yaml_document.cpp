#include "rabbitmq_graph/parse/yaml_document.hpp"

#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/limits.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// Aliases let a small file stand for a huge one. These bound what it stands for.
constexpr std::size_t most_nodes = 2'000'000;
constexpr std::size_t most_text_bytes = 64U << 20U;

class ShapeCheck {
 public:
  explicit ShapeCheck(const YamlDocument& document) : document_(document) {}

  void visit(const YAML::Node& node, std::size_t depth) {
    if (depth > max_nesting)
      document_.fail(node, fmt::format("nested deeper than the limit of {} levels", max_nesting));
    text_bytes_ += node.IsScalar() ? node.Scalar().size() : 0;
    if (++nodes_ > most_nodes || text_bytes_ > most_text_bytes) {
      document_.fail(node, fmt::format("its aliases expand past the limit of {} values or {} MiB", most_nodes,
                                       most_text_bytes >> 20U));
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

/// At a stray comma the library finds empty documents without end, so `LoadAll` must not get that far.
class StrayCommaCheck : public YAML::EventHandler {
 public:
  static void run(const std::string& text) {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    for (StrayCommaCheck check; parser.HandleNextDocument(check);) continue;
  }

 private:
  using Mark = const YAML::Mark&;
  using Text = const std::string&;

  void OnDocumentStart(Mark mark) override {
    if (std::exchange(start_, mark.pos) == mark.pos) throw YAML::ParserException(mark, "stray punctuation");
  }
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
  void OnSequenceStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  int start_ = -1;
};

/// Text that was copied from a web page looks right, and YAML reads it as something else.
std::string likely_cause(const Document& document) {
  const std::string_view text = document.text;
  for (std::size_t at = 0; (at = text.find("\u00A0", at)) != std::string_view::npos; ++at) {
    const std::size_t before = text.substr(0, at).find_last_not_of(' ');
    if (before == std::string_view::npos ||
        std::string_view("\r\n:-").find(text[before]) != std::string_view::npos) {
      return fmt::format("; there is a no-break space at {}, where YAML needs a plain one",
                         document.place(at));
    }
  }
  return "";
}

std::vector<YAML::Node> parse(const Document& document, std::string_view hint) {
  if (document.text.size() > max_yaml_mib << 20U) {
    throw Error("{} is not JSON or XML, and is larger than the limit of {} MiB for YAML", document.name,
                max_yaml_mib);
  }
  // A lone CR ends a line in YAML, but not in the library, where a first comment would swallow the file.
  const std::string text = with_plain_newlines(document.text);
  try {
    StrayCommaCheck::run(text);
    return YAML::LoadAll(text);
  } catch (const YAML::Exception& problem) {
    const auto lines = split(text, '\n');
    const auto line = static_cast<std::size_t>(std::max(0, problem.mark.line));
    const bool tabbed = line < lines.size() && lines[line].find('\t') < lines[line].find_first_not_of(" \t");
    // After a colon the library quotes the file, which may be a secret.
    const std::string cause = problem.msg == "bad file"
                                  ? fmt::format("nested deeper than the limit of {} levels", max_nesting)
                                  : problem.msg.substr(0, problem.msg.find(": "));
    throw Error("{}:{}:{}: not valid YAML: {}{}", document.name, line + 1, problem.mark.column + 1,
                tabbed ? "indent with spaces, not tabs" : cause, hint);
  }
}

}  // namespace

YamlDocument::YamlDocument(const Document& document)
    : name_(document.name), likely_cause_(likely_cause(document)) {
  for (const auto& part : parse(document, likely_cause_)) {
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
  if (visible(value).find("\uFFFD") != std::string::npos && value.find("\uFFFD") == std::string::npos) {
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
