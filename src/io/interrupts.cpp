#include "io/interrupts.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace rabbitmq_graph {
namespace {

struct Leftover {
  std::string path;
  const Leftover* next = nullptr;
};

// It only grows, so the handler can walk it at any moment.
std::atomic<const Leftover*> leftovers;

void remove_and_die(int signal) {
  for (const Leftover* each = leftovers; each != nullptr; each = each->next) ::unlink(each->path.c_str());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void remove_if_interrupted(const std::string& path) {
  leftovers = new Leftover{path, leftovers};
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction current {};
    if (::sigaction(signal, nullptr, &current) == 0 && current.sa_handler == SIG_DFL)
      std::signal(signal, remove_and_die);
  }
}

}  // namespace rabbitmq_graph
