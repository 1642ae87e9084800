#include "io/links.hpp"

namespace rabbitmq_graph {

std::filesystem::path link_target(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code problem;
  for (int i = 0; i < most_links && std::filesystem::is_symlink(path, problem) && !is_descriptor(path); ++i) {
    path = path.parent_path() / std::filesystem::read_symlink(path, problem);
  }
  return path;
}

bool is_descriptor(const std::filesystem::path& path) {
  std::error_code problem;
  const auto folder = std::filesystem::canonical(path.parent_path(), problem);
  return folder.filename() == "fd" && folder.string().starts_with("/proc/");
}

}  // namespace rabbitmq_graph
