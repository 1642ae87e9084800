#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

namespace rabbitmq_graph {

/// As curl's options of the same names.
struct TransportOptions {
  std::string cacert;
  std::string cert;
  std::string key;
  bool insecure = false;
  double timeout_seconds = 120;  ///< For each request.
};

/// A bearer token if there is one, else Basic login if there is a user.
struct Credentials {
  std::string user;
  std::string password;
  std::string token;
};

struct FormPart {
  std::string name;
  std::string data;
  std::string filename;  ///< Set for an upload.
};

struct HttpRequest {
  std::string url;  ///< Without credentials: errors print it.
  std::string method = "GET";
  std::vector<std::string> headers;  ///< `Name: value`
  std::string body;
  std::vector<FormPart> form;  ///< Sent as multipart/form-data in place of `body`.
  bool repeatable = true;      ///< May be sent again after a reset, a 502, a 503 or a 504.
};

struct HttpReply {
  long status = 0;
  std::string body;  ///< Whole and decompressed.
  std::string url;   ///< Where the reply came from, after any redirect.
};

/// Sends requests concurrently over shared connections and cookies. Redirects are followed within the origin
/// only. A transport failure throws Error; any HTTP status is the caller's to judge.
class HttpClient {
 public:
  using Handler = std::function<void(HttpReply&)>;

  HttpClient(TransportOptions options, Credentials credentials);
  ~HttpClient();

  /// `handler` runs inside `wait`, as soon as the reply is whole, and may enqueue more.
  void enqueue(HttpRequest request, Handler handler);

  /// Returns when every request is answered. After it throws, none is pending.
  void wait();

  HttpReply send(HttpRequest request);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Makes the calling thread's requests throw Error soon after a stop is requested.
void abandon_requests_on(std::stop_token stop);

}  // namespace rabbitmq_graph
