#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "rabbitmq_graph/flow/vertex.hpp"
#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/support/adjacency.hpp"

namespace rabbitmq_graph {

struct Connection {
  std::size_t from = 0;
  std::size_t to = 0;
  ConnectionKind kind = ConnectionKind::binding;
  std::string label;
  /// A binding's key, or the key that published, dead-lettered or shovelled messages are known to carry.
  std::optional<std::string> routing_key;
  const Binding* binding = nullptr;
  const Link* link = nullptr;
  const Publisher* publisher = nullptr;
  /// Accounts of one application share a connection; this is the first of them.
  const Consumer* consumer = nullptr;
  KeyUse key_use = KeyUse::none;  ///< A binding's.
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
  /// Looks at the first few from `near` on before the index, which in a large graph is far slower to reach.
  std::optional<std::size_t> find(const Ref& ref, std::size_t near) const;

  /// Whether a queue's consumers are all listed.
  bool knows_consumers(std::size_t vertex) const;

 private:
  std::optional<std::size_t> find_near(const Ref& ref, std::size_t near) const;
  std::optional<std::size_t> find_hashed(const Ref& ref, std::size_t hash) const;
  std::size_t vertex(const Ref& ref);
  std::size_t vertex(const Ref& ref, std::size_t near);
  std::size_t application(const Application& application, std::size_t object, ConnectionKind kind);
  void add_bindings();
  void add_implied_routes();
  void add_clients();
  void add_links();

  const Topology* topology_;
  std::vector<Vertex> vertices_;
  std::vector<Connection> connections_;
  /// Vertices by the hash of their Ref, which is smaller than a copy of it.
  std::unordered_multimap<std::size_t, std::size_t> index_;
  std::map<std::pair<std::size_t, ConnectionKind>, std::size_t> unnamed_;
  Adjacency outgoing_;
  Adjacency incoming_;
};

}  // namespace rabbitmq_graph
