#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// The name of a broker whose configuration gives none.
inline constexpr std::string_view default_broker_name = "localhost";

/// The destinations in a name as ActiveMQ writes it: `a`, `topic://a` or a list such as `a,topic://b`. `kind`
/// holds where the text states none. Advisory topics are left out, and a generated id becomes `ID:*`.
std::vector<Ref> parse_destinations(Kind kind, const std::string& broker, std::string_view text);

/// Whether a word of the name is `*` or `>`.
bool is_destination_pattern(std::string_view name);

/// Whether the name stands for many generated ones.
bool is_temporary_destination(const std::string& name);

/// Whether some name fits both. `*` is one word; `>` is all the rest, or nothing.
bool destinations_overlap(std::string_view a, std::string_view b);

/// A client, less whatever the library generated in its id.
Client activemq_client(std::string_view client_id, std::string account);

/// The queues and topics of one broker. Both come into being on first use, so to mention one is to add it.
class Destinations {
 public:
  void add(const Ref& destination) { known_.insert(destination); }
  bool has(const Ref& destination) const { return known_.contains(destination); }

  /// Those that fit a name or a pattern, without those whose own name is a pattern.
  std::vector<Ref> matching(const Ref& pattern) const;

  const std::set<Ref>& all() const { return known_; }

  /// A running broker has destinations that are named by a pattern. In a file, such a name only stands for
  /// others.
  enum class Patterns { real, placeholders };
  void append_to(Topology& topology, Patterns patterns = Patterns::real) const;

 private:
  std::set<Ref> known_;
};

}  // namespace rabbitmq_graph
