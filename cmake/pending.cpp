#include "rabbitmq_graph/cli/command.hpp"
#include "rabbitmq_graph/error.hpp"

__attribute__((weak)) rabbitmq_graph::Command rabbitmq_graph::wiki_command() {
  return {"wiki", "Not built yet", {}, {}, []() -> int { throw Error("this is not built yet"); }};
}
