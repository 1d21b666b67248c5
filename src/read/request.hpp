// A request to read files, once it is complete and its files are chosen.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "read/file_scan.hpp"
#include "widen/adapters/request.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

unsigned usable_cores();

/// Does what `complete_options` does, for a whole request.
Status complete_request(ReadRequest& request);

/// Scans keep references into it, so it stays where it is.
class FileSet {
 public:
  explicit FileSet(ReadRequest given) : request(std::move(given)) {}
  FileSet(const FileSet&) = delete;
  FileSet& operator=(const FileSet&) = delete;

  ReadRequest request;
  InputFiles inputs;
  bool is_parsed_elsewhere = false;  ///< Then text in a store is not fetched.

  /// Takes the files that are given, or else those of the request's paths.
  Status open(std::optional<InputFiles> given = std::nullopt);

  /// Gives the files as they were chosen. In `inputs` an archive has given way to its members.
  const std::vector<InputFile>& chosen() const { return chosen_.empty() ? inputs.files : chosen_; }

  /// Call it after the last pass.
  Status check_unchanged() const;

  void notify(const std::vector<std::string>& notices) const;

  /// Starts a pass over some of the files.
  ScanSettings start_pass(std::span<const InputFile> files, bool is_converting) const;

  ScanSettings start_pass(std::span<const InputFile> files, bool is_converting, const Options& options) const;

  /// If given, `notices` gets what the formats skipped or guessed.
  Result<Profile> profile(std::span<const InputFile> files, const Options& options, ProfileScope scope,
                          std::vector<std::string>* notices = nullptr) const;

 private:
  void choose_unpacking(InputFile& file) const;
  Status open_archives(bool is_read_here);

  std::vector<InputFile> chosen_;  ///< It is empty unless an archive is among the files.
};

}}}  // namespace widen
