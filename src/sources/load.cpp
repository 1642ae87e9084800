#include "rabbitmq_graph/sources/load.hpp"

#include <algorithm>
#include <list>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/merge.hpp"
#include "rabbitmq_graph/model/resolve.hpp"
#include "rabbitmq_graph/model/secret_removal.hpp"
#include "sources/activemq/discovery.hpp"
#include "sources/file_kinds.hpp"
#include "sources/rabbitmq/discovery.hpp"
#include "sources/rabbitmq/statistics_lag.hpp"

namespace rabbitmq_graph {
namespace {

struct KnownFile {
  explicit KnownFile(const std::string& path) : file(InputFile::open(path)), kind(&kind_of(file)) {}

  InputFile file;
  const FileKind* kind;
};

/// What notes, a pipeline or a tap store tell when there is no broker to tell it about.
Topology read_alone(const KnownFile& source, const ReadContext& context) {
  Topology topology{.resolved = Resolved::all};
  topology.unseen = {
      {Aspect::vhosts},    {Aspect::objects},          {Aspect::settings},   {Aspect::operator_policies},
      {Aspect::consumers}, {Aspect::exclusive_queues}, {Aspect::permissions}};
  if (source.file.syntax() != InputFile::Syntax::xml) topology.unseen.push_back({Aspect::links});
  topology.normalise();
  source.kind->add(topology, source.file, context);
  // A pipeline may have nothing to do with a broker.
  if (!topology.vhosts.empty()) {
    std::ranges::find(topology.unseen, Aspect::consumers, &Unseen::aspect)->reason =
        "a broker's other objects and its consumers are unknown: give this file to --with, beside a broker "
        "or a snapshot";
  }
  topology.normalise();
  return topology;
}

Topology read_source(const SourceOptions& options, ReadContext& context) {
  if (!options.read_topology.empty()) {
    const KnownFile source(options.read_topology);
    return source.kind->read != nullptr ? source.kind->read(source.file, context)
                                        : read_alone(source, context);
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
  Topology topology = read_source(options, context);
  for (const auto& [file, kind] : files) {
    if (kind->read != nullptr) merge(topology, kind->read(file, context));
  }
  resolve(topology);
  for (const auto& [file, kind] : files) {
    if (kind->add == nullptr) continue;
    kind->add(topology, file, context);
    topology.normalise();
  }
  remove_link_publishers(topology);
  if (!options.read_topology.empty()) require_content(topology, options.read_topology);
  narrow_to_vhosts(topology, options.vhosts);
  remove_secrets(topology);
  return topology;
}

}  // namespace

Topology load_topology(const SourceOptions& options, const MissesConsumer& misses_consumer) {
  ReadContext context;
  if (options.vhosts.size() == 1) context.default_vhost = options.vhosts.front();

  // These are opened first: the notes name applications, and a mistyped path should not cost a discovery.
  std::list<KnownFile> files;
  for (const auto& path : options.with) {
    const auto& [file, kind] = files.emplace_back(path);
    if (kind->rules != nullptr) std::ranges::move(kind->rules(file), std::back_inserter(context.rules));
  }
  files.sort([](const KnownFile& a, const KnownFile& b) { return a.kind < b.kind; });

  Topology topology = assemble(options, files, context);
  const bool may_lag = options.read_topology.empty() && options.activemq_url.empty() && !options.no_wait;
  if (!may_lag || !misses_consumer || !misses_consumer(topology)) return topology;
  await_statistics();
  return assemble(options, files, context);
}

}  // namespace rabbitmq_graph
