// A request to read files, checked and with its defaults filled in, and the profile of those files.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "widen/adapters/io/libraries.hpp"
#include "widen/adapters/io/progress.hpp"
#include "widen/adapters/io/time_zone.hpp"
#include "widen/adapters/read/output_limits.hpp"
#include "widen/adapters/read/parallel_scan.hpp"
#include "widen/adapters/read/passes.hpp"
#include "widen/infer/evolve.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct ReadRequest {
  std::vector<std::string> paths;  ///< Files, folders, globs, or `-` for standard input.
  Options options = Options::automatic();
  /// A given schema: its columns are declared, and nothing is inferred.
  std::optional<Schema> schema{};
  unsigned threads = 0;  ///< 0: one for each core.
  bool lists_rescued_values = true;

  std::function<void(const Change&)> on_change{};
  std::function<void(const std::string&)> on_notice{};  ///< Warnings, and whatever was skipped or guessed.
  ReadProgress* progress = nullptr;
  const std::atomic<bool>* stop = nullptr;  ///< Once it is set, the work soon ends with an `interrupted` error.
  Libraries libraries{};                    ///< For Parquet, ORC and Avro.
  detail::OutputLimits limits{};            ///< For widen's own use.
};

struct FileProfile {
  Profile profile;
  std::uint64_t files = 0;
};

namespace detail {

inline unsigned usable_cores() {
#ifdef __linux__
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

/// Rescuing is what is left of the preset's promise when the schema cannot change.
inline Status give_schema(ReadRequest& request, std::string_view ddl, bool is_automatic) {
  Result<Schema> schema = parse_ddl(ddl);
  WIDEN_TRY(schema);
  request.schema = *std::move(schema);
  if (is_automatic) request.options.schema_evolution_mode = EvolutionMode::rescue;
  return {};
}

/// Loads the time zone, and refuses whatever is wrong before any file is opened.
inline Status complete_options(Options& options) {
  if (!options.time_zone.empty() && !fixed_zone(options.time_zone) && !options.zone_offset) {
    Result<ZoneOffset> zone = named_zone(options.time_zone);
    WIDEN_TRY(zone);
    options.zone_offset = *std::move(zone);
  }
  WIDEN_TRY(check_options(options));
  WIDEN_TRY(check_local(options.schema_location, "schemaLocation"));
  WIDEN_TRY(Classifier(options).status());
  WIDEN_TRY(parse_hints(options.schema_hints));
  return {};
}

/// Scans keep references into it, so it stays where it is.
class FileSet {
 public:
  explicit FileSet(ReadRequest given) : request(std::move(given)) {}
  FileSet(const FileSet&) = delete;
  FileSet& operator=(const FileSet&) = delete;

  ReadRequest request;
  InputFiles inputs;

  /// Takes the files that are given, or else those of the request's paths.
  Status open(std::optional<InputFiles> given = std::nullopt) {
    if (request.threads == 0) request.threads = usable_cores();
    WIDEN_TRY(complete_options(request.options));
    Result<InputFiles> found = given ? *std::move(given) : FileFinder(request.options).find(request.paths);
    WIDEN_TRY(found);
    inputs = *std::move(found);
    notify(inputs.notices);
    for (InputFile& file : inputs.files) {
      if (file.is_stream && is_typed(inputs.format)) WIDEN_TRY(spool(file));
    }
    return {};
  }

  void notify(const std::vector<std::string>& notices) const {
    if (request.on_notice) std::for_each(notices.begin(), notices.end(), request.on_notice);
  }

  /// Starts a pass over some of the files.
  ScanSettings start_pass(std::span<const InputFile> files, bool is_converting) const {
    if (request.progress == nullptr) return {inputs.format, request.options, nullptr, request.stop};
    request.progress->done = 0;
    request.progress->total = total_size(files);
    request.progress->is_converting = is_converting;
    return {inputs.format, request.options, &request.progress->done, request.stop};
  }

  Result<Profile> profile(std::span<const InputFile> files, Purpose purpose, bool tells_notices) const {
    const std::uint64_t share = total_size(files) / (16 * std::uint64_t{request.threads});
    ParallelScan<ProfilePass> scan({request.options, purpose}, files, start_pass(files, false), request.threads,
                                   std::clamp<std::uint64_t>(share, 1U << 20U, 16U << 20U));
    Profile merged;
    while (true) {
      const Result<std::optional<ProfilePass::Output>> split = scan.next();
      WIDEN_TRY(split);
      if (!*split) return merged;
      merged.merge((*split)->profile);
      if (merged.data.root.collapsed) return too_many_fields(request.options);
      if (tells_notices) notify((*split)->notices);
    }
  }

 private:
  static std::uint64_t total_size(std::span<const InputFile> files) {
    std::uint64_t size = 0;
    for (const InputFile& file : files) size += file.source.size;
    return size;
  }
};

}  // namespace detail

/// The evidence in every record of the files, for `infer`, `explain` or `evolve`.
inline Result<FileProfile> profile_files(ReadRequest request) {
  detail::FileSet set(std::move(request));
  WIDEN_TRY(set.open());
  if (detail::is_typed(set.inputs.format))
    return detail::usage_error(errors::unsupported_option, "Only CSV, JSON and XML have a profile",
                               "Open a Reader, and take its schema");
  Result<Profile> profile = set.profile(set.inputs.files, {detail::Need::everything}, true);
  WIDEN_TRY(profile);
  return FileProfile{*std::move(profile), set.inputs.files.size()};
}

}}  // namespace widen
