#include "rabbitmq_graph/support/sort_keys.hpp"

#include <algorithm>

namespace rabbitmq_graph {

void SortKeys::add(std::initializer_list<std::string_view> texts) {
  // A text ends with bytes 0 0 and has 0 1 for a zero of its own, so that a shorter text sorts first.
  for (std::string_view text : texts) {
    for (std::size_t zero = 0; (zero = text.find('\0')) != std::string_view::npos;
         text.remove_prefix(zero + 1))
      bytes_.append(text.substr(0, zero + 1)) += '\1';
    bytes_.append(text).append(2, '\0');
  }
  starts_.push_back(bytes_.size());
}

std::vector<std::size_t> SortKeys::order(const Less& less) const {
  std::vector<std::pair<std::string_view, std::size_t>> keys(starts_.size() - 1);
  for (std::size_t i = 0; i < keys.size(); ++i)
    keys[i] = {{&bytes_[starts_[i]], starts_[i + 1] - starts_[i]}, i};
  std::stable_sort(keys.begin(), keys.end(), [&](const auto& a, const auto& b) {
    const int sign = a.first.compare(b.first);
    return sign != 0 ? sign < 0 : less && less(a.second, b.second);
  });
  std::vector<std::size_t> positions(keys.size());
  std::ranges::transform(keys, positions.begin(), [](const auto& key) { return key.second; });
  return positions;
}

}  // namespace rabbitmq_graph
