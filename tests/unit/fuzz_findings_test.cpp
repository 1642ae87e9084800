#include <filesystem>

#include "../fuzz/targets.hpp"
#include "catch.hpp"
#include "rabbitmq_graph/io/files.hpp"

TEST_CASE("the fuzzer's seeds and past findings do no harm") {
  for (const char* folder : {"/tests/fuzz/seeds", "/tests/fuzz/findings"}) {
    for (const auto& file : std::filesystem::directory_iterator(RABBITMQ_GRAPH_ROOT + std::string(folder))) {
      const std::string name = file.path().filename().string();
      INFO(name);
      CHECK_NOTHROW(
          run_fuzz_target(name.substr(0, name.find('-')), rabbitmq_graph::read_file(file.path().string())));
    }
  }
}
