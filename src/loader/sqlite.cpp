#include "loader/sqlite.hpp"

#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<Database> Database::open(std::string path, bool creates) {
  sqlite3* handle = nullptr;
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (creates ? SQLITE_OPEN_CREATE : 0);
  const int code = sqlite3_open_v2(path.c_str(), &handle, flags, nullptr);
  Database database(handle, std::move(path));
  if (code != SQLITE_OK) return database.failure();
  sqlite3_busy_timeout(handle, 60'000);
  return database;
}

Status Database::run(const char* script) {
  return sqlite3_exec(handle_.get(), script, nullptr, nullptr, nullptr) == SQLITE_OK ? Status() : failure();
}

int Database::bind(int position, const std::string& text) {
  return sqlite3_bind_blob64(prepared_.get(), position, text.c_str(), text.size(), nullptr);
}

int Database::bind(int position, const std::optional<std::int64_t>& number) {
  return number ? bind(position, *number) : sqlite3_bind_null(prepared_.get(), position);
}

Error Database::failure() const {
  const int code = sqlite3_errcode(handle_.get());
  const std::string problem = sqlite3_errmsg(handle_.get());
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR)
    return input_error(errors::invalid_checkpoint, "The checkpoint is damaged: " + problem,
                       "Restore it; a new one would load every file again", path_);
  Error error = input_error(errors::io_error, "Cannot use the checkpoint: " + problem,
                            "Check the path, its permissions and the free space", path_);
  error.may_pass = code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_BUSY;
  return error;
}

}}}  // namespace widen
