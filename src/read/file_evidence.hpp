// The files of a batch as the evidence that the core's schema step asks for.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "read/request.hpp"
#include "widen/detail/rules/schema_step.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Profiles some files with these options, here or on other machines.
using FileSurvey = std::function<Result<Profile>(std::span<const InputFile>, const Options&, const ProfileScope&)>;

/// Puts the files first that a first schema comes from, which are the newest, and gives their number. They and the rest
/// each keep their order.
std::size_t put_sample_first(std::vector<InputFile>& files, const Options& options);

/// The set and the files must outlive the result. Without a `survey` the files are profiled here.
InputEvidence evidence_in(const FileSet& set, std::span<InputFile> files, const FileSurvey& survey);

/// `by_age` is room for a second list of the files, in case only some of them make a first schema. It is null where
/// there is no inference.
Result<BatchEvidence> evidence_of_batch(FileSet& set, const FileSurvey& survey, std::vector<InputFile>* by_age);

}}}  // namespace widen
