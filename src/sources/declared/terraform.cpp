#include "sources/declared/terraform.hpp"

#include <algorithm>

#include "sources/declared/terraform_resources.hpp"

namespace rabbitmq_graph {
namespace {

using ResourcesByAddress = std::map<std::string, TerraformResource>;

/// Data sources have the same types, and a deposed object is one that has been replaced already.
bool is_managed_here(const Json& resource) {
  if (!text_of(resource, "type").starts_with("rabbitmq_")) return false;
  const std::string mode = text_of(resource, "mode", "managed");
  if (mode != "managed" && mode != "data")
    throw Error("a resource's \"mode\" must be \"managed\" or \"data\"");
  return mode == "managed" && !resource.contains("deposed") && !resource.contains("deposed_key");
}

bool is_terraform_source(const InputFile& file) {
  static const Pattern block(
      R"((?m)^(?:(?:resource|provider|module|variable)(?: +"[\w-]+"){1,2}|terraform) *\{)");
  return names_terraform_source(file.document().name) ||
         (file.syntax() == InputFile::Syntax::yaml && block.matches(file.document().text));
}

class TerraformFile {
 public:
  explicit TerraformFile(const InputFile& file)
      : values_(file.values()),
        root_(values_.documents.front()),
        place_(FilePlace::in(file.document().name)) {}

  std::optional<Topology> read_state() const {
    std::vector<TerraformResource> resources;
    read_at(place_, [&] {
      if (root_.contains("format_version"))
        return append_sorted(resources, shown(object_of(root_, "values")));
      for (const Json& resource : list_of(root_, "resources")) {
        if (is_managed_here(resource)) add_instances(resource, resources);
      }
    });
    return resources.empty() ? std::nullopt : std::optional(topology_of_resources(resources));
  }

  std::optional<Topology> read_plan(bool wants_before) const {
    const Plan plan = read_at(place_, [&] { return parse_plan(); });
    if (plan.before.empty() && plan.after.empty()) return std::nullopt;
    Topology before = topology_of(plan.before);
    Topology after = topology_of(plan.after, before.vhosts);
    // Each side has the other's vhosts, since it is known to have nothing in them.
    if (wants_before) return topology_of(plan.before, after.vhosts);
    after.destroyed = destroyed_by(plan, before, after);
    return after;
  }

 private:
  struct Plan {
    ResourcesByAddress before;
    ResourcesByAddress after;
    ResourcesByAddress deleted;  ///< As they were; replaced ones too.
    ResourcesByAddress created;
  };

  /// `show -json` prints one long line, which is no help to anyone.
  FilePlace place_of(const Json& object) const {
    const std::size_t line = values_.line_of(object);
    return place_.at(line == 1 ? 0 : line);
  }

  static void append_sorted(std::vector<TerraformResource>& list, const ResourcesByAddress& resources) {
    for (const auto& entry : resources) list.push_back(entry.second);
  }

  static Topology topology_of(const ResourcesByAddress& resources, std::vector<std::string> vhosts = {}) {
    std::vector<TerraformResource> list;
    append_sorted(list, resources);
    return topology_of_resources(list, std::move(vhosts));
  }

  void add_instances(const Json& resource, std::vector<TerraformResource>& resources) const {
    const std::string type = text_of(resource, "type");
    for (const Json& instance : list_of(resource, "instances")) {
      if (instance.contains("deposed")) continue;
      resources.push_back({type, type + "." + text_of(resource, "name"), &object_of(instance, "attributes"),
                           place_of(instance)});
    }
  }

  TerraformResource resource_of(const Json& row, const Json& attributes) const {
    return {text_of(row, "type"), required_text(row, "address"), &attributes, place_of(row)};
  }

  void add_module(const Json& module, ResourcesByAddress& resources) const {
    for (const Json& row : list_of(module, "resources")) {
      if (is_managed_here(row))
        resources[required_text(row, "address")] = resource_of(row, object_of(row, "values"));
    }
    for (const Json& child : list_of(module, "child_modules")) add_module(child, resources);
  }

  ResourcesByAddress shown(const Json& values) const {
    ResourcesByAddress resources;
    add_module(object_of(values, "root_module"), resources);
    return resources;
  }

