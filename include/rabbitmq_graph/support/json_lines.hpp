#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rabbitmq_graph/support/arguments.hpp"

namespace rabbitmq_graph {

/// In quotes, and escaped. A malformed byte becomes U+FFFD.
std::string json_string(std::string_view value);

/// Writes a JSON object whose lists have one item a line, so that a line-based diff of it reads well.
/// It streams, since a tree of a large broker would cost several times the broker's own size.
class JsonLines {
 public:
  /// The object is added to `before`, which `finish` returns with it.
  explicit JsonLines(std::string before = {}) : out_(std::move(before += '{')) {}

  /// Starts a list at the top level, ending the one before.
  void list(std::string_view key);

  /// Starts the list's next object. Members go to it until the next `row` or `list`; before the first list
  /// they go to the top level.
  JsonLines& row();

  JsonLines& text(std::string_view key, std::string_view value);
  JsonLines& texts(std::string_view key, const std::vector<std::string>& values);
  JsonLines& raw(std::string_view key, std::string_view json);

  /// These leave out a member that is empty or false.
  JsonLines& optional_text(std::string_view key, std::string_view value);
  JsonLines& flag(std::string_view key, bool value);
  JsonLines& arguments(std::string_view key, const Arguments& values);

  std::string finish() &&;

 private:
  void start_member(std::string_view key);
  void start_item();
  void end_list();
  void quote(std::string_view value);

  std::string out_;
  bool in_list_ = false;
  bool in_row_ = false;
};

}  // namespace rabbitmq_graph
