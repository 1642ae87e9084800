#include "tap/tracing.hpp"

#include <algorithm>
#include <utility>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

std::string answering_node(ManagementApi& api) { return text_of(api.get("overview?columns=node"), "node"); }

}  // namespace

std::string trace_command(const TracedVhost& traced, std::string_view state) {
  return fmt::format("rabbitmqctl {}trace_{} -p {}",
                     traced.node.empty() ? "" : "-n " + shell_word(traced.node) + " ", state,
                     shell_word(traced.vhost));
}

Tracing::Tracing(ManagementApi& api, TapStore& store) : api_(api), store_(store), node_(answering_node(api)) {
  for (const TracedVhost& traced : store.remembered()) {
    if (traced.node == node_) ours_.push_back(traced);
  }
}

Tracing::~Tracing() {
  try {
    restore();
  } catch (const std::exception& error) {
    notice(error.what());
  }
}

/// Only administrators may ask for one vhost by name.
Json Tracing::find_vhost(const std::string& name) {
  for (const Json& vhost : api_.get("vhosts?disable_stats=true")) {
    if (text_of(vhost, "name") == name) return vhost;
  }
  return nullptr;
}

Json Tracing::required_vhost(const std::string& name) {
  Json vhost = find_vhost(name);
  if (vhost.is_null()) throw Error(R"({} shows no vhost "{}" to this account)", api_.url().origin(), name);
  return vhost;
}

bool Tracing::is_on(const std::string& vhost) { return flag_of(required_vhost(vhost), "tracing"); }

std::vector<std::string> Tracing::nodes_of(const std::string& vhost) {
  const Json described = required_vhost(vhost);
  std::vector<std::string> nodes;
  for (const auto& state : member(described, "cluster_state").items()) nodes.push_back(state.key());
  return nodes;
}

/// The request erases whatever it does not repeat, and would create a vhost that is not there. So it is only
/// ever made from a description that was just read.
void Tracing::set(const Json& vhost, bool tracing) {
  std::vector<std::string> tags;
  for (const Json& tag : member(vhost, "tags"))
    tags.push_back(tag.is_string() ? tag.get<std::string>() : tag.dump());
  Json request{
      {"tracing", tracing}, {"description", text_of(vhost, "description")}, {"tags", join(tags, ",")}};
  if (const std::string type = text_of(vhost, "default_queue_type", "undefined"); type != "undefined") {
    request["default_queue_type"] = type;
  }
  api_.put("vhosts/" + percent_encode(required_text(vhost, "name")), request);
}

void Tracing::turn_on(const std::string& vhost) {
  const TracedVhost traced{node_, vhost};
  store_.remember(traced);
  if (std::find(ours_.begin(), ours_.end(), traced) == ours_.end()) ours_.push_back(traced);
  const Json described = required_vhost(vhost);
  try {
    set(described, true);
  } catch (const Error& error) {
    throw Error("cannot turn tracing on, which takes an administrator: {}", error.what());
  }
}

void Tracing::turn_off(const TracedVhost& traced) {
  try {
    if (const std::string node = answering_node(api_); node != node_) {
      throw Error("the management API now answers from {}", node);
    }
    const Json vhost = find_vhost(traced.vhost);
    if (flag_of(vhost, "tracing")) set(vhost, false);
  } catch (const Error& error) {
    throw Error("tracing may still be on; the next tap with this store turns it off, and so does `{}`: {}",
                trace_command(traced, "off"), error.what());
  }
}

void Tracing::restore() {
  for (const TracedVhost& traced : std::exchange(ours_, {})) {
    turn_off(traced);
    store_.forget(traced);
  }
}

}  // namespace rabbitmq_graph
