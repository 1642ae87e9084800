#include "rabbitmq_graph/io/sqlite.hpp"

#include <sqlite3.h>

#include <filesystem>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/file_roles.hpp"

namespace rabbitmq_graph {

Database::Database(std::string path, Access access)
    : path_(std::move(path)), handle_(nullptr, sqlite3_close_v2) {
  // The newest rows may be in the log beside the file.
  for (const char* suffix : {"", "-wal", "-shm", "-journal"})
    assign_role(path_ + suffix, access == Access::read ? FileRole::input : FileRole::store);
  sqlite3* handle = nullptr;
  // SQLite gives relative names such as ":memory:" and "file:a" meanings of its own.
  const int status = sqlite3_open_v2(
      std::filesystem::absolute(path_).c_str(), &handle,
      SQLITE_OPEN_NOMUTEX | (access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE), nullptr);
  handle_.reset(handle);
  check(status);
  sqlite3_busy_timeout(handle, 5000);
  // A view in a file from elsewhere could compute for ever.
  if (access == Access::read) sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
}

void Database::execute(const char* sql) {
  check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr));
}

std::int64_t Database::number(const char* sql) const {
  Statement query = prepare(sql);
  return query.step() ? query.integer(0) : 0;
}

std::int64_t Database::last_row_id() const { return sqlite3_last_insert_rowid(handle_.get()); }

void Database::check(int status) const {
  if (status != SQLITE_OK && status != SQLITE_DONE)
    throw Error("{}: {}", path_, sqlite3_errmsg(handle_.get()));
}

Database::Statement::Statement(const Database& database, const char* sql)
    : database_(&database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  database.check(sqlite3_prepare_v2(database.handle_.get(), sql, -1, &handle, nullptr));
  handle_.reset(handle);
}

bool Database::Statement::step() {
  if (sqlite3_step(handle_.get()) == SQLITE_ROW) return true;
  database_->check(sqlite3_reset(handle_.get()));
  return false;
}

std::string Database::Statement::text(int column) const {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(handle_.get(), column));
  return bytes == nullptr
             ? std::string()
             : std::string(bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column)));
}

std::int64_t Database::Statement::integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

void Database::Statement::bind(int index, std::int64_t value) {
  database_->check(sqlite3_bind_int64(handle_.get(), index, value));
}

void Database::Statement::bind(int index, std::string_view value) {
  database_->check(sqlite3_bind_text64(handle_.get(), index, value.empty() ? "" : value.data(), value.size(),
                                       SQLITE_STATIC, SQLITE_UTF8));
}

void Database::Statement::bind(int index, Blob value) {
  database_->check(sqlite3_bind_blob64(handle_.get(), index, value.bytes.empty() ? "" : value.bytes.data(),
                                       value.bytes.size(), SQLITE_STATIC));
}

void Database::Statement::bind_null(int index) { database_->check(sqlite3_bind_null(handle_.get(), index)); }

}  // namespace rabbitmq_graph
