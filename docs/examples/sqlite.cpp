// Keeps the SQLite table `data` in step with a drifting feed: sqlite DATABASE < FILE.csv
#include <sqlite3.h>
#include <cmath>
#include <iostream>

#include "widen/widen.hpp"

sqlite3* database = nullptr;

// Runs one statement with these parameters, and gives the first cell of its answer.
widen::Result<std::string> run(const std::string& sql, const std::function<int(sqlite3_stmt*)>& bind = nullptr) {
  sqlite3_stmt* made = nullptr;
  int code = sqlite3_prepare_v2(database, sql.c_str(), -1, &made, nullptr);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(made, sqlite3_finalize);
  if (code == SQLITE_OK && bind) code = bind(made);
  if (code == SQLITE_OK) code = sqlite3_step(made);
  if (code != SQLITE_ROW && code != SQLITE_DONE) return widen::Error{{}, "SQLITE", sqlite3_errmsg(database)};
  return std::string(code == SQLITE_ROW ? reinterpret_cast<const char*>(sqlite3_column_text(made, 0)) : "");
}

int bind_value(sqlite3_stmt* statement, int at, const widen::ColumnView& column, std::size_t row) {
  const auto bind = [&]<class T>(const T& value) {
    if constexpr (std::is_integral_v<T>) return sqlite3_bind_int64(statement, at, value);
    if constexpr (std::is_same_v<T, double>) {
      if (!std::isnan(value)) return sqlite3_bind_double(statement, at, value);  // SQLite would make a NaN null.
    }
    const auto text = column.text(row).value();  // A decimal keeps every digit as text.
    return text ? sqlite3_bind_text64(statement, at, text->data(), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8) : 0;
  };
  return column.visit(row, bind).value();
}

widen::Result<std::string> load(const std::string& csv) {
  WIDEN_TRY(run("BEGIN IMMEDIATE"));  // The changes, the rows and the feed's state are committed together.
  WIDEN_TRY(run("CREATE TABLE IF NOT EXISTS feed (id INTEGER PRIMARY KEY, state TEXT NOT NULL)"));
  WIDEN_ASSIGN(const std::string saved, run("SELECT state FROM feed"));
  WIDEN_ASSIGN(widen::Feed feed, saved.empty() ? widen::Feed() : widen::Feed::restore(saved));
  const widen::Schema before = feed.schema();
  WIDEN_ASSIGN(const auto step, feed.read<widen::Csv>(csv));
  WIDEN_ASSIGN(const auto changes, widen::to_alter_table(before, feed.schema(), "data", widen::SqlDialect::sqlite));
  for (const std::string& change : changes) WIDEN_TRY(run(change));
  WIDEN_ASSIGN(const std::string insert, widen::to_insert(*step.rows.schema, "data", widen::SqlDialect::sqlite));
  for (std::size_t row = 0; row < step.rows.rows(); ++row) {
    WIDEN_TRY(run(insert, [&](sqlite3_stmt* statement) {
      int code = SQLITE_OK;
      for (std::size_t i = 0; code == SQLITE_OK && i < step.rows.schema->fields.size(); ++i)
        code = bind_value(statement, static_cast<int>(i + 1), step.rows.column(i).value(), row);
      return code;
    }));
  }
  WIDEN_TRY(run("REPLACE INTO feed VALUES (1, '" + feed.state() + "')"));  // A state has no quotes.
  return run("COMMIT");
}

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): only if memory runs out.
  if (count != 2 || sqlite3_open(words[1], &database) != SQLITE_OK) return 2;
  load({std::istreambuf_iterator<char>(std::cin), {}}).value();
  return sqlite3_close(database);
}
