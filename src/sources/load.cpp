#include "rabbitmq_graph/sources/load.hpp"

#include <algorithm>
#include <list>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/merge.hpp"
#include "sources/activemq/discovery.hpp"
#include "sources/input_file.hpp"
#include "sources/rabbitmq/discovery.hpp"

namespace rabbitmq_graph {
namespace {

Topology read_source(const SourceOptions& options, InputFile::Context& context) {
  if (!options.read_topology.empty()) return InputFile::open(options.read_topology).read_alone(context);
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

}  // namespace

Topology load_topology(const SourceOptions& options) {
  InputFile::Context context;
  if (options.vhosts.size() == 1) context.default_vhost = options.vhosts.front();
  // These are read first: the notes name applications, and a mistyped path should not cost a discovery.
  std::list<InputFile> files;
  for (const auto& path : options.with) {
    std::ranges::move(files.emplace_back(InputFile::open(path)).application_rules(),
                      std::back_inserter(context.rules));
  }
  files.sort([](const InputFile& a, const InputFile& b) { return a.type() < b.type(); });

  Topology topology = read_source(options, context);
  for (const auto& file : files) file.add_to(topology, context);
  narrow_to_vhosts(topology, options.vhosts);
  return topology;
}

}  // namespace rabbitmq_graph
