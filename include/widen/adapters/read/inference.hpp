// The profile and the first schema of files.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/read/sniffing.hpp"
#include "widen/adapters/read/typed_files.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

/// Of every record. It sniffs, and gives advice, if the request asks for that.
inline Result<Profile> profile_all(FileSet& set, ProfileDepth depth) {
  ReadRequest& request = set.request;
  std::vector<std::string> notices;
  const FileSurvey survey = [&](std::span<const InputFile> files, const Options& options, const ProfileScope& scope) {
    notices.clear();
    return set.profile(files, options, scope, &notices);
  };
  for (InputFile& file : set.inputs.files) {
    if (file.is_stream && request.options.sniff) WIDEN_TRY(spool(file));
  }
  std::vector<Advice> advice;
  const bool advises = request.options.sniff || request.on_advice;
  if (!advises && depth == ProfileDepth::types) request.options.tuning.clues = Clues::ignored;
  Result<Profile> profile =
      advises ? sniff_files(request, set.inputs.files, {}, depth, survey, advice, head_survey(set, set.inputs.files))
              : survey(set.inputs.files, request.options, {depth});
  set.notify(notices);
  WIDEN_TRY(profile);
  WIDEN_TRY(set.check_unchanged());
  if (request.on_advice) std::for_each(advice.begin(), advice.end(), request.on_advice);
  return profile;
}

}  // namespace detail

struct FileProfile {
  Profile profile;
  std::uint64_t files = 0;
  Recipe recipe{};  ///< That the profile was made under, with what sniffing took.
};

/// The evidence in every record of the files, for `infer`, `explain` or `evolve`.
inline Result<FileProfile> profile_files(ReadRequest request, ProfileDepth depth = ProfileDepth::everything) {
  detail::FileSet set(std::move(request));
  WIDEN_TRY(set.open());
  if (detail::is_typed(set.inputs.format))
    return detail::usage_error(errors::unsupported_option, "Only CSV, JSON and XML have a profile", "Call infer_files");
  Result<Profile> profile = detail::profile_all(set, depth);
  WIDEN_TRY(profile);
  return FileProfile{*std::move(profile), set.inputs.files.size(), recipe_of(set.request.options)};
}

struct FileInference : Inference {
  std::uint64_t files = 0;
  std::optional<Profile> profile;  ///< None for files that bring their own schema.
  Recipe recipe{};                 ///< As in FileProfile.
};

/// What `widen infer` does: the schema of all the records, in any format. It keeps no schema.
inline Result<FileInference> infer_files(ReadRequest request, ProfileDepth depth = ProfileDepth::types) {
  if (!detail::file_options(request.options).schema_location.empty())
    return detail::usage_error(errors::unsupported_option, "infer keeps no schema, so it has no use for schemaLocation",
                               "Use widen read");
  detail::FileSet set(std::move(request));
  WIDEN_TRY(set.open());
  const std::vector<detail::InputFile>& files = set.inputs.files;
  if (detail::is_typed(set.inputs.format)) {
    Result<Evolution> step = detail::evolve_typed(set, {}, files);
    WIDEN_TRY(step);
    return FileInference{{std::move(step->schema), std::move(step->warnings)}, files.size(), std::nullopt};
  }
  Result<Profile> profile = detail::profile_all(set, depth);
  WIDEN_TRY(profile);
  Result<Inference> first = infer(*profile, set.request.options);
  WIDEN_TRY(first);
  return FileInference{*std::move(first), files.size(), *std::move(profile), recipe_of(set.request.options)};
}

}}  // namespace widen
