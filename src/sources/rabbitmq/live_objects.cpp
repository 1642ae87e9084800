#include "sources/rabbitmq/live_objects.hpp"

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/merge.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/rabbitmq/rows.hpp"

namespace rabbitmq_graph {
namespace {

std::string how_to_grant(const Credentials& account, const std::string& vhost) {
  if (!account.token.empty()) return "give the token a scope for the vhost";
  return fmt::format("an empty permission is enough: rabbitmqctl set_permissions -p {} {} '^$' '^$' '^$'",
                     shell_word(vhost), shell_word(account.user));
}

/// The lists are read at different moments. A live binding's end is never missing: it came or went in
/// between, and the binding with it.
void drop_half_seen_bindings(Topology& topology) {
  std::erase_if(topology.bindings, [&](const Binding& binding) {
    const bool has_destination = binding.destination_kind == Kind::queue
                                     ? topology.find_queue(binding.vhost, binding.destination) != nullptr
                                     : topology.find_exchange(binding.vhost, binding.destination) != nullptr;
    return !has_destination || topology.find_exchange(binding.vhost, binding.source) == nullptr;
  });
}

}  // namespace

LiveObjects::LiveObjects(ManagementApi& api, const std::vector<std::string>& vhosts, Topology& topology)
    : api_(api), chosen_(vhosts.begin(), vhosts.end()), topology_(topology) {
  for (const auto& vhost : chosen_) scopes_.push_back("/" + percent_encode(vhost));
  if (scopes_.empty()) scopes_.emplace_back();
}

void LiveObjects::request(std::function<void()> after_queues) {
  for (const auto& scope : scopes_) request_scope(scope, std::exchange(after_queues, nullptr));
  api_.list("vhosts?disable_stats=true", [this](const Json& row) { add_vhost(row); });
}

void LiveObjects::request_scope(const std::string& scope, std::function<void()> after_queues) {
  // `require_access` gives the better message for a vhost that is missing or closed to the account.
  const auto on_refusal =
      scope.empty() ? ManagementApi::Refusal() : [this, scope](long) { refused_scopes_.insert(scope); };
  const auto add_to = [this](const char* section) {
    return [this, section](const Json& row) { add_rabbitmq_row(topology_, section, row, "/"); };
  };
  const auto leaves_unseen = [this](Aspect aspect, const char* reason = "") {
    return [=, this](long) { topology_.unseen.push_back({aspect, "", reason}); };
  };
  api_.list("bindings" + scope, add_to("bindings"), on_refusal);
  api_.list(
      "queues" + scope +
          "?disable_stats=true&columns=vhost,name,type,durable,auto_delete,exclusive,arguments,policy,"
          "operator_policy,state,node",
      [this](const Json& row) {
        if (topology_.queues.emplace_back(read_queue(row, "/")).down)
          topology_.down_nodes.push_back(text_of(row, "node", "unknown"));
      },
      on_refusal, std::move(after_queues));
  api_.list(
      "exchanges" + scope + "?disable_stats=true",
      [this](const Json& row) {
        open_vhosts_.insert(text_of(row, "vhost"));
        add_rabbitmq_row(topology_, "exchanges", row, "/");
      },
      on_refusal);
  // Only LavinMQ keeps policies from an account that may see the vhost.
  api_.list("policies" + scope, add_to("policies"),
            leaves_unseen(Aspect::settings, "policies need the policymaker tag"));
  api_.list("operator-policies" + scope, add_to("operator_policies"),
            leaves_unseen(Aspect::operator_policies));
  api_.list(scope.empty() ? "permissions" : "vhosts" + scope + "/permissions", add_to("permissions"),
            leaves_unseen(Aspect::permissions));
  api_.list(scope.empty() ? "topic-permissions" : "vhosts" + scope + "/topic-permissions",
            add_to("topic_permissions"), leaves_unseen(Aspect::topic_permissions));
}

void LiveObjects::add_vhost(const Json& row) {
  const std::string name = *listed_vhosts_.insert(required_text(row, "name")).first;
  if (!chosen_.empty() && !chosen_.contains(name)) return;
  for (const auto& node : member(row, "cluster_state").items()) {
    if (node.value() != "running") topology_.down_nodes.push_back(node.key());
  }
}

void LiveObjects::require_access(bool is_administrator) const {
  const bool sees_nothing = open_vhosts_.empty() && !is_administrator;
  if (sees_nothing && (chosen_.empty() || listed_vhosts_.empty())) {
    const auto& candidates = chosen_.empty() ? listed_vhosts_ : chosen_;
    throw Error("the account may read no vhost at {}, and so sees nothing; {}", api_.url().origin(),
                how_to_grant(api_.credentials(), candidates.size() == 1 ? *candidates.begin() : "VHOST"));
  }
  for (const auto& vhost : chosen_) {
    if (!listed_vhosts_.contains(vhost))
      fail_unknown_vhost(vhost, {listed_vhosts_.begin(), listed_vhosts_.end()});
    if (refused_scopes_.contains("/" + percent_encode(vhost)))
      throw Error("the account may not read vhost \"{}\"; {}", vhost,
                  how_to_grant(api_.credentials(), vhost));
  }
}

void LiveObjects::finish() {
  topology_.vhosts.assign(open_vhosts_.begin(), open_vhosts_.end());
  for (const auto& vhost : listed_vhosts_) {
    if (open_vhosts_.contains(vhost) || !chosen_.empty()) continue;
    topology_.unseen.push_back(
        {Aspect::vhosts, vhost,
         "some vhosts are left out: each needs a permission there, or the administrator tag"});
  }
  topology_.normalise();
  drop_half_seen_bindings(topology_);
}

}  // namespace rabbitmq_graph