  // A plan made with -target leaves the other resources out of `planned_values`, and they stay as they are.
  // So the new side starts from the old one.
  Plan parse_plan() const {
    if (flag_of(root_, "errored"))
      throw Error("this plan failed, so it is not complete; correct it and plan again");
    Plan plan{shown(object_of(object_of(root_, "prior_state"), "values")),
              shown(object_of(root_, "planned_values"))};
    plan.after.insert(plan.before.begin(), plan.before.end());
    for (const Json& row : list_of(root_, "resource_changes")) {
      if (is_managed_here(row)) apply_change(row, plan);
    }
    return plan;
  }

  void apply_change(const Json& row, Plan& plan) const {
    const Json& change = object_of(row, "change");
    const auto does = [&](const char* action) {
      return std::ranges::count(list_of(change, "actions"), Json(action)) > 0;
    };
    const std::string address = required_text(row, "address");
    if (const Json& was = object_of(change, "before"); !was.is_null())
      plan.before.try_emplace(address, resource_of(row, was));
    if (does("delete") && plan.before.contains(address)) plan.deleted[address] = plan.before[address];
    if (does("delete") && !does("create")) return void(plan.after.erase(address));
    // A resource that is only forgotten has no new value, and stays on the broker.
    if (const Json& will_be = object_of(change, "after"); !will_be.is_null())
      plan.after[address] = resource_of(row, will_be);
    const auto planned = plan.after.find(address);
    if (planned == plan.after.end()) return;
    planned->second.unknown = &member(change, "after_unknown");
    if (does("create")) plan.created.insert(*planned);
  }

  /// The broker deletes an object's bindings with it, and Terraform does not notice until its next plan.
  static std::vector<Destroyed> destroyed_by(const Plan& plan, const Topology& before,
                                             const Topology& after) {
    const Topology deleted = topology_of(plan.deleted);
    const Topology created = topology_of(plan.created);
    std::map<Ref, std::size_t> unbound;
    const auto add = [&](Kind kind, const auto& objects, const auto& all) {
      for (const auto& object : all) {
        const bool goes =
            std::ranges::binary_search(objects, object) || deleted.default_queue_types.contains(object.vhost);
        if (goes && object.declared_at) unbound[{kind, object.vhost, object.name}];
      }
    };
    add(Kind::exchange, deleted.exchanges, before.exchanges);
    add(Kind::queue, deleted.queues, before.queues);
    for (const Binding& binding : after.bindings) {
      if (std::ranges::binary_search(created.bindings, binding)) continue;
      for (const Ref& end : {Ref{Kind::exchange, binding.vhost, binding.source},
                             Ref{binding.destination_kind, binding.vhost, binding.destination}}) {
        if (const auto found = unbound.find(end); found != unbound.end()) ++found->second;
      }
    }
    std::vector<Destroyed> destroyed;
    destroyed.reserve(unbound.size());
    for (const auto& [object, bindings] : unbound) destroyed.push_back({object, bindings});
    return destroyed;
  }

  const ParsedValues& values_;
  const Json& root_;
  FilePlace place_;
};

}  // namespace

bool names_terraform_source(const std::string& path) {
  static const Pattern extension(R"(\.(?:tf|tofu)(?:\.json)?$)");
  return extension.matches(path);
}

bool is_terraform(const InputFile& file) {
  if (is_terraform_source(file)) return true;
  return file.syntax() == InputFile::Syntax::json_object &&
         (file.has_key("lineage") || file.has_key("terraform_version") || file.has_key("format_version") ||
          file.has_key("@module"));
}

bool is_terraform_plan(const InputFile& file) {
  return file.syntax() == InputFile::Syntax::json_object && file.has_key("format_version") &&
         (file.has_key("planned_values") || file.has_key("resource_changes"));
}

void fail_terraform_source(const std::string& name) {
  throw Error(
      "{} is Terraform's source, which only Terraform can evaluate; run: terraform plan -out=plan && "
      "terraform show -json plan > plan.json",
      name);
}

std::optional<Topology> read_terraform(const InputFile& file, bool before_plan) {
  const std::string& name = file.document().name;
  if (is_terraform_source(file)) fail_terraform_source(name);
  if (file.has_key("@module"))
    throw Error(
        "{} is the log that plan -json prints; run: terraform plan -out=plan && terraform show -json plan > "
        "plan.json",
        name);
  if (file.has_key("encrypted_data") || file.has_key("modules"))
    throw Error("{} is an encrypted or old state; run: terraform show -json > state.json", name);
  const TerraformFile parsed(file);
  return is_terraform_plan(file) ? parsed.read_plan(before_plan) : parsed.read_state();
}

}  // namespace rabbitmq_graph
