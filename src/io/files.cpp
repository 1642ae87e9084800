#include "rabbitmq_graph/io/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>

#include "io/interrupts.hpp"
#include "io/links.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/limits.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const std::string& path, int cause) {
  const char* advice = cause == ENOSPC || cause == EDQUOT ? "; free some space or write elsewhere"
                       : cause == ENOENT                  ? "; check the path"
                                                          : "";
  // A URL given where a file belongs may hold a password.
  const std::string shown = path.find("://") == std::string::npos ? path : without_credentials(path);
  throw Error("cannot {} {}: {}{}", action, shown, std::strerror(cause), advice);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

mode_t mode_for_new_file() {
  const mode_t mask = ::umask(0);
  ::umask(mask);
  return 0666 & ~mask;
}

/// One of our own descriptors is shared and not opened anew, so that those who write after us carry on at the
/// right place.
int open_device(const std::string& path) {
  const fs::path target = link_target(path);
  std::error_code problem;
  const bool is_ours = fs::equivalent(target.parent_path(), "/proc/self/fd", problem);
  return is_ours ? ::dup(std::stoi(target.filename()))
                 : ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
}

}  // namespace

std::string read_file(const std::string& path, FileRole role) {
  assign_role(path == "-" ? "/dev/stdin" : path, role);
  const auto close = [](std::FILE* stream) { return stream == stdin ? 0 : std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> file(path == "-" ? stdin : std::fopen(path.c_str(), "rb"),
                                                         close);
  struct stat status {};
  if (!file || ::fstat(::fileno(file.get()), &status) != 0) fail("read", path, errno);
  const auto check_size = [&](std::size_t size) {
    if (size <= max_input_bytes) return;
    throw Error("{} is larger than the limit of {} MiB", path == "-" ? "stdin" : path, max_input_mib);
  };
  check_size(static_cast<std::size_t>(status.st_size));
  std::string bytes;
  bytes.reserve(static_cast<std::size_t>(status.st_size));
  char block[1U << 16U];
  while (const std::size_t count = std::fread(block, 1, sizeof block, file.get())) {
    check_size(bytes.size() + count);
    bytes.append(block, count);
  }
  if (std::ferror(file.get()) != 0) fail("read", path, errno);
  return bytes;
}

StagedFile::StagedFile(std::string path, std::string_view bytes, FileRole role) : path_(std::move(path)) {
  assign_role(path_, role);
  const fs::path target = link_target(path_);
  struct stat existing {};
  const bool exists = ::stat(path_.c_str(), &existing) == 0;
  if (exists && S_ISDIR(existing.st_mode)) fail("write", path_, EISDIR);
  if (exists && (!S_ISREG(existing.st_mode) || is_descriptor(target))) {
    device_bytes_ = bytes;
    return;
  }
  if (exists && ::access(path_.c_str(), W_OK) != 0) fail("write", path_, errno);
  std::string staged = (target.parent_path() / ".rabbitmq-graph-XXXXXX").string();
  const int descriptor = ::mkstemp(staged.data());
  if (descriptor < 0) fail("write", path_, errno);
  remove_if_interrupted(staged);
  // Only root may keep another's ownership; anyone else becomes the owner, as with any editor.
  if (exists) std::ignore = ::fchown(descriptor, existing.st_uid, existing.st_gid);
  const bool written = write_all(descriptor, bytes) &&
                       ::fchmod(descriptor, exists ? existing.st_mode & 07777 : mode_for_new_file()) == 0 &&
                       (!exists || ::fsync(descriptor) == 0);
  const int cause = errno;
  if (::close(descriptor) != 0 || !written) {
    const int reason = written ? errno : cause;
    ::unlink(staged.c_str());
    fail("write", path_, reason);
  }
  target_ = target.string();
  staged_path_ = std::move(staged);
}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : path_(std::move(other.path_)),
      target_(std::move(other.target_)),
      staged_path_(std::exchange(other.staged_path_, {})),
      device_bytes_(std::move(other.device_bytes_)) {}

StagedFile::~StagedFile() {
  if (!staged_path_.empty()) ::unlink(staged_path_.c_str());
}

void StagedFile::commit() {
  if (!target_.empty()) {
    if (std::rename(staged_path_.c_str(), target_.c_str()) != 0) fail("write", path_, errno);
    staged_path_.clear();
    return;
  }
  const int descriptor = open_device(path_);
  if (descriptor < 0) fail("write", path_, errno);
  const bool written = write_all(descriptor, device_bytes_);
  const int cause = errno;
  ::close(descriptor);
  if (!written) fail("write", path_, cause);
}

void write_stdout(std::string_view bytes) {
  assign_role("/dev/stdout", FileRole::standard_output);
  // A reader that has seen enough, such as `head`, is no failure.
  if (!write_all(STDOUT_FILENO, bytes) && errno != EPIPE) fail("write", "to stdout", errno);
}

void write_summary(std::string_view text) {
  if ((::fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) != O_RDONLY) write_stdout(text);
}

void reserve_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // `open` takes the lowest free number.
    if (::fcntl(descriptor, F_GETFD) < 0)
      ::open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace rabbitmq_graph
