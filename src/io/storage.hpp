// Where files are kept: the few things that tables and the loader ask of a file system or an object store.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/descriptor.hpp"
#include "widen/adapters/file_source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::string_view draft_prefix = ".draft-";

/// The bytes of one request to a store: enough that its delay counts for little.
inline constexpr std::uint64_t range_bytes = std::uint64_t{8} << 20U;

bool have_one_size_and_time(const StoredFile& a, const StoredFile& b);

/// Tells whether nothing tells that the file was written between two looks at it. A tag counts only if both looks have
/// one.
bool is_same_version(const StoredFile& a, const StoredFile& b);

/// Gives a hash of a file's path, size and time. Tables and schema locations store sums of it.
std::uint64_t file_hash(const StoredFile& file);

std::int64_t now_micros();

std::string random_uuid();

/// A local file that is being written, and that no reader of the storage sees yet.
struct Draft {
  LocalFile name;
  Descriptor file;

  static Result<Draft> make(const std::string& folder, mode_t permissions = 0666);
};

/// Makes a draft for a file that is no one's but this process's.
Result<Draft> temporary_draft();

Error no_such_file(const std::string& path);

Error changed_while_read(const std::string& path);

struct FileStart {
  std::string bytes;
  std::uint64_t size = 0;  ///< This counts the whole file.
};

class Storage {
 public:
  /// This is asked about the path of each file and folder, from below the folder that is listed.
  using PathFilter = std::function<bool(std::string_view)>;

  virtual ~Storage() = default;

  /// The files at any depth, in no order. A folder that does not exist has none.
  virtual Result<std::vector<StoredFile>> list(const std::string& folder, const PathFilter& is_wanted) = 0;
  virtual Result<std::optional<StoredFile>> find(const std::string& path) = 0;
  virtual Result<LocalFile> fetch(const std::string& path) = 0;
  virtual Result<Draft> draft(const std::string& path) = 0;
  /// Moves that version of a file or, if `to` is empty, deletes it. It gives false if the path has another version,
  /// which stays.
  virtual Result<bool> take_away(const StoredFile& file, const std::string& to) = 0;
  /// It is no error if the file is gone already.
  virtual Status remove(const std::string& path) = 0;

  /// The result is empty where files are read in place.
  virtual RangeReader ranges(const StoredFile& /*file*/) { return {}; }
  /// Fails unless `create` can keep two writers apart here. To find that out, it may leave a file in the folder.
  virtual Status check_creates(const std::string& /*folder*/) { return {}; }
  /// Gives none if there is no such file.
  virtual Result<std::optional<std::string>> read(const std::string& path) = 0;

  /// Gives the first bytes of a file and its size, or none if there is no such file. A store reads all of it, since
  /// that
  /// takes one request and not two.
  virtual Result<std::optional<FileStart>> read_start(const std::string& path, std::size_t most);

  /// A draft that holds these bytes.
  Result<Draft> draft_of(const std::string& path, std::string_view bytes);

  /// Makes the file appear whole and for good, in the place of any other. After an error it may be there or not.
  Status replace(const Draft& draft, const std::string& path);

  Status replace(std::string_view bytes, const std::string& path);

  /// Does what `replace` does, but gives false if another file has the path. A request can take effect and still fail,
  /// or be sent again and meet its own file, as link(2) does on NFS. So any answer but yes is checked against what is
  /// there.
  Result<bool> create(const Draft& draft, const std::string& path);

  Result<bool> create(std::string_view bytes, const std::string& path);

 protected:
  /// Gives false if the path is taken, unless it `replaces`.
  virtual Result<bool> place(const Draft& draft, const std::string& path, bool replaces) = 0;
  /// Lets a file that was placed outlast a loss of power.
  virtual Status make_lasting(const std::string& path) = 0;
};

}}}  // namespace widen
