#include "rabbitmq_graph/parse/json_document.hpp"

#include <algorithm>
#include <iterator>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/limits.hpp"
#include "rabbitmq_graph/parse/parsed_values.hpp"

namespace rabbitmq_graph {
namespace {

using SectionRowHandler = std::function<void(std::string_view, Json&)>;

/// A parsed value takes up to a hundred times the memory of its text, so one row or reply holds only so many.
constexpr std::size_t most_values_held = 4'000'000;

bool closes_after(std::string_view text, std::size_t comma) {
  const auto* next = std::find_if(text.begin() + comma + 1, text.end(), [](char c) { return c > ' '; });
  return next != text.end() && (*next == ']' || *next == '}');
}

/// A copy with the trailing commas blanked, which keeps every position; nothing if there are none.
std::optional<std::string> without_trailing_commas(std::string_view text) {
  std::size_t at = text.find(',');
  while (at != std::string_view::npos && !closes_after(text, at)) at = text.find(',', at + 1);
  if (at == std::string_view::npos) return std::nullopt;
  std::string blanked(text);
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (text[i] == ',' && !in_string && closes_after(text, i)) blanked[i] = ' ';
    if (text[i] == '\\') ++i;
  }
  return blanked;
}

/// Shows us how far the parser has read.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  const char* at;
  const char** reached;

  char operator*() const { return *at; }
  Cursor& operator++() {
    *reached = ++at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return at == other.at; }
};

/// Builds values from the parser's events. With a handler, it hands over each row and forgets it.
class ValueBuilder {
 public:
  ValueBuilder(const Document& document, const SectionRowHandler* on_row, ParsedValues* lines = nullptr)
      : document_(document), on_row_(on_row), lines_(lines) {}

  Json parse() {
    const auto blanked = without_trailing_commas(document_.text);
    const std::string& text = blanked ? *blanked : document_.text;
    start_ = reached_ = text.data();
    Json::sax_parse(Cursor{start_, &reached_}, Cursor{start_ + text.size(), &reached_}, this);
    return std::move(root_);
  }

  std::size_t row_line() { return line_at(row_offset_); }

