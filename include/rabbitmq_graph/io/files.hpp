#pragma once

#include <string>
#include <string_view>

#include "rabbitmq_graph/io/file_roles.hpp"

namespace rabbitmq_graph {

/// The bytes of a file, or of stdin for "-". Throws Error past the size limit.
std::string read_file(const std::string& path, FileRole role = FileRole::input);

/// New content for a file, written beside it and put in its place by `commit`. Until then the file is
/// untouched, so a run can stage all of its outputs before it replaces any. The file's mode is kept and a
/// symbolic link is followed. A device, a pipe or a descriptor such as /dev/fd/1 is written at `commit`.
class StagedFile {
 public:
  StagedFile(std::string path, std::string_view bytes, FileRole role);
  StagedFile(StagedFile&& other) noexcept;
  StagedFile& operator=(StagedFile&&) = delete;
  ~StagedFile();

  void commit();

 private:
  std::string path_;
  std::string target_;
  std::string staged_path_;
  std::string device_bytes_;
};

/// Throws Error if stdout does not take it all.
void write_stdout(std::string_view bytes);

/// For an account of work whose result lies elsewhere: a closed stdout is no failure.
void write_summary(std::string_view text);

/// Occupies any of descriptors 0 to 2 that is closed, so that no file or socket gets its number and with it
/// our messages. Using it still fails.
void reserve_standard_descriptors();

}  // namespace rabbitmq_graph
