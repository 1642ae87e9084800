#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace rabbitmq_graph {

struct Blob {
  std::string_view bytes;
};

/// An SQLite file that exists. Every failure throws Error with its path.
class Database {
 public:
  enum class Access { read, write };

  class Statement {
   public:
    /// Runs a statement that yields no rows, with one value for each parameter. An empty optional is NULL.
    template <typename... Values>
    void run(const Values&... values) {
      with(values...).step();
    }

    /// Sets the parameters for `step`. Text is not copied, so it must outlive the last step.
    template <typename... Values>
    Statement& with(const Values&... values) {
      [[maybe_unused]] int index = 0;
      (bind(++index, values), ...);
      return *this;
    }

    /// Moves to the next row. After the last, the statement can be run again.
    bool step();

    /// NULL reads as empty and as 0.
    std::string text(int column) const;
    std::int64_t integer(int column) const;

   private:
    friend class Database;
    Statement(const Database& database, const char* sql);

    void bind(int index, std::int64_t value);
    void bind(int index, std::string_view value);
    void bind(int index, Blob value);
    void bind_null(int index);
    template <typename Value>
    void bind(int index, const std::optional<Value>& value) {
      value ? bind(index, *value) : bind_null(index);
    }

    const Database* database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  };

  Database(std::string path, Access access);
  Database(Database&&) = delete;

  const std::string& path() const { return path_; }

  void execute(const char* sql);
  Statement prepare(const char* sql) const { return {*this, sql}; }

  /// The first column of the first row.
  std::int64_t number(const char* sql) const;

  std::int64_t last_row_id() const;

 private:
  void check(int status) const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace rabbitmq_graph
