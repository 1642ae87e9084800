#include "layout/child_process.hpp"

#include <unistd.h>

#include <csignal>
#include <ctime>
#include <thread>

#include "catch.hpp"
#include "rabbitmq_graph/error.hpp"

using namespace rabbitmq_graph;
using namespace std::chrono_literals;

namespace {

std::string failure_of(void (*job)(), std::chrono::milliseconds limit = 30s) {
  const ChildResult result = run_in_child(
      [&](std::FILE* stream) {
        std::fputs("a first part", stream);
        job();
      },
      limit);
  CHECK_FALSE(result.succeeded);
  return result.bytes;
}

}  // namespace

TEST_CASE("a child's result may be larger than a pipe") {
  const std::string zeros(1'000'000, '\0');
  const ChildResult result =
      run_in_child([&](std::FILE* stream) { std::fwrite(zeros.data(), 1, zeros.size(), stream); }, 30s);
  CHECK(result.succeeded);
  CHECK(result.bytes == zeros);
}

TEST_CASE("a child that throws, exits, dies or hangs is a failure with a reason") {
  CHECK(failure_of([] { throw Error("no room"); }) == "no room");
  CHECK(failure_of([] { _exit(0); }) == "it gave up with status 0");
  CHECK(failure_of([] { std::raise(SIGKILL); }).starts_with("it crashed"));
  CHECK(failure_of([] { pause(); }, 50ms) == "it took more than 0.05 s");
}

TEST_CASE("time that a child spends waiting for a processor does not count") {
  CHECK(run_in_child([](std::FILE*) { std::this_thread::sleep_for(1100ms); }, 1s).succeeded);
  const auto compute = [] {
    while (std::clock() < CLOCKS_PER_SEC / 4) continue;
  };
  CHECK(failure_of(compute, 100ms) == "it took more than 0.1 s");
}
