// Entry points that are declared but not written yet. Each fails plainly until its real definition exists.
#include "rabbitmq_graph/cli/command.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/sources/activemq_discovery.hpp"
#include "rabbitmq_graph/sources/activemq_xml.hpp"
#include "rabbitmq_graph/sources/tap_store.hpp"
#include "rabbitmq_graph/sources/wishbone.hpp"

#define PENDING(signature) \
  __attribute__((weak)) signature { throw Error("this is not built yet"); }
#define PENDING_COMMAND(name)                                                                       \
  __attribute__((weak)) Command name##_command() {                                                  \
    return {#name, "Not built yet", {}, {}, []() -> int { throw Error("this is not built yet"); }}; \
  }

namespace rabbitmq_graph {

PENDING_COMMAND(diff)
PENDING_COMMAND(check)
PENDING_COMMAND(route)
PENDING_COMMAND(wiki)
PENDING_COMMAND(tap)
PENDING(Topology discover_activemq(const SourceOptions&, const ApplicationRules&))
PENDING(void add_activemq_xml(Topology&, const Document&))
PENDING(void add_wishbone(Topology&, const YamlDocument&, const std::string&))
PENDING(void add_tap_store(Topology&, const std::string&, const ApplicationRules&))

}  // namespace rabbitmq_graph
