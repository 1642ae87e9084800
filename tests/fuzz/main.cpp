#include <cstdint>
#include <cstdlib>

#include "targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string target = std::getenv("FUZZ_TARGET");
  run_fuzz_target(target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
