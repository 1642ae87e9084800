#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "layout/bus_plan.hpp"
#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// Fills the box of a spot with its line's labels and its references.
class BusBoxWriter {
 public:
  BusBoxWriter(const Sketch& sketch, const BusPlan& plan);

  Box box_for(std::size_t index) const;

  /// A line for each badge, which says what it stands for.
  Scene badge_key() const;

 private:
  void give_badges();
  bool is_told_by_sender(std::size_t bundle) const;
  std::string name_for(std::size_t item, std::size_t reader) const;
  Text reference(std::size_t index, bool outgoing) const;
  bool ends_at_copy(std::size_t main, std::size_t bundle, bool outgoing) const;
  void add_far_ends(std::size_t main, Indexes bundles, bool outgoing, std::vector<Text>& details) const;
  Text summary(Indexes bundles, bool outgoing) const;

  const Sketch& sketch_;
  const BusPlan& plan_;
  std::vector<std::string> names_;
  std::vector<std::vector<std::size_t>>
      badged_;  ///< For each badge, the dead-letter routes that it stands for.
  std::map<std::size_t, std::size_t> badge_of_;  ///< By bundle.
};

}  // namespace rabbitmq_graph
