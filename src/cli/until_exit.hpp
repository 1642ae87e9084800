#pragma once

#include <utility>
#include <vector>

namespace rabbitmq_graph {

/// Makes an object that is never destroyed. Freeing a large topology piece by piece, only to exit, is slow.
template <typename Object, typename... Arguments>
Object& until_exit(Arguments&&... arguments) {
  static auto& kept = *new std::vector<Object*>;  // So that a leak checker finds them in use.
  return *kept.emplace_back(new Object(std::forward<Arguments>(arguments)...));
}

}  // namespace rabbitmq_graph
