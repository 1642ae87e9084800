#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "rabbitmq_graph/flow/keys.hpp"
#include "rabbitmq_graph/views/style.hpp"

namespace rabbitmq_graph {

/// Numbers each different text and look of the page's data, so that it is written once. `Lexicon` in
/// formats/html/data.js reads them back.
class PageLexicon {
 public:
  PageLexicon() { text(""); }

  std::size_t text(const std::string& value);
  std::size_t keys(const Key& keys) { return text((keys.is_pattern ? "~" : "=") + keys.text); }
  std::size_t look(const Node& node, View view);
  std::size_t look(const Edge& edge);

  /// The members `texts`, `box_looks` and `line_looks`.
  std::string json() const;

 private:
  /// Values in the order in which they were first seen.
  struct Numbered {
    std::unordered_map<std::string, std::size_t> numbers;
    std::vector<std::string> json;

    template <typename Write>
    std::size_t number_of(const std::string& key, Write write) {
      const auto [entry, is_new] = numbers.try_emplace(key, json.size());
      if (is_new) json.push_back(write());
      return entry->second;
    }
  };

  Numbered texts_;
  Numbered box_looks_;
  Numbered line_looks_;
};

}  // namespace rabbitmq_graph
