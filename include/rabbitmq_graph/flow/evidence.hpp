#pragma once

#include "rabbitmq_graph/model/kinds.hpp"

namespace rabbitmq_graph {

/// How a sender is known, the best first.
enum class Evidence {
  seen,       ///< By a tap, or the broker's own statistics and links.
  declared,   ///< By the notes, a contract or a pipeline.
  key,        ///< By the first word of a binding's key, where the convention is borne out.
  permitted,  ///< By a permission that names the object.
  unknown,    ///< Not at all: an exchange or a queue stands in.
};

inline bool is_guess(Evidence evidence) {
  return evidence == Evidence::key || evidence == Evidence::permitted;
}

template <>
inline constexpr auto enum_names<Evidence> = std::to_array<std::string_view>({"seen", "declared", "key",
                                                                              "permitted", "unknown"});

}  // namespace rabbitmq_graph
