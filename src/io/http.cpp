#include "rabbitmq_graph/io/http.hpp"

#include <chrono>
#include <list>
#include <map>

#include "io/http_transfer.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {
namespace {

using Clock = std::chrono::steady_clock;

/// An account without the monitoring tag makes a request for each queue, and each waits for a round trip.
constexpr std::size_t most_at_once = 64;
constexpr int most_retries = 3;
constexpr int most_redirects = 5;
constexpr std::chrono::milliseconds first_pause{200};
constexpr int poll_milliseconds = 50;

thread_local std::stop_token stop_of_thread;

}  // namespace

struct HttpClient::State {
  struct Job {
    HttpRequest request;
    HttpClient::Handler handler;
    int retries = 0;
    int redirects = 0;
    Clock::time_point not_before;
    std::unique_ptr<HttpTransfer> transfer;
  };

  TransportOptions options;
  Credentials credentials;
  std::unique_ptr<CURLSH, decltype(&curl_share_cleanup)> share{curl_share_init(), curl_share_cleanup};
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi{curl_multi_init(), curl_multi_cleanup};
  std::list<std::unique_ptr<Job>> waiting;
  std::map<CURL*, std::unique_ptr<Job>> running;

  void start_due() {
    while (running.size() < most_at_once && !waiting.empty() && waiting.front()->not_before <= Clock::now()) {
      auto job = std::move(waiting.front());
      waiting.pop_front();
      job->transfer = std::make_unique<HttpTransfer>(job->request, options, credentials, share.get());
      CURL* handle = job->transfer->handle();
      running.emplace(handle, std::move(job));
      curl_multi_add_handle(multi.get(), handle);
    }
  }

  void complete(CURL* handle, CURLcode result) {
    curl_multi_remove_handle(multi.get(), handle);
    auto job = std::move(running.extract(handle).mapped());
    if (job->request.repeatable && job->retries < most_retries && job->transfer->failed_in_passing(result)) {
      job->not_before = Clock::now() + first_pause * (1 << job->retries++);
      waiting.push_front(std::move(job));
      return;
    }
    HttpReply reply = job->transfer->finish(result);
    if (auto location = job->transfer->redirect()) {
      if (++job->redirects > most_redirects)
        throw Error("{} redirects in a loop", without_credentials(*location));
      job->request.url = std::move(*location);
      waiting.push_front(std::move(job));
      return;
    }
    try {
      job->handler(reply);
    } catch (const Error& error) {
      // A reply that makes no sense may be the proxy's own.
      if (!job->transfer->proxy()) throw;
      throw Error("{}; the request went through {}", error.what(), job->transfer->proxy()->description);
    }
  }

  void run() {
    while (!waiting.empty() || !running.empty()) {
      if (stop_of_thread.stop_requested()) throw Error("the request was abandoned");
      start_due();
      int count = 0;
      curl_multi_perform(multi.get(), &count);
      // One reply at a time, so that whatever its handler enqueues is sent before the next is parsed.
      if (const CURLMsg* message = curl_multi_info_read(multi.get(), &count)) {
        complete(message->easy_handle, message->data.result);
      } else {
        curl_multi_poll(multi.get(), nullptr, 0, poll_milliseconds, nullptr);
      }
    }
  }

  void abandon() {
    for (const auto& entry : running) curl_multi_remove_handle(multi.get(), entry.first);
    running.clear();
    waiting.clear();
  }
};

void abandon_requests_on(std::stop_token stop) { stop_of_thread = std::move(stop); }

HttpClient::HttpClient(TransportOptions options, Credentials credentials) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  state_ = std::make_unique<State>();
  state_->options = std::move(options);
  state_->credentials = std::move(credentials);
  curl_share_setopt(state_->share.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
  curl_share_setopt(state_->share.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
}

HttpClient::~HttpClient() { state_->abandon(); }

void HttpClient::enqueue(HttpRequest request, Handler handler) {
  state_->waiting.push_back(std::make_unique<State::Job>(State::Job{std::move(request), std::move(handler)}));
}

void HttpClient::wait() {
  try {
    state_->run();
  } catch (...) {
    state_->abandon();
    throw;
  }
}

HttpReply HttpClient::send(HttpRequest request) {
  HttpReply result;
  enqueue(std::move(request), [&](HttpReply& reply) { result = std::move(reply); });
  wait();
  return result;
}

}  // namespace rabbitmq_graph
