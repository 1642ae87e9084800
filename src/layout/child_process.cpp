#include "layout/child_process.hpp"

#include <fcntl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

// Statuses that Graphviz's own calls of `exit` do not use.
constexpr int job_returned = 80;
constexpr int job_threw = 81;

/// Parts what a job wrote from why it then failed.
constexpr char before_reason = '\0';

/// The limit is on processor time, or a busy machine would draw another picture than an idle one. The clock
/// ends only a child that hangs, after so many times as long.
constexpr int patience_with_waiting = 10;

void end_after(std::chrono::milliseconds time, decltype(ITIMER_REAL) clock, int signal) {
  const itimerval timer{{}, {time.count() / 1000, static_cast<suseconds_t>(time.count() % 1000 * 1000)}};
  std::signal(signal, SIG_DFL);
  setitimer(clock, &timer, nullptr);
}

[[noreturn]] void be_child(const ChildJob& job, std::chrono::milliseconds limit, int pipe_end) {
  // The child keeps its own time, so that it ends even if we are killed first.
  end_after(limit, ITIMER_PROF, SIGPROF);
  end_after(limit * patience_with_waiting, ITIMER_REAL, SIGALRM);
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);

  std::FILE* stream = fdopen(pipe_end, "w");
  int status = job_returned;
  try {
    job(stream);
  } catch (const std::exception& error) {
    status = job_threw;
    std::fprintf(stream, "%c%s", before_reason, error.what());
  }
  _exit(std::fflush(stream) == 0 && std::ferror(stream) == 0 ? status : 1);
}

std::string read_to_end(int descriptor) {
  std::string bytes;
  std::array<char, 1U << 16U> buffer;
  while (const ssize_t count = read(descriptor, buffer.data(), buffer.size())) {
    if (count > 0) bytes.append(buffer.data(), static_cast<std::size_t>(count));
    if (count < 0 && errno != EINTR) break;
  }
  return bytes;
}

}  // namespace

ChildResult run_in_child(const ChildJob& job, std::chrono::milliseconds limit) {
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0) throw Error("cannot start a process to draw in: {}", std::strerror(errno));
  if (child == 0) {
    close(ends[0]);
    be_child(job, limit, ends[1]);
  }
  close(ends[1]);
  std::string bytes = read_to_end(ends[0]);
  close(ends[0]);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;

  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM)) {
    return {false, fmt::format("it took more than {} s", std::chrono::duration<double>(limit).count())};
  }
  if (WIFSIGNALED(status)) return {false, fmt::format("it crashed: {}", strsignal(WTERMSIG(status)))};
  const int code = WEXITSTATUS(status);
  if (code != job_returned && code != job_threw)
    return {false, fmt::format("it gave up with status {}", code)};
  if (code == job_threw) return {false, bytes.substr(bytes.rfind(before_reason) + 1)};
  return {true, std::move(bytes)};
}

}  // namespace rabbitmq_graph
