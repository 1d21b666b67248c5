// Drawing advice from a profile, and taking what it proves.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/infer/profiler.hpp"
#include "widen/sniff/advice.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// What the evidence suggests beyond the options that the profile was made with, at `ProfileDepth::advice` or more.
/// `known` is the feed's schema so far. Advice about values that may be misread comes first.
WIDEN_API Result<std::vector<Advice>> advise(const Profile& profile, const Options& options = Options::automatic(),
                                             const Schema& known = {});

struct Sniffed {
  Options options;             ///< With the readings that were taken. `recipe_of` gives them as settings.
  Profile profile;             ///< Under those options, and good for evolving the known schema.
  std::vector<Advice> advice;  ///< What was taken, and what is left.
};

/// Profiles the whole input with these options, in this scope.
using Survey = std::function<Result<Profile>(const Options&, const ProfileScope&)>;

/// Profiles an input and, under `Options::sniff`, takes what that proves and profiles it again. A clean input takes one
/// pass, and most others two.
WIDEN_API Result<Sniffed> sniff(const Survey& survey, Options options, const Schema& known = {},
                                ProfileDepth depth = ProfileDepth::advice);

/// The same for a whole input in memory.
template <Format F>
Result<Sniffed> sniff(std::string_view bytes, Options options = Options::sniffing(), const Schema& known = {},
                      const Source& source = {}) {
  const auto survey = [&](const Options& tried, const ProfileScope& scope) {
    return profile<F>(bytes, tried, source, scope);
  };
  return sniff(survey, std::move(options), known);
}

namespace detail {

inline void put_misreadings_first(std::vector<Advice>& advice) {
  std::stable_partition(advice.begin(), advice.end(),
                        [](const Advice& one) { return one.may_be_misread && !one.is_taken; });
}

/// What `sniff` gives for a new feed, found from its first rows and one pass over all. It gives none where that is not
/// certain. The readings are the same, but the reason that an Advice gives may rest on the first rows alone.
WIDEN_API std::optional<Sniffed> sniff_by_head(const Survey& head, const Survey& all, const Options& options,
                                               ProfileDepth depth);

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/sniff/first_rows.hpp"
#include "widen/sniff/sniff_impl.hpp"
#endif
