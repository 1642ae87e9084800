#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <future>
#include <optional>
#include <stop_token>
#include <string>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/http.hpp"
#include "rabbitmq_graph/io/terminal.hpp"

namespace rabbitmq_graph {

/// Puts one question to a broker's API again and again, on another thread, so that neither reading messages
/// nor stopping ever waits for the API.
template <typename Answer>
class Inquiry {
 public:
  using Clock = std::chrono::steady_clock;

  struct Outcome {
    Clock::time_point asked_at;
    std::optional<Answer> answer;  ///< Empty if the API failed.
  };

  /// An empty `question` is never asked. The first failure is reported, with that `consequence`.
  Inquiry(std::function<Answer()> question, std::string consequence)
      : question_(std::move(question)), consequence_(std::move(consequence)) {}
  Inquiry(Inquiry&&) = delete;
  ~Inquiry() { stop_.request_stop(); }

  bool is_possible() const { return question_ != nullptr; }

  /// Asks if the last answer is that old, and the broker has rested ten times as long as it took. Returns
  /// whether it asked.
  bool ask_after(Clock::duration pause) {
    if (!question_ || pending_.valid()) return false;
    if (!is_hurried_) pause = std::max(pause, (answered_at_ - asked_at_) * 10);
    if (Clock::now() < answered_at_ + pause) return false;
    asked_at_ = Clock::now();
    pending_ = std::async(std::launch::async, [this] {
      abandon_requests_on(stop_.get_token());
      Answer answer = question_();
      answered_at_ = Clock::now();
      return answer;
    });
    return true;
  }

  /// No more rests: at the end of a run, one could outlast the wait for the last answers.
  void hurry() { is_hurried_ = true; }

  /// Each outcome once, when it has come.
  std::optional<Outcome> take() {
    if (!pending_.valid() || pending_.wait_for(Clock::duration::zero()) != std::future_status::ready)
      return std::nullopt;
    try {
      return Outcome{asked_at_, pending_.get()};
    } catch (const Error& error) {
      if (!std::exchange(has_failed_, true)) notice(fmt::format("{}: {}", consequence_, error.what()));
      answered_at_ = Clock::now();
      return Outcome{asked_at_};
    }
  }

 private:
  std::function<Answer()> question_;
  std::string consequence_;
  Clock::time_point asked_at_;
  Clock::time_point answered_at_;
  bool is_hurried_ = false;
  bool has_failed_ = false;
  std::stop_source stop_;
  std::future<Answer> pending_;  ///< Last, since its destructor waits for the thread.
};

}  // namespace rabbitmq_graph
