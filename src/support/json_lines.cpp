#include "rabbitmq_graph/support/json_lines.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace rabbitmq_graph {

std::string json_string(std::string_view value) {
  if (std::ranges::all_of(value, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }))
    return '"' + std::string(value) + '"';
  return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void JsonLines::quote(std::string_view value) { out_ += json_string(value); }

void JsonLines::start_member(std::string_view key) {
  const bool first = out_.back() == '{';
  out_ += in_row_ ? (first ? "" : ", ") : (first ? "\n  " : ",\n  ");
  quote(key);
  out_ += ": ";
}

void JsonLines::start_item() {
  if (std::exchange(in_row_, false)) out_ += '}';
  out_ += out_.back() == '[' ? "\n    " : ",\n    ";
}

void JsonLines::end_list() {
  if (std::exchange(in_row_, false)) out_ += '}';
  if (std::exchange(in_list_, false)) out_ += out_.back() == '[' ? "]" : "\n  ]";
}

void JsonLines::list(std::string_view key) {
  end_list();
  start_member(key);
  out_ += '[';
  in_list_ = true;
}

JsonLines& JsonLines::row() {
  start_item();
  out_ += '{';
  in_row_ = true;
  return *this;
}

JsonLines& JsonLines::text(std::string_view key, std::string_view value) {
  start_member(key);
  quote(value);
  return *this;
}

JsonLines& JsonLines::texts(std::string_view key, const std::vector<std::string>& values) {
  raw(key, "[");
  for (const auto& value : values) {
    if (&value != values.data()) out_ += ", ";
    quote(value);
  }
  out_ += ']';
  return *this;
}

JsonLines& JsonLines::raw(std::string_view key, std::string_view json) {
  start_member(key);
  out_ += json;
  return *this;
}

JsonLines& JsonLines::optional_text(std::string_view key, std::string_view value) {
  return value.empty() ? *this : text(key, value);
}

JsonLines& JsonLines::flag(std::string_view key, bool value) { return value ? raw(key, "true") : *this; }

JsonLines& JsonLines::arguments(std::string_view key, const Arguments& values) {
  if (values.empty()) return *this;
  raw(key, "{");
  for (const auto& [name, value] : values) value.is_string ? text(name, value.text) : raw(name, value.text);
  out_ += '}';
  return *this;
}

std::string JsonLines::finish() && {
  end_list();
  return std::move(out_ += "\n}\n");
}

}  // namespace rabbitmq_graph
