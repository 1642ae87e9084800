#include "tap/store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/sources/tap_store.hpp"

namespace rabbitmq_graph {
namespace {

namespace fs = std::filesystem;

constexpr const char* schema_1 = R"(
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  broker TEXT NOT NULL,
  address TEXT NOT NULL,
  vhost TEXT NOT NULL,
  started INTEGER NOT NULL,
  ended INTEGER,
  dropped INTEGER
);
CREATE TABLE publishers (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs,
  connection TEXT NOT NULL,
  account TEXT NOT NULL,
  connection_name TEXT NOT NULL,
  application TEXT NOT NULL,
  named_by TEXT NOT NULL
);
CREATE TABLE messages (
  id INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  publisher INTEGER NOT NULL REFERENCES publishers,
  exchange TEXT NOT NULL,
  routing_key TEXT NOT NULL,
  queues TEXT NOT NULL,
  size INTEGER NOT NULL,
  headers TEXT,
  body BLOB
);
CREATE TABLE tracing (
  node TEXT NOT NULL,
  vhost TEXT NOT NULL,
  PRIMARY KEY (node, vhost)
);
CREATE VIEW traffic AS
  SELECT messages.id, run, strftime('%Y-%m-%d %H:%M:%f', time / 1000.0, 'unixepoch') AS time, vhost, application,
         account, exchange, routing_key, queues, size, headers, body
  FROM messages JOIN publishers ON publishers.id = publisher JOIN runs ON runs.id = run;
)";

/// A new store takes the same way to the present version as an old one.
constexpr const char* migration_to_2 = R"(
ALTER TABLE publishers ADD COLUMN product TEXT NOT NULL DEFAULT '';
ALTER TABLE publishers ADD COLUMN consumes TEXT NOT NULL DEFAULT '[]';
CREATE TABLE stream_publishers (
  publisher INTEGER NOT NULL REFERENCES publishers,
  stream TEXT NOT NULL,
  PRIMARY KEY (publisher, stream)
);
PRAGMA user_version = 2;
)";

}  // namespace

TapStore::LockedFile::LockedFile(std::string path) : path_(std::move(path)) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  is_new_ = !fs::exists(fs::symlink_status(path_, ignored));
  if (path_ == "-" || (fs::exists(status) && !fs::is_regular_file(status))) {
    throw Error("--store={} must name a regular file", path_);
  }
  descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor_ < 0) throw Error("cannot write {}: {}", path_, std::strerror(errno));
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw Error("another tap is writing {}; give each tap a store of its own", path_);
  }
}

TapStore::LockedFile::~LockedFile() {
  if (is_new_ && !is_used_) unlink(path_.c_str());
  close(descriptor_);
}

TapStore::TapStore(const std::string& path)
    : file_(path),
      database_(path, Database::Access::write),
      insert_publisher_(
          prepared().prepare("INSERT INTO publishers VALUES (NULL, ?, ?, ?, '', '', '', '', '[]')")),
      update_publisher_(database_.prepare("UPDATE publishers SET connection_name = ?, application = ?, "
                                          "named_by = ?, product = ?, consumes = ? WHERE id = ?")),
      insert_message_(database_.prepare("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)")),
      strike_queue_(database_.prepare("UPDATE messages SET queues = (SELECT json_group_array(value) "
                                      "FROM json_each(queues) WHERE value != ?) WHERE id = ?")) {
  // A transaction is always open. With a write-ahead log, readers do not hold the tap up.
  database_.execute("COMMIT; PRAGMA journal_mode = WAL; BEGIN");
}

Database& TapStore::prepared() {
  const bool is_new = database_.number("PRAGMA page_count") == 0;
  if (!is_new) require_tap_store(database_);
  std::error_code failure;
  fs::permissions(database_.path(), fs::perms::owner_read | fs::perms::owner_write, failure);
  if (failure) throw Error("cannot make {} private: {}", database_.path(), failure.message());
  // The constructor commits this, once its statements have shown that the store is whole.
  database_.execute("BEGIN");
  if (is_new)
    database_.execute(fmt::format("PRAGMA application_id = {}; {}", tap_store_id, schema_1).c_str());
  if (database_.number("PRAGMA user_version") < 2) database_.execute(migration_to_2);
  return database_;
}

/// Leaves one self-contained file, which opens on a read-only disk too.
TapStore::~TapStore() {
  try {
    database_.execute("ROLLBACK; PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE");
  } catch (const Error&) {
    // A reader has the store open. It keeps its log, and is whole all the same.
    return;
  }
}

void TapStore::remember(const TracedVhost& traced) {
  database_.prepare("INSERT OR IGNORE INTO tracing VALUES (?, ?)").run(traced.node, traced.vhost);
  commit();
  file_.set_used(true);
}

void TapStore::forget(const TracedVhost& traced) {
  database_.prepare("DELETE FROM tracing WHERE node = ? AND vhost = ?").run(traced.node, traced.vhost);
  commit();
  file_.set_used(!runs_.empty());
}

std::vector<TracedVhost> TapStore::remembered() const {
  std::vector<TracedVhost> all;
  for (auto row = database_.prepare("SELECT node, vhost FROM tracing"); row.step();) {
    all.push_back({row.text(0), row.text(1)});
  }
  return all;
}

void TapStore::begin_runs(Origin broker, const std::string& address, const std::vector<std::string>& vhosts) {
  first_run_ = database_.number("SELECT max(id) FROM runs") + 1;
  for (const std::string& vhost : vhosts) {
    database_.prepare("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, NULL, NULL)")
        .run(name_of(broker), address, vhost, milliseconds_since_1970());
    runs_[vhost] = database_.last_row_id();
  }
  earlier_messages_ = database_.number("SELECT max(id) FROM messages");
  commit();
  file_.set_used(true);
}

void TapStore::end_run(std::int64_t run, std::optional<bool> dropped) {
  database_.prepare("UPDATE runs SET ended = ?, dropped = ? WHERE id = ?")
      .run(milliseconds_since_1970(), dropped, run);
}

std::int64_t TapStore::add_publisher(const MessageSender& sender) {
  insert_publisher_.run(runs_.at(sender.vhost), sender.connection, sender.account);
  return database_.last_row_id();
}

void TapStore::name_publisher(std::int64_t publisher, const PublisherDetails& details) {
  update_publisher_.run(details.connection_name, details.application.name,
                        name_of(details.application.named_by), details.product,
                        lenient_json_text(details.consumes), publisher);
}

void TapStore::add_stream_publisher(std::int64_t publisher, const std::string& stream) {
  database_.prepare("INSERT OR IGNORE INTO stream_publishers VALUES (?, ?)").run(publisher, stream);
}

std::int64_t TapStore::add_message(std::int64_t publisher, const TappedMessage& message) {
  const std::string queues = lenient_json_text(message.queues);
  insert_message_.run(message.time, publisher, message.exchange, message.routing_key, queues, message.size,
                      message.headers, message.body ? std::optional(Blob{*message.body}) : std::nullopt);
  return database_.last_row_id();
}

void TapStore::strike_queue(std::int64_t message, const std::string& queue) {
  strike_queue_.run(queue, message);
}

void TapStore::commit() { database_.execute("COMMIT; BEGIN"); }

}  // namespace rabbitmq_graph
