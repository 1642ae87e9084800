#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rabbitmq_graph/io/sqlite.hpp"
#include "rabbitmq_graph/model/application_names.hpp"
#include "tap/feed.hpp"

namespace rabbitmq_graph {

/// A vhost for which a tap turned tracing on, on one node.
struct TracedVhost {
  std::string node;
  std::string vhost;
  auto operator<=>(const TracedVhost&) const = default;
};

/// What is known of a publisher besides what each of its messages says.
struct PublisherDetails {
  std::string connection_name;
  Application application;
  std::string product;
  std::set<std::string> consumes;  ///< The queues that its connection reads.
  bool operator==(const PublisherDetails&) const = default;
};

/// Writes a store, which it creates if need be and holds against other taps. docs/tap.md has the schema.
class TapStore {
 public:
  explicit TapStore(const std::string& path);
  ~TapStore();

  /// These are on disk when they return.
  void remember(const TracedVhost& traced);
  void forget(const TracedVhost& traced);
  std::vector<TracedVhost> remembered() const;

  /// Each vhost has a run of its own.
  void begin_runs(Origin broker, const std::string& address, const std::vector<std::string>& vhosts);
  const std::map<std::string, std::int64_t>& runs() const { return runs_; }
  std::int64_t first_run() const { return first_run_; }

  /// The id of the last message before these runs.
  std::int64_t earlier_messages() const { return earlier_messages_; }

  /// These last once `commit` has returned.
  std::int64_t add_publisher(const MessageSender& sender);
  void name_publisher(std::int64_t publisher, const PublisherDetails& details);
  void add_stream_publisher(std::int64_t publisher, const std::string& stream);
  std::int64_t add_message(std::int64_t publisher, const TappedMessage& message);
  void strike_queue(std::int64_t message, const std::string& queue);
  void end_run(std::int64_t run, std::optional<bool> dropped);
  void commit();

  const Database& database() const { return database_; }

 private:
  /// The file, private to its owner and locked. A new one that holds nothing is removed again.
  class LockedFile {
   public:
    explicit LockedFile(std::string path);
    LockedFile(LockedFile&&) = delete;
    ~LockedFile();
    void set_used(bool is_used) { is_used_ = is_used; }

   private:
    std::string path_;
    bool is_new_;
    bool is_used_ = false;
    int descriptor_;
  };

  Database& prepared();

  LockedFile file_;
  Database database_;
  Database::Statement insert_publisher_;
  Database::Statement update_publisher_;
  Database::Statement insert_message_;
  Database::Statement strike_queue_;
  std::map<std::string, std::int64_t> runs_;
  std::int64_t first_run_ = 0;
  std::int64_t earlier_messages_ = 0;
};

}  // namespace rabbitmq_graph
