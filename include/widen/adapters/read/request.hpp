// A request to read files, and those files once they are chosen.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "widen/adapters/io/libraries.hpp"
#include "widen/adapters/io/option_groups.hpp"
#include "widen/adapters/io/progress.hpp"
#include "widen/adapters/io/remote_files.hpp"
#include "widen/adapters/io/selection.hpp"
#include "widen/adapters/io/time_zone.hpp"
#include "widen/adapters/read/output_limits.hpp"
#include "widen/adapters/read/parallel_scan.hpp"
#include "widen/adapters/read/passes.hpp"
#include "widen/adapters/read/read_options.hpp"
#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/formats.hpp"
#include "widen/infer.hpp"
#include "widen/json_format.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// What to read and how. The callbacks run on the calling thread.
struct ReadRequest {
  std::vector<std::string> paths{};  ///< Files, folders or globs, local or in an object store; `-` is standard input.
  Options options = Options::automatic();
  /// With a given schema nothing is inferred. A preset can then no longer widen, and rescues what does not fit.
  std::optional<Schema> schema{};
  unsigned threads = 0;  ///< 0: one for each core.
  bool lists_rescued_values = true;

  std::function<void(const Change&)> on_change{};
  std::function<void(const std::string&)> on_notice{};  ///< Warnings, and whatever was skipped or guessed.
  ReadProgress* progress = nullptr;
  const std::atomic<bool>* stop = nullptr;  ///< Once it is set, the work soon ends with an `interrupted` error.
  Libraries libraries{};                    ///< For Parquet, ORC, Avro and object stores.
  OutputLimits limits{};                    ///< Of the place that the rows go to.
  /// A format of your own, from `file_parser`. Every file is then read with it, whatever its name and the option
  /// `format`.
  FileParser parser = nullptr;
  /// Is told what sniffing took, and what else would help. With a schemaLocation each is told once. Looking for advice
  /// takes some time in columns of text that an option could type, so without this and `sniff` nobody looks.
  std::function<void(const Advice&)> on_advice{};
  /// For input that has no path, such as an upload. A path that is a key here is only the name of that local file.
  std::map<std::string, LocalFile> copies{};
};

namespace detail {

inline unsigned usable_cores() {
#ifdef __linux__
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

/// As `complete_options`, for a whole request.
inline Status complete_request(ReadRequest& request) {
  if (request.threads == 0) request.threads = usable_cores();
  if (request.parser != nullptr) request.options.format = format_of(request.parser->syntax);
  return complete_options(request.options);
}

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
  Status open(std::optional<InputFiles> given = std::nullopt) {
    WIDEN_TRY(complete_request(request));
    FileQuery query{request.paths, request.parser != nullptr};
    query.copies = request.copies;
    WIDEN_ASSIGN(InputFiles found,
                 given ? *std::move(given) : FileSelection::select(query, request.options, request.libraries));
    inputs = std::move(found);
    notify(inputs.notices);
    notify(inputs.warnings);
    if (inputs.files.empty()) return no_file_in(request.paths);
    for (InputFile& file : inputs.files) {
      choose_unpacking(file);
      if (file.is_stream && is_typed(inputs.format)) WIDEN_TRY(spool(file));
    }
    if (is_parsed_elsewhere && !is_typed(inputs.format)) return {};
    return fetch_inputs(inputs, request.threads, request.stop);
  }

  /// After the last pass.
  Status check_unchanged() const {
    for (const InputFile& file : inputs.files) WIDEN_TRY(file.origin ? detail::check_unchanged(file) : Status());
    return {};
  }

  void notify(const std::vector<std::string>& notices) const {
    if (request.on_notice) std::for_each(notices.begin(), notices.end(), request.on_notice);
  }

  /// Starts a pass over some of the files.
  ScanSettings start_pass(std::span<const InputFile> files, bool is_converting) const {
    return start_pass(files, is_converting, request.options);
  }

  ScanSettings start_pass(std::span<const InputFile> files, bool is_converting, const Options& options) const {
    const FileParser parser = request.parser != nullptr           ? request.parser
                              : inputs.format == FileFormat::json ? file_parser<Json>()
                              : inputs.format == FileFormat::xml  ? file_parser<Xml>()
                                                                  : file_parser<Csv>();
    if (request.progress == nullptr) return {parser, options, nullptr, request.stop};
    request.progress->done = 0;
    request.progress->total = total_size(files);
    request.progress->is_converting = is_converting;
    return {parser, options, &request.progress->done, request.stop};
  }

  /// If given, `notices` gets what the formats skipped or guessed.
  Result<Profile> profile(std::span<const InputFile> files, const Options& options, ProfileScope scope,
                          std::vector<std::string>* notices = nullptr) const {
    const std::uint64_t share = total_size(files) / (16 * std::uint64_t{request.threads});
    ParallelScan<ProfilePass> scan({options, scope}, files, start_pass(files, false, options), request.threads,
                                   std::clamp<std::uint64_t>(share, 1U << 20U, 16U << 20U));
    Profile merged;
    while (true) {
      WIDEN_ASSIGN(const std::optional<ProfilePass::Output> split, scan.next());
      if (!split) return merged;
      merged.merge(split->profile);
      if (detail::data_of(merged).root.collapsed) return too_many_fields(options);
      if (notices != nullptr) notices->insert(notices->end(), split->notices.begin(), split->notices.end());
    }
  }

 private:
  void choose_unpacking(InputFile& file) const {
    file.compression = file_options(request.options).compression.value_or(file.compression);
    if (!is_among(file.compression, Compression::bzip2, Compression::xz, Compression::zip)) return;
    file.unpack = [this, compression = file.compression](ByteStream packed) {
      return call_library(request.libraries, Library::archive, &LibraryCalls::unpack, std::move(packed), compression);
    };
  }
};

}  // namespace detail

}}  // namespace widen
