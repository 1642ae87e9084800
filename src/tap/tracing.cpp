#include "tap/tracing.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// A load balancer chooses a node for each connection or each request. So many requests, sent at once, each
/// get a connection of their own, and are all but sure to meet more than one node.
constexpr std::size_t answers_to_meet_all = 16;

std::set<std::string> nodes_that_answer(ManagementApi& api) {
  std::set<std::string> nodes;
  for (std::size_t i = 0; i < answers_to_meet_all; ++i) {
    api.enqueue("overview?disable_stats=true&columns=node",
                [&](const Document& reply) { nodes.insert(text_of(parse_json(reply), "node")); });
  }
  api.wait();
  return nodes;
}

}  // namespace

std::string trace_command(const TracedVhost& traced, std::string_view state) {
  return fmt::format("rabbitmqctl {}trace_{} -p {}",
                     traced.node.empty() ? "" : "-n " + shell_word(traced.node) + " ", state,
                     shell_word(traced.vhost));
}

std::set<std::string> traced_vhosts_at(ManagementApi& api, std::size_t answers) {
  std::map<std::string, std::size_t> votes;
  std::set<std::string> traced;
  for (std::size_t i = 0; i < answers; ++i) {
    api.enqueue("vhosts?disable_stats=true&columns=name,tracing", [&](const Document& reply) {
      for (const Json& vhost : parse_json(reply)) {
        const std::string name = text_of(vhost, "name");
        if (flag_of(vhost, "tracing") && ++votes[name] == answers) traced.insert(name);
      }
    });
  }
  api.wait();
  return traced;
}

Tracing::Tracing(ManagementApi& api, TapStore& store)
    : api_(api), store_(store), answering_nodes_(nodes_that_answer(api)) {
  for (const Json& vhost : api.get("vhosts?disable_stats=true")) {
    vhosts_.insert(text_of(vhost, "name"));
    for (const auto& state : member(vhost, "cluster_state").items()) cluster_nodes_.insert(state.key());
  }
  for (const TracedVhost& traced : store.remembered()) {
    if (answering_nodes_ == std::set{traced.node}) ours_.insert(traced);
  }
}

Tracing::~Tracing() {
  try {
    restore();
  } catch (const std::exception& error) {
    notice(error.what());
  }
}

std::set<std::string> Tracing::traced_vhosts() {
  return traced_vhosts_at(api_, is_balanced() ? answers_to_meet_all : 1);
}

/// Only administrators may ask this.
Json Tracing::describe(const std::string& vhost) {
  Json described = api_.get("vhosts/" + percent_encode(vhost) + "?disable_stats=true");
  if (described.is_null()) throw Error(R"(the vhost "{}" is gone)", vhost);
  return described;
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
  try {
    const Json described = describe(vhost);
    store_.remember(*ours_.insert({*answering_nodes_.begin(), vhost}).first);
    set(described, true);
  } catch (const Error& error) {
    throw Error("cannot turn tracing on, which takes an administrator: {}", error.what());
  }
}

void Tracing::restore() {
  if (ours_.empty()) return;
  const std::set<TracedVhost> all = std::exchange(ours_, {});
  std::set<TracedVhost> left = all;
  try {
    if (nodes_that_answer(api_) != answering_nodes_)
      throw Error("another node now answers the management API");
    const std::set<std::string> traced = traced_vhosts();
    for (; !left.empty(); left.erase(left.begin())) {
      if (traced.contains(left.begin()->vhost)) set(describe(left.begin()->vhost), false);
    }
  } catch (const Error& error) {
    std::vector<std::string> commands;
    std::ranges::transform(left, std::back_inserter(commands),
                           [](const auto& each) { return trace_command(each, "off"); });
    throw Error("tracing may still be on; the next tap with this store turns it off, and so does `{}`: {}",
                join(commands, "; "), error.what());
  }
  // Last, so that a full disk leaves no vhost traced.
  for (const TracedVhost& traced : all) store_.forget(traced);
}

}  // namespace rabbitmq_graph
