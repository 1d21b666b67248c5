// A SQLite database, with failures as errors.
#pragma once

#include <sqlite3.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Database {
 public:
  struct Row {
    sqlite3_stmt* statement;

    bool has(int column) const {
      return column < sqlite3_column_count(statement) && sqlite3_column_type(statement, column) != SQLITE_NULL;
    }
    std::int64_t number(int column) const { return sqlite3_column_int64(statement, column); }
    std::string text(int column) const {
      const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
      return {bytes == nullptr ? "" : bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement, column))};
    }

    // These leave the field as it is where the row has a null, or no such column.
    void read(int column, std::string& field) const {
      if (has(column)) field = text(column);
    }

    void read(int column, std::optional<std::int64_t>& field) const {
      if (has(column)) field = number(column);
    }

    template <class Number>
    void read(int column, Number& field) const {
      if (has(column)) field = static_cast<Number>(number(column));
    }
  };

  static Result<Database> open(std::string path, bool creates);

  Status run(const char* script);

  /// `sql` is a literal. Text is bound as bytes, since a path need not be UTF-8.
  template <class OnRow, class... Values>
  Status query(const char* sql, OnRow on_row, const Values&... values) {
    if (sql != prepared_sql_) {
      sqlite3_stmt* made = nullptr;
      if (sqlite3_prepare_v2(handle_.get(), sql, -1, &made, nullptr) != SQLITE_OK) return failure();
      prepared_.reset(made);
      prepared_sql_ = sql;
    }
    [[maybe_unused]] int position = 0;
    int code = (... && (bind(++position, values) == SQLITE_OK)) ? SQLITE_ROW : SQLITE_ERROR;
    while (code == SQLITE_ROW && (code = sqlite3_step(prepared_.get())) == SQLITE_ROW) on_row(Row{prepared_.get()});
    Status status = code == SQLITE_DONE ? Status() : failure();
    sqlite3_reset(prepared_.get());
    return status;
  }

  template <class Work>
  Status transact(Work work) {
    WIDEN_TRY(run("BEGIN IMMEDIATE"));
    Status status = work();
    if (status) status = run("COMMIT");
    if (!status) static_cast<void>(run("ROLLBACK"));
    return status;
  }

 private:
  struct Closer {
    void operator()(sqlite3* handle) const { sqlite3_close_v2(handle); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };

  Database(sqlite3* handle, std::string path) : handle_(handle), path_(std::move(path)) {}

  int bind(int position, const std::string& text);
  int bind(int position, const std::optional<std::int64_t>& number);
  template <class Number>
  int bind(int position, Number number) {
    return sqlite3_bind_int64(prepared_.get(), position, static_cast<std::int64_t>(number));
  }

  Error failure() const;

  std::unique_ptr<sqlite3, Closer> handle_;
  std::string path_;
  std::unique_ptr<sqlite3_stmt, Closer> prepared_;
  const char* prepared_sql_ = nullptr;
};

}}}  // namespace widen
