#include "read/request.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <thread>

#include "io/archive_members.hpp"
#include "io/libraries.hpp"
#include "io/remote_files.hpp"
#include "io/selection.hpp"
#include "read/parallel_scan.hpp"
#include "read/passes.hpp"
#include "read/read_options.hpp"
#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/parse/batch_internals.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

unsigned usable_cores() {
#ifdef __linux__
  if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

Status complete_request(ReadRequest& request) {
  if (request.threads == 0) request.threads = usable_cores();
  if (request.parser != nullptr) request.options.format = format_of(request.parser->syntax);
  return complete_options(request.options);
}

Status FileSet::open(std::optional<InputFiles> given) {
  WIDEN_TRY(complete_request(request));
  FileQuery query{request.paths, request.parser != nullptr};
  query.copies = request.copies;
  query.threads = request.threads;
  WIDEN_ASSIGN(InputFiles found,
               given ? *std::move(given) : FileSelection::select(query, request.options, request.libraries));
  inputs = std::move(found);
  notify(inputs.notices);
  notify(inputs.warnings);
  if (inputs.files.empty()) return no_file_in(request.paths);
  for (InputFile& file : inputs.files) {
    choose_unpacking(file);
    if (file.is_stream && (is_typed(inputs.format) || file.is_archive() || file.is_workbook)) WIDEN_TRY(spool(file));
  }
  const bool is_read_here = !is_parsed_elsewhere || is_typed(inputs.format);
  if (is_read_here) WIDEN_TRY(fetch_inputs(inputs, request.threads, request.stop));
  if (std::none_of(inputs.files.begin(), inputs.files.end(), std::mem_fn(&InputFile::is_archive))) return {};
  return open_archives(is_read_here);
}

Status FileSet::open_archives(bool is_read_here) {
  chosen_ = std::exchange(inputs.files, {});
  SharedCopy shared;
  std::vector<std::string> notices;
  std::uint64_t next_order = 0;
  for (InputFile& file : chosen_) {
    file.source.order = next_order = std::max(file.source.order, next_order);
    Result<std::vector<InputFile>> members = file.is_archive() && is_read_here
                                                 ? members_of(file, inputs.format, request.options, shared, notices)
                                                 : std::vector{file};
    WIDEN_TRY(in_file(file.source.name, members));
    for (InputFile& member : *members) inputs.files.emplace_back(std::move(member)).source.order = next_order++;
    // Another machine may read the archive, and then numbers its members from the archive's own order on.
    if (file.is_archive())
      next_order = file.source.order + (members->size() == 1 && is_read_here ? 1 : most_files_in_archive);
  }
  notify(notices);
  return {};
}

Status FileSet::check_unchanged() const {
  for (const InputFile& file : chosen()) WIDEN_TRY(file.origin ? detail::check_unchanged(file) : Status());
  return {};
}

void FileSet::notify(const std::vector<std::string>& notices) const {
  if (request.on_notice) std::for_each(notices.begin(), notices.end(), request.on_notice);
}

ScanSettings FileSet::start_pass(std::span<const InputFile> files, bool is_converting) const {
  return start_pass(files, is_converting, request.options);
}

ScanSettings FileSet::start_pass(std::span<const InputFile> files, bool is_converting, const Options& options) const {
  const FileParser parser = request.parser != nullptr           ? request.parser
                            : inputs.format == FileFormat::json ? file_parser<Json>()
                            : inputs.format == FileFormat::xml  ? file_parser<Xml>()
                                                                : file_parser<Csv>();
  ScanSettings settings{parser, options, nullptr, request.stop};
  // With more files than that, each thread has one to unpack and parse by itself.
  settings.has_spare_threads = request.threads > 1 && files.size() < 2 * std::size_t{request.threads};
  if (request.progress == nullptr) return settings;
  request.progress->done = 0;
  request.progress->total = total_size(files);
  request.progress->is_converting = is_converting;
  settings.bytes_read = &request.progress->done;
  return settings;
}

Result<Profile> FileSet::profile(std::span<const InputFile> files, const Options& options, ProfileScope scope,
                                 std::vector<std::string>* notices) const {
  ParallelScan<ProfilePass> scan({options, scope}, files, start_pass(files, false, options), request.threads,
                                 profile_splits);
  Profile merged;
  while (true) {
    WIDEN_ASSIGN(std::optional<ProfilePass::Output> split, scan.next());
    if (!split) return merged;
    WIDEN_TRY(add_evidence(merged, std::move(split->profile), options));
    if (notices != nullptr) notices->insert(notices->end(), split->notices.begin(), split->notices.end());
  }
}

void FileSet::choose_unpacking(InputFile& file) const {
  if (!file.is_member) file.compression = file_options(request.options).compression.value_or(file.compression);
  const bool takes_cells = inputs.format == FileFormat::csv && request.parser == nullptr;
  if ((file.is_workbook && !takes_cells) || inputs.format == FileFormat::binary_file)
    file.compression = Compression::none;
  file.is_workbook = file.is_workbook && file.compression == Compression::zip;
  file.is_tar = file.is_tar && inputs.format != FileFormat::binary_file;
  if (file.compression != Compression::none || file.is_tar) file.libraries = request.libraries;
}

}}}  // namespace widen
