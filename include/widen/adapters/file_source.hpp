// Where files come from.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "widen/adapters/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Describes one version of a file, as a listing shows it.
struct StoredFile {
  std::string path;  ///< This is absolute, or a URL.
  std::uint64_t size = 0;
  std::int64_t modified_micros = 0;  ///< This counts from 1970.
  /// This tells two versions apart that have one size and time. It is an ETag, a generation or a local file's ctime,
  /// and is empty where none is known.
  std::string tag{};
  bool is_gzip_encoded = false;  ///< The store keeps it packed, whatever its name. The size is the packed one.

  friend bool operator==(const StoredFile&, const StoredFile&) = default;
};

/// Points to a local path that can be read for as long as the pointer is held.
using LocalFile = std::shared_ptr<const std::string>;

/// Lists and fetches the files that a loader takes. Implement it to load from a place that widen does not know.
class FileSource {
 public:
  /// Fills all of the space with a file's bytes from an offset on, or fails: with FILE_CHANGED once the file is
  /// another. Several threads may call it at once.
  using RangeReader = std::function<Status(std::uint64_t offset, std::span<char> space)>;

  virtual ~FileSource() = default;

  /// Gives the folder that the files are in. Only key=value folders below it are partitions.
  virtual std::string root() const = 0;

  /// Gives every file, in any order.
  virtual Result<std::vector<StoredFile>> list() = 0;

  /// Gives at least the files that came or changed since the last call. The first call gives every file.
  virtual Result<std::vector<StoredFile>> changes() { return list(); }

  /// Gives the file that is at this path now, or none.
  virtual Result<std::optional<StoredFile>> find(const std::string& path) = 0;

  /// Tells whether the user spelled the file's name, or its end. Such a file is read whatever format its name tells.
  virtual bool is_named(const StoredFile& /*file*/) const { return false; }

  /// Gives false while the file is being written. `changes` must then give it again.
  virtual bool is_whole(const StoredFile& /*file*/) { return true; }

  /// Gives a local path with the file's bytes.
  virtual Result<LocalFile> fetch(const std::string& path) = 0;

  /// If this gives a reader, that takes the place of `fetch`, and a large text file is read without a local copy.
  virtual RangeReader ranges(const StoredFile& /*file*/) { return {}; }

  /// Moves that version of a file for cleanSource or, if `to` is empty, deletes it. It gives false if the path has
  /// another version by now, which must stay. A source that cannot tell needs only the next two functions.
  virtual Result<bool> take_away(const StoredFile& file, const std::string& to);
  virtual Status move(const std::string& from, const std::string& to);
  virtual Status remove(const std::string& path);

 private:
  static Error read_only(const std::string& path);
};

/// Opens a folder, a glob or one file, local or in an object store. `left_out` names folders inside it that hold no
/// input, such as the table.
Result<std::shared_ptr<FileSource>> open_source(const std::string& location, const Options& options,
                                                const Libraries& libraries, std::vector<std::string> left_out = {});

namespace detail {

using RangeReader = FileSource::RangeReader;

}  // namespace detail

}}  // namespace widen
