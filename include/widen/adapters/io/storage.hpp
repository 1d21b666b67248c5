// Where files are kept: the few things that tables and the loader ask of a file system or an object store.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/io/descriptor.hpp"
#include "widen/adapters/io/locations.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/hash.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct StoredFile {
  std::string path;  ///< Absolute, or a URL.
  std::uint64_t size = 0;
  std::int64_t modified_micros = 0;  ///< Since 1970.
  /// Tells two versions apart that have one size and time: an ETag, a generation, or a local file's ctime. It is empty
  /// where that is not known.
  std::string tag{};
  bool is_gzip_encoded = false;  ///< The store keeps it packed, whatever its name. The size is the packed one.

  friend bool operator==(const StoredFile&, const StoredFile&) = default;
};

/// A local path that can be read for as long as the pointer is held.
using LocalFile = std::shared_ptr<const std::string>;

/// Fills all of the space with a file's bytes from an offset on, or fails: with FILE_CHANGED once the file is another.
/// Several threads may call it at once.
using RangeReader = std::function<Status(std::uint64_t offset, std::span<char> space)>;

namespace detail {

inline constexpr std::string_view draft_prefix = ".draft-";

/// The bytes of one request to a store: enough that its delay counts for little.
inline constexpr std::uint64_t range_bytes = std::uint64_t{8} << 20U;

inline bool have_one_size_and_time(const StoredFile& a, const StoredFile& b) {
  return a.size == b.size && a.modified_micros == b.modified_micros;
}

/// Whether nothing tells that the file was written between two looks at it. A tag counts only if both looks have one.
inline bool is_same_version(const StoredFile& a, const StoredFile& b) {
  return have_one_size_and_time(a, b) && (a.tag == b.tag || a.tag.empty() || b.tag.empty());
}

/// Of a file's path, size and time. Tables and schema locations store sums of it.
inline std::uint64_t file_hash(const StoredFile& file) {
  const std::uint64_t hash =
      stable_hash(std::to_string(file.size) + " " + std::to_string(file.modified_micros) + " " + file.path);
  return hash ^ (hash >> 32U);
}

inline std::int64_t now_micros() {
  using namespace std::chrono;
  return duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
}

inline std::string random_uuid() {
  std::random_device device;
  std::string bytes;
  while (bytes.size() < 16) bytes += static_cast<char>(device());
  bytes[6] = static_cast<char>((bytes[6] & 0x0F) | 0x40);
  bytes[8] = static_cast<char>((bytes[8] & 0x3F) | 0x80);
  return uuid_text(bytes);
}

/// A new hidden name in a local folder. Whatever is made under it is removed with the last copy of the pointer.
/// Should that fail, a hidden file is left, as after a kill: no reader sees it, and VACUUM takes it.
inline LocalFile temporary_name(const std::string& folder) {
  return {new std::string(folder + "/" + std::string(draft_prefix) + random_uuid()), [](const std::string* name) {
            ::unlink(name->c_str());
            delete name;
          }};
}

/// A local file that is being written, and that no reader of the storage sees yet.
struct Draft {
  LocalFile name;
  Descriptor file;

  static Result<Draft> make(const std::string& folder, mode_t permissions = 0666) {
    LocalFile name = temporary_name(folder);
    WIDEN_ASSIGN(Descriptor file, Descriptor::open(*name, O_WRONLY | O_CREAT | O_EXCL, permissions));
    return Draft{std::move(name), std::move(file)};
  }
};

/// For a file that is no one's but this process's.
inline Result<Draft> temporary_draft() {
  std::error_code ignored;
  return Draft::make(std::filesystem::absolute(std::filesystem::temp_directory_path(ignored), ignored), 0600);
}

inline Error no_such_file(const std::string& path) {
  return io_error("open it", path, std::make_error_code(std::errc::no_such_file_or_directory));
}

inline Error changed_while_read(const std::string& path) {
  return input_error(errors::file_changed, "The file changed while it was read", "Run again", path);
}

struct FileStart {
  std::string bytes;
  std::uint64_t size = 0;  ///< This counts the whole file.
};

class Storage {
 public:
  /// Is asked about the path of each file and folder, from below the folder that is listed.
  using PathFilter = std::function<bool(std::string_view)>;

  virtual ~Storage() = default;

  /// The files at any depth, in no order. A folder that does not exist has none.
  virtual Result<std::vector<StoredFile>> list(const std::string& folder, const PathFilter& is_wanted) = 0;
  virtual Result<std::optional<StoredFile>> find(const std::string& path) = 0;
  virtual Result<LocalFile> fetch(const std::string& path) = 0;
  virtual Result<Draft> draft(const std::string& path) = 0;
  /// Moves that version of a file or, if `to` is empty, deletes it. False if the path has another version, which stays.
  virtual Result<bool> take_away(const StoredFile& file, const std::string& to) = 0;
  /// It is no error if the file is gone already.
  virtual Status remove(const std::string& path) = 0;

  /// Empty where files are read in place.
  virtual RangeReader ranges(const StoredFile& /*file*/) { return {}; }
  /// Fails unless `create` can keep two writers apart here. To find that out, it may leave a file in the folder.
  virtual Status check_creates(const std::string& /*folder*/) { return {}; }
  /// None if there is no such file.
  virtual Result<std::optional<std::string>> read(const std::string& path) = 0;

  /// Gives the first bytes of a file and its size, or none if there is no such file. A store reads all of it, since
  /// that
  /// takes one request and not two.
  virtual Result<std::optional<FileStart>> read_start(const std::string& path, std::size_t most) {
    WIDEN_ASSIGN(const std::optional<std::string> text, read(path));
    return text ? std::optional(FileStart{text->substr(0, most), text->size()}) : std::nullopt;
  }

  /// A draft that holds these bytes.
  Result<Draft> draft_of(const std::string& path, std::string_view bytes) {
    Result<Draft> made = draft(path);
    if (made) WIDEN_TRY(made->file.write(bytes));
    return made;
  }

  /// Makes the file appear whole and for good, in the place of any other. After an error it may be there or not.
  Status replace(const Draft& draft, const std::string& path) {
    WIDEN_TRY(place(draft, path, true));
    return make_lasting(path);
  }

  Status replace(std::string_view bytes, const std::string& path) {
    WIDEN_ASSIGN(const Draft made, draft_of(path, bytes));
    return replace(made, path);
  }

  /// The same, but false if another file has the path. A request can take effect and still fail, or be sent again and
  /// meet its own file, as link(2) does on NFS. So any answer but yes is checked against what is there.
  Result<bool> create(const Draft& draft, const std::string& path) {
    Result<bool> is_placed = place(draft, path, false);
    if (!is_placed || !*is_placed) {
      const Result<std::optional<std::string>> there = read(path);
      if (!is_placed && (!there || !*there)) return is_placed;
      WIDEN_TRY(there);
      WIDEN_ASSIGN(const std::string ours, read_whole_file(*draft.name));
      if (*there != ours) return false;
    }
    WIDEN_TRY(make_lasting(path));
    return true;
  }

  Result<bool> create(std::string_view bytes, const std::string& path) {
    WIDEN_ASSIGN(const Draft made, draft_of(path, bytes));
    return create(made, path);
  }

 protected:
  /// False if the path is taken, unless it `replaces`.
  virtual Result<bool> place(const Draft& draft, const std::string& path, bool replaces) = 0;
  /// Lets a file that was placed outlast a loss of power.
  virtual Status make_lasting(const std::string& path) = 0;
};

}  // namespace detail
}}  // namespace widen
