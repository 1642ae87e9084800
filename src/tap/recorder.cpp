#include "tap/recorder.hpp"

#include <atomic>
#include <csignal>
#include <thread>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// The most that `kill -9` can lose.
constexpr auto commit_interval = 200ms;
constexpr std::size_t max_batch = 10'000;

/// RabbitMQ describes new connections every 5 s by default.
constexpr auto patience_for_names = 7s;

std::atomic<bool> stop_requested = false;

void request_stop(int /*signal*/) { stop_requested = true; }

std::atomic<bool> suspension_requested = false;

/// Holds Ctrl-Z back for as long as it lives, and then lets it take effect.
class SuspensionDelay {
 public:
  SuspensionDelay() : usual_(std::signal(SIGTSTP, [](int) { suspension_requested = true; })) {}
  SuspensionDelay(SuspensionDelay&&) = delete;
  ~SuspensionDelay() {
    std::signal(SIGTSTP, usual_);
    if (suspension_requested.exchange(false)) std::raise(SIGTSTP);
  }

 private:
  void (*usual_)(int);
};

}  // namespace

void catch_stop_signals() {
  // Under nohup, a hang-up must go on being ignored.
  if (std::signal(SIGHUP, request_stop) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU})
    std::signal(signal, request_stop);
  // These become errors of the write that caused them.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

Recorder::Recorder(Feed& feed, TapStore& store, ConnectionLister list_connections, QueueLister list_queues)
    : feed_(feed),
      store_(store),
      names_(store, std::move(list_connections)),
      queues_(store, std::move(list_queues)) {}

void Recorder::listen(std::optional<std::chrono::milliseconds> duration,
                      const std::function<bool()>& may_go_on) {
  const Clock::time_point end = duration ? Clock::now() + *duration : Clock::time_point::max();
  const auto goes_on = [&] { return !stop_requested && Clock::now() < end && may_go_on(); };
  while (goes_on()) {
    // The broker would go on sending to a suspended tap, so the feed is told first.
    const SuspensionDelay delay;
    do {
      take_batch();
    } while (!suspension_requested && goes_on());
    if (suspension_requested) feed_.prepare_for_pause();
  }
}

void Recorder::drain() {
  feed_.wind_down();
  while (!feed_.is_drained()) take_batch();

  names_.hurry();
  queues_.hurry();
  // A further signal ends the wait.
  stop_requested = false;
  const Clock::time_point end = Clock::now() + patience_for_names;
  while ((names_.is_waiting() || queues_.is_waiting()) && !stop_requested && Clock::now() < end) {
    progress("waiting for the broker to list the newest publishers and queues");
    std::this_thread::sleep_for(20ms);
    names_.update();
    queues_.update();
  }
  progress("");
  if (queues_.is_waiting()) notice("the last messages to queues that do not exist may look delivered");
  store_.commit();
}

void Recorder::end_runs() {
  for (const auto& [vhost, run] : store_.runs()) store_.end_run(run, feed_.dropped(vhost));
  store_.commit();
}

void Recorder::take_batch() {
  names_.update();
  queues_.update();
  const Clock::time_point end = Clock::now() + commit_interval;
  for (std::size_t taken = 0; taken < max_batch && Clock::now() < end && !feed_.is_drained();) {
    std::optional<TappedMessage> message;
    try {
      message = feed_.next(commit_interval / 2);
    } catch (const Error&) {
      store_.commit();
      throw;
    }
    if (!message) continue;
    queues_.note(store_.add_message(names_.row_of(message->sender), *message), *message);
    ++taken;
    ++recorded_;
  }
  store_.commit();
  feed_.acknowledge();
  progress(count_of(recorded_, "message") + " recorded");
}

}  // namespace rabbitmq_graph
