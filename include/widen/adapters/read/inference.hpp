// The profile and the first schema of files.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "widen/adapters/read/typed_files.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct FileProfile {
  Profile profile;
  std::uint64_t files = 0;
};

/// The evidence in every record of the files, for `infer`, `explain` or `evolve`.
inline Result<FileProfile> profile_files(ReadRequest request, ProfileDepth depth = ProfileDepth::everything) {
  detail::FileSet set(std::move(request));
  WIDEN_TRY(set.open());
  if (detail::is_typed(set.inputs.format))
    return detail::usage_error(errors::unsupported_option, "Only CSV, JSON and XML have a profile", "Call infer_files");
  Result<Profile> profile = set.profile(set.inputs.files, {depth}, true);
  WIDEN_TRY(profile);
  WIDEN_TRY(set.check_unchanged());
  return FileProfile{*std::move(profile), set.inputs.files.size()};
}

struct FileInference : Inference {
  std::uint64_t files = 0;
  std::optional<Profile> profile;  ///< None for files that bring their own schema.
};

/// What `widen infer` does: the schema of all the records, in any format. It keeps no schema.
inline Result<FileInference> infer_files(ReadRequest request, ProfileDepth depth = ProfileDepth::types) {
  if (!request.options.schema_location.empty())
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
  Result<Profile> profile = set.profile(files, {depth}, true);
  WIDEN_TRY(profile);
  WIDEN_TRY(set.check_unchanged());
  Result<Inference> first = infer(*profile, set.request.options);
  WIDEN_TRY(first);
  return FileInference{*std::move(first), files.size(), *std::move(profile)};
}

}}  // namespace widen
