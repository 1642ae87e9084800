#pragma once

#include <string>
#include <string_view>

namespace rabbitmq_graph {

/// The bytes of a file, or of stdin for "-". Throws Error past the size limit.
std::string read_file(const std::string& path);

/// New content for a file, written beside it and put in its place by `commit`. Until then the file is
/// untouched, so a run can stage all of its outputs before it replaces any. The file's mode is kept and a
/// symbolic link is followed. A device or pipe is written at `commit`.
class StagedFile {
 public:
  StagedFile(std::string path, std::string_view bytes);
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

/// Whether two paths lead to one regular file, which need not exist yet.
bool same_file(const std::string& a, const std::string& b);

}  // namespace rabbitmq_graph
