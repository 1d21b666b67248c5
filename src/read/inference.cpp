// The profile and the first schema of files.

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "read/file_evidence.hpp"
#include "read/typed_files.hpp"
#include "widen/adapters/reader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail { namespace {

/// Profiles every record. It sniffs, and gives advice, if the request asks for that.
Result<Profile> profile_all(FileSet& set, ProfileDepth depth) {
  ReadRequest& request = set.request;
  std::vector<std::string> notices;
  const FileSurvey survey = [&](std::span<const InputFile> files, const Options& options, const ProfileScope& scope) {
    notices.clear();
    return set.profile(files, options, scope, &notices);
  };
  const bool wants_advice = request.on_advice && !request.wants_only_warnings;
  if (wants_advice && depth == ProfileDepth::types) depth = ProfileDepth::advice;
  // Where one pass is enough, a stream is read as it comes.
  const Survey once = [&](const Options& options, const ProfileScope& scope) {
    return survey(set.inputs.files, options, scope);
  };
  const bool takes_readings = avoids_misreadings(request.options) || includes_ancestors(request.options);
  Result<Sniffed> found = sniff_input(takes_readings ? evidence_in(set, set.inputs.files, survey) : InputEvidence{once},
                                      request.options, {}, depth);
  set.notify(notices);
  WIDEN_TRY(found);
  WIDEN_TRY(set.check_unchanged());
  request.options = std::move(found->options);
  for (const Advice& advice : found->advice) {
    if (request.on_advice && (wants_advice || advice.is_warning())) request.on_advice(advice);
  }
  return std::move(found->profile);
}

}  // namespace

}  // namespace detail

Result<FileProfile> profile_files(ReadRequest request, ProfileDepth depth) {
  detail::FileSet set(std::move(request));
  WIDEN_TRY(set.open());
  if (detail::is_typed(set.inputs.format))
    return detail::usage_error(errors::unsupported_option, "Only CSV, JSON and XML have a profile", "Call infer_files");
  WIDEN_ASSIGN(Profile profile, detail::profile_all(set, depth));
  return FileProfile{std::move(profile), set.inputs.files.size(), recipe_of(set.request.options)};
}

Result<FileInference> infer_files(ReadRequest request, ProfileDepth depth) {
  if (!detail::file_options(request.options).schema_location.empty())
    return detail::usage_error(errors::unsupported_option, "infer keeps no schema, so it has no use for schemaLocation",
                               "Use widen read");
  detail::FileSet set(std::move(request));
  WIDEN_TRY(set.open());
  const std::vector<detail::InputFile>& files = set.inputs.files;
  if (detail::is_typed(set.inputs.format)) {
    WIDEN_ASSIGN(Evolution step, detail::evolve_typed(set, files, {}, set.request.options));
    return FileInference{{std::move(step.schema), std::move(step.warnings)}, files.size(), std::nullopt};
  }
  WIDEN_ASSIGN(Profile profile, detail::profile_all(set, depth));
  WIDEN_ASSIGN(Inference first, infer(profile, set.request.options));
  return FileInference{std::move(first), files.size(), std::move(profile), recipe_of(set.request.options)};
}

}}  // namespace widen