  bool null() { return scalar(nullptr); }
  bool boolean(bool value) { return scalar(value); }
  bool number_integer(Json::number_integer_t value) { return scalar(value); }
  bool number_unsigned(Json::number_unsigned_t value) { return scalar(value); }
  bool number_float(Json::number_float_t value, const std::string&) { return scalar(value); }
  bool string(std::string& value) { return scalar(value); }
  static bool binary(Json::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(Json::value_t::object); }
  bool start_array(std::size_t) { return open(Json::value_t::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    if (open_.size() == 1) section_ = name;
    slot_ = &(*open_.back())[name];
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& problem) {
    refuse_comment();
    // The library's message goes on to quote what it last read, which may be a secret.
    std::string_view cause = problem.what();
    cause = cause.substr(0, cause.find("; last read"));
    const auto dash = cause.find(" - ");
    cause = dash == std::string_view::npos ? "a number is out of range" : cause.substr(dash + 3);
    const bool at_end = offset() == document_.text.size() && cause.find("end of input") < cause.find(';');
    throw Error("{}: not valid JSON: {}{}", document_.place(offset() - (at_end || offset() == 0 ? 0 : 1)),
                cause, cause.find("UTF-8") == std::string_view::npos ? "" : "; save the file as UTF-8");
  }

 private:
  std::size_t offset() const { return static_cast<std::size_t>(reached_ - start_); }

  /// Offsets are asked for in order, so each line is counted once.
  std::size_t line_at(std::size_t at) {
    for (; line_end_ < at; ++line_) line_end_ = document_.text.find('\n', line_end_ + 1);
    return line_;
  }

  /// The parser stops on a comment's first character.
  void refuse_comment() const {
    const std::size_t at = std::max<std::size_t>(offset(), 1) - 1;
    const std::string_view rest = std::string_view(document_.text).substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#'))
      throw Error("{}: JSON has no comments; remove it", document_.place(at));
  }

  bool between_rows() const {
    return on_row_ != nullptr && !open_.empty() && open_.back()->is_array() &&
           open_.size() == (root_.is_array() ? 1 : 2);
  }

  Json& next_slot() {
    if (open_.empty()) return root_;
    if (between_rows()) {
      row_offset_ = offset() - 1;
      held_before_row_ = held_;
      return row_;
    }
    if (++held_ > most_values_held) {
      throw Error("{}: one object holds more than {} values", document_.place(offset()), most_values_held);
    }
    return open_.back()->is_array() ? open_.back()->emplace_back() : *slot_;
  }

  bool scalar(Json value) {
    next_slot() = std::move(value);
    return finish_value();
  }

  bool open(Json::value_t type) {
    if (open_.size() == max_nesting) {
      throw Error("{}: nested deeper than the limit of {} levels", document_.place(offset() - 1),
                  max_nesting);
    }
    Json& slot = next_slot();
    slot = Json(type);
    if (lines_ != nullptr && slot.is_object()) lines_->set_line(slot, line_at(offset() - 1));
    open_.push_back(&slot);
    return true;
  }

  bool close() {
    open_.pop_back();
    return finish_value();
  }

  bool finish_value() {
    if (!between_rows()) return true;
    held_ = held_before_row_;
    try {
      (*on_row_)(section_, row_);
    } catch (const Error& error) {
      throw Error("{}: {}", document_.place(row_offset_), error.what());
    }
    return true;
  }

  const Document& document_;
  const SectionRowHandler* on_row_;
  ParsedValues* lines_;
  std::size_t line_ = 1;
  std::size_t line_end_ = document_.text.find('\n');
  const char* start_ = nullptr;
  const char* reached_ = nullptr;
  Json root_;
  Json row_;
  std::vector<Json*> open_;
  Json* slot_ = nullptr;
  std::string section_;
  std::size_t row_offset_ = 0;
  std::size_t held_ = 0;
  std::size_t held_before_row_ = 0;
};

}  // namespace

Json parse_json(const Document& document) { return ValueBuilder(document, nullptr).parse(); }

ParsedValues parse_json_values(const Document& document) {
  ParsedValues values;
  values.documents.push_back(ValueBuilder(document, nullptr, &values).parse());
  return values;
}

KeySet top_level_keys(const Document& document, bool (*suffice)(const KeySet&)) {
  struct KeyReader : nlohmann::json_sax<Json> {
    bool key(std::string& name) override { return depth > 1 || !keys.insert(name).second || !suffice(keys); }
    bool start_object(std::size_t) override { return ++depth <= max_nesting; }
    bool start_array(std::size_t) override { return ++depth <= max_nesting; }
    bool end_object() override { return depth-- > 0; }
    bool end_array() override { return depth-- > 0; }
    bool null() override { return true; }
    bool boolean(bool) override { return true; }
    bool number_integer(number_integer_t) override { return true; }
    bool number_unsigned(number_unsigned_t) override { return true; }
    bool number_float(number_float_t, const std::string&) override { return true; }
    bool string(std::string&) override { return true; }
    bool binary(binary_t&) override { return false; }
    bool parse_error(std::size_t, const std::string&, const Json::exception&) override { return false; }

    bool (*suffice)(const KeySet&) = nullptr;
    std::size_t depth = 0;
    KeySet keys;
  } reader;
  reader.suffice = suffice;
  const auto blanked = without_trailing_commas(document.text);
  Json::sax_parse(blanked ? *blanked : document.text, &reader);
  return std::move(reader.keys);
}

Json for_each_row(const Document& document, const SectionRowHandler& on_row) {
  return ValueBuilder(document, &on_row).parse();
}

Json for_each_placed_row(const Document& document,
                         const std::function<void(std::string_view, Json&, std::size_t)>& on_row) {
  SectionRowHandler counting;
  ValueBuilder builder(document, &counting);
  counting = [&](std::string_view section, Json& row) { on_row(section, row, builder.row_line()); };
  return builder.parse();
}

}  // namespace rabbitmq_graph
