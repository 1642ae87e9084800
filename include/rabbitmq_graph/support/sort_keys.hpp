#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace rabbitmq_graph {

/// Sorts a long list by copies of its items' leading texts. Side by side they stay in the processor's cache,
/// which the items and their scattered strings do not.
class SortKeys {
 public:
  using Less = std::function<bool(std::size_t, std::size_t)>;

  /// For the next item. Its texts are compared one after the other.
  void add(std::initializer_list<std::string_view> texts);

  /// The items' positions in rising order. Those with equal texts go by `less`, if given, and else stay in
  /// order.
  std::vector<std::size_t> order(const Less& less = {}) const;

 private:
  std::string bytes_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace rabbitmq_graph
