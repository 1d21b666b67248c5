// Where files come from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "widen/adapters/io/storage.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

class FileSource {
 public:
  virtual ~FileSource() = default;

  /// The folder that the files are in. Only key=value folders below it are partitions.
  virtual std::string root() const = 0;
  /// Every file, in no order.
  virtual Result<std::vector<StoredFile>> list() = 0;
  /// At least the files that came or changed since the last call; at the first call, every file.
  virtual Result<std::vector<StoredFile>> changes() { return list(); }
  virtual Result<std::optional<StoredFile>> find(const std::string& path) = 0;
  /// Whether the user spelled the file's name, or its end. Such a file is read whatever format its name tells.
  virtual bool is_named(const StoredFile& /*file*/) const { return false; }

  /// False while it is being written. `changes` must then give it again.
  virtual bool is_whole(const StoredFile& /*file*/) { return true; }
  virtual Result<LocalFile> fetch(const std::string& path) = 0;
  /// If it is not empty, it takes the place of `fetch`, and a large text file is read without a local copy.
  virtual RangeReader ranges(const StoredFile& /*file*/) { return {}; }

  /// For cleanSource: moves that version of a file or, if `to` is empty, deletes it. False if the path has another
  /// version by now, which must stay. A source that cannot tell has only the next two functions.
  virtual Result<bool> take_away(const StoredFile& file, const std::string& to) {
    WIDEN_TRY(to.empty() ? remove(file.path) : move(file.path, to));
    return true;
  }
  virtual Status move(const std::string& from, const std::string& /*to*/) { return read_only(from); }
  virtual Status remove(const std::string& path) { return read_only(path); }

 private:
  static Error read_only(const std::string& path) {
    return detail::input_error(errors::unsupported_option, "This source cannot be cleaned", "Leave out cleanSource",
                               path);
  }
};

}}  // namespace widen
