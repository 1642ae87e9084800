#include "rabbitmq_graph/sources/load.hpp"

#include <algorithm>
#include <list>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/merge.hpp"
#include "rabbitmq_graph/model/resolve.hpp"
#include "rabbitmq_graph/model/secret_removal.hpp"
#include "sources/activemq/discovery.hpp"
#include "sources/declared/terraform.hpp"
#include "sources/file_kinds.hpp"
#include "sources/rabbitmq/discovery.hpp"
#include "sources/rabbitmq/statistics_lag.hpp"

namespace rabbitmq_graph {
namespace {

struct KnownFile {
  explicit KnownFile(const std::string& path, std::shared_ptr<const InputFile> opened = nullptr)
      : file(opened ? std::move(opened) : std::make_shared<const InputFile>(InputFile::open(path))),
        kind(&kind_of(*file)) {}

  std::shared_ptr<const InputFile> file;
  const FileKind* kind;
};

/// What notes, a pipeline or a tap store tell when there is no broker to tell it about.
Topology read_alone(const KnownFile& source, const ReadContext& context) {
  Topology topology{.resolved = Resolved::all};
  topology.unseen = {
      {Aspect::vhosts},    {Aspect::objects},          {Aspect::settings},   {Aspect::operator_policies},
      {Aspect::consumers}, {Aspect::exclusive_queues}, {Aspect::permissions}};
  if (source.file->syntax() != InputFile::Syntax::xml) topology.unseen.push_back({Aspect::links});
  topology.normalise();
  source.kind->add(topology, *source.file, context);
  topology.normalise();
  // A pipeline may have nothing to do with a broker.
  if (!topology.vhosts.empty()) {
    std::ranges::find(topology.unseen, Aspect::consumers, &Unseen::aspect)->reason =
        "a broker's other objects and its consumers are unknown: give this file to --with, beside a broker "
        "or a snapshot";
  }
  return topology;
}

/// A source's AsyncAPI documents tell more about its other ones, so it goes into `additions` too.
Topology read_source(const SourceOptions& options, ReadContext& context, std::vector<KnownFile>& additions) {
  if (!options.read_topology.empty()) {
    const KnownFile source(options.read_topology, options.opened);
    auto topology = source.kind->read != nullptr ? source.kind->read(*source.file, context) : std::nullopt;
    if (!topology) return read_alone(source, context);
    if (source.kind->add != nullptr) additions.push_back(source);
    return std::move(*topology);
  }
  if (!options.activemq_url.empty()) {
    if (!options.url.empty())
      throw Error(
          "--url and --activemq-url are two sources; give one, and merge the other's snapshot with --with");
    return discover_activemq(options, context.rules);
  }
  ManagementApi api(options);
  context.broker_host = api.url().host;
  return discover(api, options, context.rules);
}

/// A gate would pass on such a file, having seen nothing.
void require_content(const Topology& topology, const std::string& path) {
  if (topology.origin == Origin::file && topology.vhosts.empty() && topology.components.empty() &&
      topology.publishers.empty())
    throw Error("{} has nothing of a topology in it", path == "-" ? "stdin" : path);
}

Topology assemble(const SourceOptions& options, const std::list<KnownFile>& files, ReadContext& context) {
  std::vector<KnownFile> additions;
  Topology topology = read_source(options, context, additions);
  additions.insert(additions.end(), files.begin(), files.end());
  for (const auto& [file, kind] : files) {
    if (auto more = kind->read != nullptr ? kind->read(*file, context) : std::nullopt)
      merge(topology, std::move(*more));
  }
  resolve(topology);
  for (const auto& [file, kind] : additions) {
    // Notes describe the new side of a diff, and may name what a plan has yet to make.
    if (kind->add == nullptr || options.before_plan) continue;
    kind->add(topology, *file, context);
    topology.normalise();
  }
  remove_link_publishers(topology);
  if (!options.read_topology.empty()) require_content(topology, options.read_topology);
  narrow_to_vhosts(topology, options.vhosts);
  remove_secrets(topology);
  return topology;
}

}  // namespace

bool open_as_plan(SourceOptions& options) {
  options.opened = KnownFile(options.read_topology).file;
  return is_terraform_plan(*options.opened);
}

Topology load_topology(const SourceOptions& options, const MissesConsumer& misses_consumer) {
  ReadContext context{.cluster = options.cluster, .before_plan = options.before_plan};
  if (options.vhosts.size() == 1) context.default_vhost = options.vhosts.front();

  // These are opened first: the notes name applications, and a mistyped path should not cost a discovery.
  std::list<KnownFile> files;
  for (const auto& path : options.with) {
    const auto& [file, kind] = files.emplace_back(path);
    if (kind->rules != nullptr) std::ranges::move(kind->rules(*file), std::back_inserter(context.rules));
  }
  files.sort([](const KnownFile& a, const KnownFile& b) { return a.kind < b.kind; });

  Topology topology = assemble(options, files, context);
  const bool may_lag = options.read_topology.empty() && options.activemq_url.empty() && !options.no_wait;
  if (!may_lag || !misses_consumer || !misses_consumer(topology)) return topology;
  await_statistics();
  return assemble(options, files, context);
}

}  // namespace rabbitmq_graph
