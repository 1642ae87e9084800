#include "sources/rabbitmq/omissions.hpp"

#include <utility>

namespace rabbitmq_graph {
namespace {

/// The fields that some version of the broker needs, and that our reader does without.
constexpr std::pair<std::string_view, std::string_view> needed_fields[] = {
    {"exchanges", "vhost"},      {"exchanges", "type"},
    {"exchanges", "durable"},    {"queues", "vhost"},
    {"queues", "durable"},       {"queues", "auto_delete"},
    {"bindings", "vhost"},       {"bindings", "destination_type"},
    {"bindings", "routing_key"}, {"policies", "vhost"},
    {"permissions", "vhost"},    {"permissions", "configure"},
    {"permissions", "write"},    {"permissions", "read"},
};

std::string text_if_any(const Json& row, std::string_view key) {
  return member(row, key).is_string() ? text_of(row, key) : "";
}

}  // namespace

void OmissionList::note_row(std::string_view section, const Json& row, const FilePlace& place) {
  const std::string vhost = text_if_any(row, "vhost");
  const std::string name = text_if_any(row, section == "bindings"      ? "source"
                                            : section == "permissions" ? "user"
                                                                       : "name");
  const auto note = [&](std::string_view field) {
    omissions_.push_back({std::string(section), std::string(field), vhost, name, place});
  };
  for (const auto& [its_section, field] : needed_fields) {
    if (its_section == section && member(row, field).is_null()) note(field);
  }
  if (section == "policies" && member(row, "priority").is_string()) note("priority");

  if (section == "vhosts") vhosts_.declared.insert(name);
  if (section == "users") users_.declared.insert(name);
  if (section == "permissions") users_.used.try_emplace(name, place);
  if (!vhost.empty()) vhosts_.used.try_emplace(vhost, place);
}

std::vector<Omission> OmissionList::finish(const std::string& vhost) && {
  // A file that lists no vhosts is imported into one, and its rows need name none.
  if (vhosts_.declared.empty())
    std::erase_if(omissions_, [](const Omission& omission) { return omission.field == "vhost"; });
  for (Omission& omission : omissions_) {
    if (omission.vhost.empty()) omission.vhost = vhost;
  }
  // A file that lists some vhosts or users is taken to list all, besides those of a new broker.
  const auto note_undeclared = [&](const std::string& section, const Names& names, std::string_view given) {
    for (const auto& [name, place] : names.used) {
      if (!names.declared.empty() && !names.declared.contains(name) && name != given)
        omissions_.push_back({section, "", section == "vhosts" ? name : "", name, place});
    }
  };
  note_undeclared("vhosts", vhosts_, "/");
  note_undeclared("users", users_, "guest");
  return std::move(omissions_);
}

}  // namespace rabbitmq_graph
