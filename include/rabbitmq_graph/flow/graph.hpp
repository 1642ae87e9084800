#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "rabbitmq_graph/flow/keys.hpp"
#include "rabbitmq_graph/flow/vertex.hpp"
#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/support/adjacency.hpp"

namespace rabbitmq_graph {

struct Connection {
  std::size_t from = 0;
  std::size_t to = 0;
  ConnectionKind kind = ConnectionKind::binding;
  std::string label;
  /// The key that is written down for it, for reports. `takes` and `gives` say what it means.
  std::optional<std::string> routing_key;
  const Binding* binding = nullptr;
  const Link* link = nullptr;
  const Publisher* publisher = nullptr;
  /// Accounts of one application share a connection; this is the first of them.
  const Consumer* consumer = nullptr;
  Key takes = Key::any();    ///< The keys that may leave by it.
  std::optional<Key> gives;  ///< The keys with which messages then arrive; nothing if they keep theirs.
};

/// Every way that a message travels in a topology, the implied ones too: dead-lettering (straight to the
/// queue when it goes through the default exchange with a key) and alternate exchanges. Each queue's unnamed
/// consumers, and each exchange's unnamed publishers, are a vertex of their own, which `find` does not
/// return. Points into the topology, which must outlive it.
class Graph {
 public:
  explicit Graph(const Topology& topology);
  explicit Graph(Topology&&) = delete;

  const Topology& topology() const { return *topology_; }
  const std::vector<Vertex>& vertices() const { return vertices_; }
  const std::vector<Connection>& connections() const { return connections_; }

  /// Indexes into `connections`, in rising order.
  std::span<const std::size_t> outgoing(std::size_t vertex) const { return outgoing_.of(vertex); }
  std::span<const std::size_t> incoming(std::size_t vertex) const { return incoming_.of(vertex); }

  std::optional<std::size_t> find(const Ref& ref) const;
  /// Whether a queue's consumers are all listed.
  bool knows_consumers(std::size_t vertex) const;

 private:
  struct RefHash {
    std::size_t operator()(const Ref& ref) const;
  };

  std::size_t vertex(const Ref& ref);
  std::size_t application(const Application& application, std::size_t object, ConnectionKind kind);
  void add_bindings();
  void add_implied_routes();
  void add_clients();
  void add_links();

  const Topology* topology_;
  std::vector<Vertex> vertices_;
  std::vector<Connection> connections_;
  std::unordered_map<Ref, std::size_t, RefHash> index_;
  std::map<std::pair<std::size_t, ConnectionKind>, std::size_t> unnamed_;
  Adjacency outgoing_;
  Adjacency incoming_;
};

/// `connections` are indexes, as from `outgoing` or `incoming`.
bool any_of_kind(const Graph& graph, std::span<const std::size_t> connections, ConnectionKind kind);
bool all_of_kind(const Graph& graph, std::span<const std::size_t> connections, ConnectionKind kind);

/// The one object that a client without a name reads, or sends to.
const Ref& object_of_unnamed(const Graph& graph, std::size_t client);

/// For each vertex of one graph, its number in another.
using Twins = std::vector<std::optional<std::size_t>>;
Twins twins_of(const Graph& graph, const Graph& other);

}  // namespace rabbitmq_graph
