#include <csignal>
#include <exception>
#include <new>

#include "cli/command_line.hpp"
#include "rabbitmq_graph/io/terminal.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

int main(int argc, char** argv) {
  using namespace rabbitmq_graph;
  // A closed pipe or a full quota is then an error that we can report and clean up after.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // With fast bins, glibc visits freed blocks a second time, when a large topology's are out of the cache.
  mallopt(M_MXFAST, 0);
#endif
  try {
    return run_command_line({argv + 1, argv + argc});
  } catch (const std::bad_alloc&) {
    notice("out of memory; narrow the job, as with --vhost");
  } catch (const std::exception& error) {
    notice(error.what());
  }
  return exit_failure;
}
