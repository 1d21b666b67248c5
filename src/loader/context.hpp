// What a load is asked to do, what it reports, and what its steps share.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "widen/adapters/loader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells when a held file is tried again whose cause may go away by itself.
struct Retry {
  std::chrono::steady_clock::time_point due{};
  std::chrono::seconds pause{};
};

struct LoadContext : LoaderParts {
  LoadRequest request;
  LoaderPosition position{};
  std::set<std::string> told{};
  std::set<std::uint64_t> without_data{};  ///< These files were looked into in vain, and are kept by `file_hash`.
  std::set<std::string> held{};            ///< The files that this run has found FAILED, or made so.
  std::map<std::string, Retry> retries{};  ///< They are kept by path.
  std::int64_t round_micros = INT64_MAX;   ///< This is when the source was last asked for new files.
  std::vector<std::string> own_folders{};  ///< The loader writes to these folders, which have their canonical spelling.
  std::optional<LoaderPlaces> places{};
  /// It is lower than maxFilesPerTrigger while batches fail again and again.
  std::uint64_t most_files = UINT64_MAX;
  bool has_older_files_to_clean = false;  ///< A file that was committed earlier can now be cleaned.

  const Options& options() const { return request.read.options; }

  Status save(std::span<const FileRecord> records) const { return state->save(records, position); }

  // A watching loader meets the same file again and again, and says each thing once.
  void notice(const std::string& text);
  void warn(const std::string& text);
};

}}}  // namespace widen
