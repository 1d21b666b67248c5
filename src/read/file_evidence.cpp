#include "read/file_evidence.hpp"

#include <algorithm>
#include <cstdint>

#include "read/typed_files.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

bool comes_before(const InputFile& a, const InputFile& b) { return a.source.order < b.source.order; }

/// A stream may have to be read again, so it is copied before the first pass over it.
Status spool_streams(std::span<InputFile> files) {
  for (InputFile& file : files) {
    if (file.is_stream) WIDEN_TRY(spool(file));
  }
  return {};
}

constexpr std::uint64_t head_bytes = std::uint64_t{96} << 10U;

/// Only a large input gains by a look at its first rows.
bool is_worth_a_head(std::span<const InputFile> files) {
  std::uint64_t size = 0;
  for (const InputFile& file : files) size += file.likely_text_size();
  // A workbook's numbers and dates have no spelling, and its shared texts would be read twice.
  return size >= 24 * head_bytes && !files[0].is_workbook;
}

Result<Profile> profile_head(const FileSet& set, std::span<InputFile> files, const Options& options,
                             const ProfileScope& scope) {
  WIDEN_TRY(spool_streams(files));
  if (!is_worth_a_head(files))
    return usage_error(errors::unsupported_feature, "The input is too small to have a head", "");
  Profiler profiler(options, files[0].source, scope);
  FileScan scan(files[0], {file_parser<Csv>(), options, nullptr, set.request.stop},
                [&](const Batch& batch) { return profiler.consume(batch); });
  WIDEN_TRY(scan.open(nullptr, head_bytes));
  while (!scan.is_done()) WIDEN_TRY(scan.step());
  return profiler.take();
}

}  // namespace

std::size_t put_sample_first(std::vector<InputFile>& files, const Options& options) {
  std::stable_sort(files.begin(), files.end(), [](const InputFile& a, const InputFile& b) {
    return a.source.modified_micros > b.source.modified_micros;
  });
  std::size_t sampled = 0;
  for (std::uint64_t size = 0; sampled < std::min<std::uint64_t>(files.size(), file_options(options).sample_files) &&
                               (sampled == 0 || size < file_options(options).sample_bytes);) {
    size += files[sampled++].source.size;
  }
  const auto rest = files.begin() + static_cast<std::ptrdiff_t>(sampled);
  std::sort(files.begin(), rest, comes_before);
  std::sort(rest, files.end(), comes_before);
  return sampled;
}

InputEvidence evidence_in(const FileSet& set, std::span<InputFile> files, const FileSurvey& survey) {
  InputEvidence evidence;
  if (is_typed(set.inputs.format)) {
    evidence.own_types = [&set, files](const Schema& schema, const Options& options) {
      return evolve_typed(set, files, schema, options);
    };
    return evidence;
  }
  const auto survey_of = [&set, survey](std::span<InputFile> some) -> Survey {
    return [&set, some, survey](const Options& options, const ProfileScope& scope) -> Result<Profile> {
      if (!set.is_parsed_elsewhere) WIDEN_TRY(spool_streams(some));
      return survey ? survey(some, options, scope) : set.profile(some, options, scope);
    };
  };
  evidence.all = survey_of(files);
  evidence.one_file = [survey_of, files](std::size_t file) { return survey_of(files.subspan(file, 1)); };
  evidence.files = files.size();
  const bool has_a_stream =
      std::any_of(files.begin(), files.end(), [](const InputFile& file) { return file.is_stream; });
  if (set.inputs.format == FileFormat::csv && set.request.parser == nullptr && !set.is_parsed_elsewhere &&
      (has_a_stream || is_worth_a_head(files)))
    evidence.first_rows = [&set, files](const Options& options, const ProfileScope& scope) {
      return profile_head(set, files, options, scope);
    };
  return evidence;
}

Result<BatchEvidence> evidence_of_batch(FileSet& set, const FileSurvey& survey, std::vector<InputFile>* by_age) {
  std::vector<InputFile>& files = set.inputs.files;
  BatchEvidence evidence{evidence_in(set, files, survey)};
  for (const auto& partition : files[0].source.partitions) evidence.partitions.push_back(partition.first);
  const FileOptions& limits = file_options(set.request.options);
  if (by_age == nullptr || (files.size() <= limits.sample_files && total_size(files) < limits.sample_bytes))
    return evidence;
  if (!set.is_parsed_elsewhere) WIDEN_TRY(spool_streams(files));
  *by_age = files;
  const std::size_t sampled = put_sample_first(*by_age, set.request.options);
  if (sampled == files.size()) return evidence;
  evidence.sample = evidence_in(set, std::span(*by_age).first(sampled), survey);
  evidence.rest = evidence_in(set, std::span(*by_age).subspan(sampled), survey);
  return evidence;
}

}}}  // namespace widen
