#include "sources/wishbone/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "rabbitmq_graph/support/text.hpp"
#include "sources/wishbone/amqp.hpp"
#include "sources/wishbone/module.hpp"

namespace rabbitmq_graph {
namespace {

/// One queue of one module.
struct ModuleQueue {
  std::string module;
  std::string queue;
  auto operator<=>(const ModuleQueue&) const = default;
};

struct QueueRoute {
  ModuleQueue from;
  ModuleQueue to;
};

/// What a funnel that every pipeline has, without declaring it, gathers; empty for any other name. Wishbone's
/// releases differ in the prefix.
std::string gathered_by_builtin(std::string_view name) {
  static const Pattern builtin("^(?:_|@|wishbone_)(logs|metrics)$");
  const auto parts = builtin.groups(name);
  return parts ? (*parts)[1] : "";
}

bool is_builtin_funnel(std::string_view name) { return !gathered_by_builtin(name).empty(); }

class Pipeline {
 public:
  explicit Pipeline(const YamlDocument& document) : document_(document) {
    const YAML::Node& root = document.root();
    const YAML::Node modules = root["modules"];
    if (!modules || !modules.IsMap())
      document.fail(modules ? modules : root, "modules must map names to modules");
    if (!root["routingtable"]) document.fail(root, "a Wishbone bootstrap file needs a routingtable");
    for (const auto& entry : modules) {
      WishboneModule module(document, entry.first, entry.second);
      is_version_3_ = is_version_3_ || module.is_version_3();
      modules_.emplace(document.text(entry.first, "a module's name"), std::move(module));
    }
    for (const YAML::Node& line : document.list(root, "routingtable")) read_route(line);
  }

  void add_to(Topology& topology, const std::string& broker_host) {
    avoid_names_in(topology);
    std::vector<AmqpModule> amqp;
    for (const auto& entry : modules_) {
      const WishboneModule& module = entry.second;
      if (is_amqp(module)) amqp.push_back({&module, node(module.name())});
    }
    join_amqp_modules(topology, amqp, broker_host);
    for (const auto& entry : modules_) topology.components.push_back(component_of(entry.second));
    for (const QueueRoute& route : routes_) {
      topology.links.push_back(link_of(route));
      for (const std::string& name : {route.from.module, route.to.module}) {
        if (!is_builtin_funnel(name) || modules_.contains(name)) continue;
        topology.components.push_back(
            {.ref = node(name),
             .type = "funnel",
             .captions = {"funnel", "merges every module's " + gathered_by_builtin(name)}});
      }
    }
  }

 private:
  static bool is_amqp(const WishboneModule& module) {
    return module.type() == "amqp" && (module.category() == "input" || module.category() == "output");
  }

  void read_route(const YAML::Node& line) {
    static const Pattern form(R"(^\s*([^.>]+)\.([^.>]+?)\s*->\s*([^.>]+)\.([^.>]+?)\s*$)");
    const auto parts = line.IsScalar() ? form.groups(line.Scalar()) : std::nullopt;
    if (!parts) document_.fail(line, R"(a route must read "module.queue -> module.queue")");
    const QueueRoute route{{(*parts)[1], (*parts)[2]}, {(*parts)[3], (*parts)[4]}};
    connect(route.from, line);
    connect(route.to, line);
    routes_.push_back(route);
  }

  void connect(const ModuleQueue& end, const YAML::Node& line) {
    if (!modules_.contains(end.module) && !is_builtin_funnel(end.module)) {
      std::vector<std::string> names;
      names.reserve(modules_.size());
      for (const auto& entry : modules_) names.push_back(entry.first);
      document_.fail(line, fmt::format(R"(the module "{}" is not declared{})", end.module,
                                       did_you_mean(end.module, names)));
    }
    const std::string funnel = is_version_3_ ? end.queue : "_" + end.queue;
    if (funnel == "_logs" || funnel == "_metrics") {
      document_.fail(line,
                     fmt::format(R"(the queue "{}.{}" is connected twice: Wishbone itself connects it to {})",
                                 end.module, end.queue, funnel));
    }
    const auto [earlier, is_new] = connected_.emplace(end, line);
    if (!is_new) {
      document_.fail(
          line, fmt::format(R"(the queue "{}.{}" is connected twice, first at {}; use a fanout or a funnel)",
                            end.module, end.queue, document_.place(earlier->second)));
    }
  }

  Ref node(const std::string& module) const { return {Kind::module, "", prefix_ + module}; }

  Link link_of(const QueueRoute& route) const {
    return {ConnectionKind::flow, node(route.from.module), node(route.to.module),
            route.from.queue + " → " + route.to.queue};
  }

  Component component_of(const WishboneModule& module) const {
    Component component{.ref = node(module.name()),
                        .type = module.type(),
                        .description = module.description(),
                        .captions = module.captions()};
    if (is_amqp(module) && module.category() == "input" && !module.flag("no_ack", false) &&
        !connected_.contains({module.name(), "ack"})) {
      component.captions.emplace_back("ack is not connected");
    }
    return component;
  }

  /// Whether another pipeline in the topology uses one of these names. This very pipeline, as a snapshot kept
  /// it, is not another.
  bool clashes_with(const Topology& topology) const {
    bool shares_a_name = false;
    bool is_the_same = true;
    for (const auto& entry : modules_) {
      const Component* known = topology.find_component(node(entry.first));
      shares_a_name = shares_a_name || known != nullptr;
      is_the_same = is_the_same && known != nullptr && *known == component_of(entry.second);
    }
    if (!shares_a_name || !is_the_same) return shares_a_name;
    return !std::all_of(routes_.begin(), routes_.end(), [&](const QueueRoute& route) {
      return std::binary_search(topology.links.begin(), topology.links.end(), link_of(route));
    });
  }

  /// Puts the file's name before each module's, with as many of its folders as it takes to tell pipelines
  /// apart.
  void avoid_names_in(const Topology& topology) {
    const std::string place = document_.place(document_.root());
    std::filesystem::path path = std::filesystem::path(place.substr(0, place.rfind(':'))).replace_extension();
    for (; clashes_with(topology); path = path.parent_path()) {
      prefix_.insert(0, path.has_filename() ? path.filename().string() + "/" : "./");
    }
  }

  const YamlDocument& document_;
  std::map<std::string, WishboneModule> modules_;
  std::vector<QueueRoute> routes_;
  std::map<ModuleQueue, YAML::Node> connected_;
  bool is_version_3_ = false;
  std::string prefix_;
};

}  // namespace

void add_wishbone(Topology& topology, const YamlDocument& document, const std::string& broker_host) {
  Pipeline(document).add_to(topology, broker_host);
}

}  // namespace rabbitmq_graph
