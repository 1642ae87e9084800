#include "rabbitmq_graph/io/file_roles.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>

#include "io/links.hpp"
#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

struct FileUse {
  std::string path;
  FileRole role;
};

std::mutex uses_mutex;
std::map<std::string, FileUse> uses_by_identity;

/// The same for all names of one file, even if it does not exist yet. Empty for a device or a pipe, which
/// hold nothing that could be lost.
std::string identity_of(const std::string& path) {
  struct stat status {};
  if (path.empty()) return "";
  if (::stat(path.c_str(), &status) == 0)
    return S_ISREG(status.st_mode) ? fmt::format("{}:{}", status.st_dev, status.st_ino) : "";
  std::error_code problem;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(link_target(path), problem), problem);
}

const char* writer_of(FileRole role) {
  switch (role) {
    case FileRole::snapshot: return "--save-topology";
    case FileRole::result: return "--output";
    case FileRole::standard_output: return "stdout";
    case FileRole::page: return "a page";
    case FileRole::picture: return "a page's picture";
    default: return "--store";
  }
}

[[noreturn]] void refuse(const FileUse& first, const FileUse& second) {
  // The one to rename is the output that the user named most directly.
  const auto blame = [](const FileUse& use) {
    return use.role == FileRole::input      ? 0
           : use.role == FileRole::page     ? 1
           : use.role == FileRole::snapshot ? 2
                                            : 3;
  };
  const FileUse& writer = blame(first) > blame(second) ? first : second;
  const FileUse& other = &writer == &first ? second : first;
  throw Error("{} would replace {}, which this run also {}; give one of them another name",
              writer_of(writer.role), writer.role == FileRole::standard_output ? other.path : writer.path,
              blame(other) <= 1 ? "reads" : "reads or saves");
}

}  // namespace

void assign_role(const std::string& path, FileRole role) {
  const std::string identity = identity_of(path);
  if (identity.empty()) return;
  const FileUse use{path, role};
  const std::scoped_lock lock(uses_mutex);
  FileUse& known = uses_by_identity.try_emplace(identity, use).first->second;
  // Once this run has replaced a file, the system may give its number to another.
  if (identity_of(known.path) != identity) known = use;
  const bool reads_snapshot_again = known.role == FileRole::snapshot && role == FileRole::input;
  if (known.role != role && !reads_snapshot_again) refuse(known, use);
}

void recognise_as_snapshot(const std::string& path) {
  const std::scoped_lock lock(uses_mutex);
  const auto known = uses_by_identity.find(identity_of(path));
  if (known != uses_by_identity.end() && known->second.role == FileRole::input)
    known->second.role = FileRole::snapshot;
}

}  // namespace rabbitmq_graph
