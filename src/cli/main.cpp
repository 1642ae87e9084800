#include <csignal>
#include <exception>
#include <new>

#include "cli/command_line.hpp"
#include "rabbitmq_graph/io/files.hpp"
#include "rabbitmq_graph/io/terminal.hpp"

int main(int argc, char** argv) {
  using namespace rabbitmq_graph;
  reserve_standard_descriptors();
  // A closed pipe or a full quota is then an error that we can report and clean up after.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return run_command_line({argv + 1, argv + argc});
  } catch (const std::bad_alloc&) {
    notice("out of memory; narrow the job, as with --vhost");
  } catch (const std::exception& error) {
    notice(error.what());
  }
  return exit_failure;
}
