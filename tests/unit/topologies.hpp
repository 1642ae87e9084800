#pragma once

#include <optional>
#include <string>
#include <utility>

#include "rabbitmq_graph/model/resolve.hpp"
#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

inline Ref exchange_ref(std::string name) { return {Kind::exchange, "/", std::move(name)}; }
inline Ref queue_ref(std::string name) { return {Kind::queue, "/", std::move(name)}; }
inline Value number(int value) { return {std::to_string(value), false}; }

/// Builds a small topology in the vhost "/".
struct TopologyBuilder {
  Topology topology{.origin = Origin::rabbitmq, .vhosts = {"/"}};

  TopologyBuilder& exchange(std::string name, std::string type = "topic", Arguments arguments = {}) {
    topology.exchanges.push_back(
        {.vhost = "/", .name = std::move(name), .type = std::move(type), .arguments = std::move(arguments)});
    return *this;
  }
  TopologyBuilder& queue(std::string name, Arguments arguments = {}, std::string type = "classic") {
    topology.queues.push_back(
        {.vhost = "/", .name = std::move(name), .type = std::move(type), .arguments = std::move(arguments)});
    return *this;
  }
  TopologyBuilder& bind(std::string source, const Ref& destination, std::string key = "") {
    topology.bindings.push_back({"/", std::move(source), destination.kind, destination.name, std::move(key)});
    return *this;
  }
  TopologyBuilder& policy(std::string name, Arguments definition, int priority = 0) {
    topology.policies.push_back({"/", std::move(name), ".*", "all", priority, std::move(definition)});
    return *this;
  }
  TopologyBuilder& operator_policy(std::string name, Arguments definition) {
    topology.operator_policies.push_back({"/", std::move(name), ".*", "queues", 0, std::move(definition)});
    return *this;
  }
  TopologyBuilder& shovel(const std::string& name, Arguments settings) {
    settings.insert({{"src-uri", {"amqp://"}}, {"dest-uri", {"amqp://"}}});
    topology.link_parameters.shovels[{"/", name}] = {std::move(settings), Arguments{}, Arguments{}};
    return *this;
  }
  TopologyBuilder& reads(std::string application, std::string queue) {
    topology.consumers.push_back({queue_ref(std::move(queue)), {std::move(application), Naming::connection}});
    return *this;
  }
  TopologyBuilder& sends(std::string application, Ref target, std::optional<std::string> key = std::nullopt) {
    topology.publishers.push_back(
        {std::move(target), {std::move(application), Naming::connection}, std::move(key)});
    return *this;
  }

  Topology unresolved() const {
    Topology result = topology;
    result.normalise();
    return result;
  }
  Topology resolved() const {
    Topology result = unresolved();
    resolve(result);
    return result;
  }
};

}  // namespace rabbitmq_graph
