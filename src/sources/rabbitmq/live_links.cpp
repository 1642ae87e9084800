#include "sources/rabbitmq/live_links.hpp"

#include <set>

#include "sources/rabbitmq/parameters.hpp"
#include "sources/rabbitmq/rows.hpp"

namespace rabbitmq_graph {

// A shovel or an upstream of any vhost may reach into the chosen ones, so these requests are never narrowed.
void LiveLinks::request() {
  const auto add_parameter = [this](const Json& row) {
    add_rabbitmq_row(topology_, "parameters", row, "/");
    if (member(row, "component") == "shovel" || member(row, "component") == "federation-upstream")
      request_own_ports();
  };
  const auto add_status = [this](auto add) {
    return [this, add](const Json& row) {
      add(topology_.link_parameters, row);
      request_own_ports();
    };
  };
  api_.list("parameters", add_parameter, [this, add_status](long) {
    sees_parameters_ = false;
    api_.list("federation-links", add_status(add_federation_status), ManagementApi::ignore_refusal);
  });
  // Shovels of the broker's configuration file are listed only here.
  api_.list("shovels", add_status(add_shovel_status), ManagementApi::ignore_refusal);
}

/// They tell a link that leads back to this broker. The overview that has them adds up every queue's figures,
/// so it is asked for only when there is a link.
void LiveLinks::request_own_ports() {
  if (std::exchange(ports_requested_, true)) return;
  api_.enqueue("overview?columns=listeners", [this](const Document& reply) {
    const Json overview = parse_json(reply);
    std::set<std::string> ports;
    for (const auto& listener : member(overview, "listeners")) ports.insert(member(listener, "port").dump());
    if (!ports.empty()) topology_.link_parameters.own_ports = std::move(ports);
  });
}

}  // namespace rabbitmq_graph
