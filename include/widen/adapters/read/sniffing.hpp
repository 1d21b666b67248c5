// The evidence of some files, under the readings that they prove.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "widen/adapters/read/request.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Profiles some files with these options, here or elsewhere.
using FileSurvey = std::function<Result<Profile>(std::span<const InputFile>, const Options&, const ProfileScope&)>;

/// A survey of the first rows; none unless the files are large enough to gain by it, and are CSV.
inline Survey head_survey(const FileSet& set, std::span<const InputFile> files) {
  constexpr std::uint64_t head_bytes = std::uint64_t{96} << 10U;
  if (set.inputs.format != FileFormat::csv || set.request.parser != nullptr || total_size(files) < 8 * head_bytes)
    return {};
  return [&set, files](const Options& options, const ProfileScope& scope) -> Result<Profile> {
    Profiler profiler(options, files[0].source, scope);
    FileScan scan(files[0], {file_parser<Csv>(), options, nullptr, set.request.stop},
                  [&](const Batch& batch) { return profiler.consume(batch); });
    WIDEN_TRY(scan.open(nullptr, head_bytes));
    while (!scan.is_done()) WIDEN_TRY(scan.step());
    return profiler.take();
  };
}

/// The request's options get what sniffing takes, and `advice` what it has not got yet.
inline Result<Profile> sniff_files(ReadRequest& request, std::span<InputFile> files, const Schema& known,
                                   ProfileDepth depth, const FileSurvey& survey, std::vector<Advice>& advice,
                                   const Survey& head) {
  Options& options = request.options;
  const auto sniff_in = [&](std::span<const InputFile> some) {
    const Survey all = [&](const Options& tried, const ProfileScope& scope) { return survey(some, tried, scope); };
    std::optional<Sniffed> quick =
        head && options.sniff && known.fields.empty() ? sniff_by_head(head, all, options, depth) : std::nullopt;
    return quick ? *std::move(quick) : sniff(all, options, known, depth);
  };
  const auto keep = [&](Advice& one) {
    if (std::find(advice.begin(), advice.end(), one) == advice.end()) advice.push_back(std::move(one));
  };
  Result<Sniffed> found = sniff_in(files);
  // Without a header every file brings names of its own, and those of many files are too many.
  if (!found && found.error().error_class == errors::too_many_fields && options.sniff && files.size() > 1 &&
      !options.header) {
    Result<Sniffed> first = sniff_in(files.first(1));
    if (first && first->options.header == false) {
      options.header.set(false, Origin::sniffed);
      const auto is_about_the_header = [](const Advice& one) {
        return one.is_taken && one.choices[0][0].name == "header";
      };
      keep(*std::find_if(first->advice.begin(), first->advice.end(), is_about_the_header));
      found = sniff_in(files);
    }
  }
  WIDEN_TRY(found);
  options = std::move(found->options);
  std::for_each(found->advice.begin(), found->advice.end(), keep);
  return std::move(found->profile);
}

}}}  // namespace widen
