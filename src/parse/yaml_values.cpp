#include <charconv>
#include <cmath>
#include <cstdlib>
#include <map>
#include <optional>

#include "parse/yaml_events.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/limits.hpp"
#include "rabbitmq_graph/parse/parsed_values.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// Helm writes a large whole number as `8.64e+07`, and Kubernetes makes it whole again.
std::optional<Json> yaml_number(const std::string& text) {
  static const Pattern whole(R"(^[-+]?(?:0x[\da-fA-F_]++|0[0-7_]*+|[1-9][\d_]*+)\z)");
  static const Pattern fraction(R"(^[-+]?(?:\d[\d_]*+(?:\.\d*+)?|\.\d++)(?:[eE][-+]?\d{1,2})?\z)");
  constexpr std::size_t longest = 30;
  if (text.size() > longest || text.find_first_of("0123456789+-.") != 0) return std::nullopt;
  const std::string digits = replace_all(replace_all(text, "_", ""), "+", "");
  if (whole.matches(text)) return Json(std::strtoll(digits.c_str(), nullptr, 0));
  if (!fraction.matches(text)) return std::nullopt;
  double number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  constexpr double exact_up_to = 9e15;
  const bool is_whole = std::abs(number) < exact_up_to && number == std::floor(number);
  return is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

Json plain_scalar(const std::string& text) {
  if (text.size() <= std::string_view("false").size()) {
    const std::string word = lower_case(text);
    if (word == "true" || word == "yes" || word == "on") return true;
    if (word == "false" || word == "no" || word == "off") return false;
  }
  return yaml_number(text).value_or(Json(text));
}

class YamlValueBuilder : public YamlEvents {
 public:
  explicit YamlValueBuilder(const Document& document)
      : document_(document), text_(with_plain_newlines(document.text)) {}

  ParsedValues build() && {
    parse(document_, text_);
    return std::move(values_);
  }

 private:
  /// What a value costs each time that an alias repeats it.
  struct Weight {
    std::size_t values = 0;
    std::size_t bytes = 0;
    std::size_t depth = 0;
  };

  struct Collection {
    Json value;
    YAML::anchor_t anchor;
    Weight weight{1, 0, 1};
    std::optional<std::string> key;  ///< The one that awaits its value.
  };

  [[noreturn]] void fail(Mark mark, std::string_view message) const {
    throw Error("{}:{}: {}{}", document_.name, mark.line + 1, message, likely_yaml_cause(document_));
  }

  bool awaits_key() const { return !open_.empty() && open_.back().value.is_object() && !open_.back().key; }

  void spend(Mark mark, const Weight& weight) {
    last_ = mark;
    if (open_.size() + weight.depth > max_nesting)
      fail(mark, fmt::format("nested deeper than the limit of {} levels", max_nesting));
    if ((total_.values += weight.values) > most_yaml_values ||
        (total_.bytes += weight.bytes) > most_yaml_text_bytes) {
      fail(mark, fmt::format("its values and aliases expand past the limit of {} values or {} MiB",
                             most_yaml_values, most_yaml_text_bytes >> 20U));
    }
  }

  void take_key(const Json& key) {
    if (key.is_structured()) fail(last_, "not valid YAML: a key must be text");
    const std::string& name = open_.back().key.emplace(key.is_string() ? key.get<std::string>() : key.dump());
    // Further down, charts repeat keys all the time, and Kubernetes takes the last.
    if (open_.size() == 1 && open_.back().value.contains(name))
      fail(last_, "a key is given twice; is a line with --- missing between two documents?");
  }

  /// `<<` brings in the keys of one mapping or of several, and replaces none.
  static void merge_keys(Json& mapping, const Json& from) {
    if (from.is_object()) return mapping.get_ref<Json::object_t&>().merge(from.get<Json::object_t>());
    if (!from.is_array()) return;
    for (const Json& each : from) merge_keys(mapping, each);
  }

  void add(Json value, const Weight& weight, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      spend(last_, weight);
      anchors_[anchor] = {value, weight};
    }
    if (open_.empty()) {
      if (!value.is_null()) values_.documents.push_back(std::move(value));
      return;
    }
    Collection& parent = open_.back();
    parent.weight = {parent.weight.values + weight.values, parent.weight.bytes + weight.bytes,
                     std::max(parent.weight.depth, weight.depth + 1)};
    if (parent.value.is_array()) return parent.value.push_back(std::move(value));
    if (!parent.key) return take_key(value);
    const std::string key = *std::exchange(parent.key, std::nullopt);
    if (key == "<<") return merge_keys(parent.value, value);
    parent.value[key] = std::move(value);
  }

  void open(Mark mark, Json empty, YAML::anchor_t anchor) {
    spend(mark, {1, 0, 1});
    if (empty.is_object()) values_.set_line(empty, static_cast<std::size_t>(mark.line) + 1);
    open_.push_back({std::move(empty), anchor});
  }

  void close() {
    Collection done = std::move(open_.back());
    open_.pop_back();
    add(std::move(done.value), done.weight, done.anchor);
  }

  void OnScalar(Mark mark, YamlText tag, YAML::anchor_t anchor, YamlText text) override {
    const Weight weight{1, text.size()};
    spend(mark, weight);
    if (!is_utf8(text)) fail(mark, "this text is not UTF-8; save the file as UTF-8");
    Json value = tag == "?" && !awaits_key() ? plain_scalar(text) : Json(text);
    const auto at = static_cast<std::size_t>(mark.pos);
    if (value.is_string() && at < text_.size() && text_[at] == '|')
      values_.set_line(value, static_cast<std::size_t>(mark.line) + 2);
    add(std::move(value), weight, anchor);
  }

  void OnNull(Mark mark, YAML::anchor_t anchor) override {
    spend(mark, {1});
    add(nullptr, {1}, anchor);
  }

  void OnAlias(Mark mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      fail(mark, fmt::format("an alias of itself is nested deeper than the limit of {} levels", max_nesting));
    const auto& [value, weight] = found->second;
    spend(mark, weight);
    add(value, weight, YAML::NullAnchor);
  }

  void OnSequenceStart(Mark mark, YamlText, YAML::anchor_t anchor, YAML::EmitterStyle::value) override {
    open(mark, Json::array(), anchor);
  }
  void OnMapStart(Mark mark, YamlText, YAML::anchor_t anchor, YAML::EmitterStyle::value) override {
    open(mark, Json::object(), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }
  void OnDocumentEnd() override { anchors_.clear(); }

  const Document& document_;
  const std::string text_;
  ParsedValues values_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, std::pair<Json, Weight>> anchors_;
  Weight total_;
  YAML::Mark last_;
};

}  // namespace

ParsedValues parse_yaml_values(const Document& document) {
  if (document.text.size() > max_declarations_mib << 20U) {
    throw Error(
        "{} is larger than the limit of {} MiB for manifests and AsyncAPI in YAML; split it into a folder",
        document.name, max_declarations_mib);
  }
  return YamlValueBuilder(document).build();
}

}  // namespace rabbitmq_graph
