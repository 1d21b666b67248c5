// Gives the rows of CSV, JSON and XML files. The pass that profiles them also converts them, and buffers the rows as
// far as there is room. The others come from a second pass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "read/buffered_stretch.hpp"
#include "read/request.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class TextRows {
 public:
  /// The set must be open, and outlive it.
  explicit TextRows(FileSet& set);

  /// Profiles some of the set's files for the schema step.
  Result<Profile> survey(std::span<const InputFile> files, const Options& options, const ProfileScope& scope);

  /// Call it once the set's request has the options that go with the schema, which must outlive it.
  void start(const Schema& schema);

  /// Gives none at the end.
  Result<std::optional<FileRows>> next();

 private:
  /// Holds the stretches that begin in one file, up to the first that is not buffered.
  struct BufferedFile {
    std::deque<std::unique_ptr<BufferedStretch>> stretches;
    bool has_rest = false;
    std::optional<Bookmark> rest{};  ///< The rest begins here, or else with the file.
  };

  void forget_all();
  Result<Profile> guess_over(std::span<const InputFile> files, const Options& options, const ProfileScope& scope);
  void keep(const Stretch& place, GuessingPass::Output& output);
  void forget_what_would_swell(BufferedFile& file) const;
  bool queue_stretch();
  void scan_rest();

  FileSet& set_;
  PieceStore store_;
  int passes_in_vain_ = 0;
  std::optional<Options> first_pass_;            ///< The buffered rows were cut into batches under these.
  std::map<std::uint64_t, BufferedFile> files_;  ///< They are kept by their order.

  const Schema* schema_ = nullptr;
  std::size_t next_file_ = 0;
  std::optional<BufferedStretch::Target> target_;
  std::unique_ptr<BufferedStretch> current_;
  std::optional<WorkAhead<BufferedStretch>> mending_;
  std::optional<ParallelScan<ConvertPass>> scan_;
};

}}}  // namespace widen
