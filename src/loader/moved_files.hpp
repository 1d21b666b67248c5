// Knows a file again that was loaded under another path: its folder was renamed or copied, its URL is spelled in
// another way, or it lies where cleanSource put it. It must have the same path below the source, and the same content.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/links.hpp"
#include "loader/context.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells whether a file that waits under the path of another source is in this source too, where it will be found and
/// loaded.
Result<bool> has_twin_in(FileSource& source, const StoredFile& waiting);

/// The next delivery takes over the record of its path. So the file that cleanSource has moved from there gets a record
/// where it lies now, in case a link or another source leads to it.
Status keep_earlier_delivery(FileSource& source, FileRecord known, std::vector<FileRecord>& changed);

class MovedFiles {
 public:
  /// The record of a file that is not new, although its path is. It gives none if it is new.
  Result<std::optional<FileRecord>> recognise(LoadContext& load, const StoredFile& file, LinkResolver& links);

 private:
  struct Known {
    std::string path;
    std::uint64_t size;
    bool has_changed;
  };

  /// A file that is compared with several records is read only once.
  struct Newcomer {
    const StoredFile& file;
    std::map<std::uint64_t, std::optional<std::int64_t>> hashes{};  ///< They are kept by the number of its first bytes.
  };

  static bool leads_to_own_file(const LoadContext& load, const std::string& real);

  /// The records outside the source stay as they are while a loader runs, so they are read once. Those inside it matter
  /// only to a link, which may lead to where cleanSource has put their files.
  Status read_records(LoadContext& load, const std::string& root, bool needs_those_inside);

  void note(const FileRecord& record, const std::string& root);

  static bool may_be(const LoadContext& load, const FileRecord& old, const StoredFile& file, const std::string& root,
                     const std::string& real);

  /// Gives none if that cannot be told. A record has no hash if an earlier release or Spark made it, or if it was
  /// excluded.
  static Result<std::optional<bool>> has_content_of(FileSource& source, const FileRecord& old, Newcomer& newcomer);

  /// The old record stays, since its source may still be in use.
  static FileRecord moved(LoadContext& load, FileRecord record, const StoredFile& file, const std::string& root);

  std::vector<Known> known_;
  std::vector<std::pair<std::uint64_t, std::size_t>> keys_;  ///< Hashes of ends of paths, with positions in `known_`.
  bool has_those_outside_ = false;
  bool has_those_inside_ = false;
};

}}}  // namespace widen
