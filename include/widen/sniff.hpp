// What a profile tells beside its types: the readings that it proves, advice, and the reason for each type.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/profile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Names the options that would read an input as its maker meant it.
struct Advice {
  Path path{};            ///< This is the column that it is about. It is empty if it is about the whole input.
  std::string message{};  ///< This tells what was seen.
  /// Each choice removes the cause, if all its settings are given. Without any, the advice is only a warning.
  std::vector<Recipe> choices{};
  bool is_proved = false;       ///< The input proves the one choice, so sniffing takes it.
  bool may_be_misread = false;  ///< As things stand, a value may get another meaning than its maker's.
  bool is_taken = false;        ///< Sniffing has taken it.
  Recipe meanwhile{};           ///< Sniffing sets these while the question is open, so that no value is misread.

  bool is_contradiction = false;  ///< A file goes against the feed's recipe, so sniffing does not let it be read.
  bool is_about_a_gap = false;    ///< Values that used to come are missing.

  /// Tells whether it should be shown even to someone who wants no advice.
  bool is_warning() const { return (may_be_misread && !is_taken) || is_about_a_gap; }

  /// Gives a line such as `weight: "NA" stands for null; try -o 'nullValue[weight]=NA'`. The options are quoted for a
  /// POSIX shell.
  std::string to_string() const;

  friend bool operator==(const Advice&, const Advice&) = default;
};

/// Gives what the evidence suggests beyond the options that the profile was made with. The profile needs the depth
/// `advice` or more. `known` is the feed's schema so far. Advice about values that may be misread comes first.
WIDEN_API Result<std::vector<Advice>> advise(const Profile& profile, const Options& options = Options::automatic(),
                                             const Schema& known = {});

/// Holds what `sniff` has found.
struct Sniffed {
  Options options;             ///< These have the readings that were taken. `recipe_of` gives them as settings.
  Profile profile;             ///< It was made under those options, and is good for evolving the known schema.
  std::vector<Advice> advice;  ///< This has both what was taken and what is left.
};

namespace detail {

/// Profiles the whole input with these options, in this scope.
using Survey = std::function<Result<Profile>(const Options&, const ProfileScope&)>;

/// Profiles an input, takes what that proves and profiles it again. A clean input takes one pass, and most others two.
/// `--auto` takes only what keeps rows from being misread, and `--databricks` nothing.
WIDEN_API Result<Sniffed> sniff(const Survey& survey, Options options, const Schema& known = {},
                                ProfileDepth depth = ProfileDepth::advice);

}  // namespace detail

/// Profiles an input, takes the readings that it proves, and profiles it again under them. A clean input takes one
/// pass, and most others two. Give the options that come back to `infer` and `convert`. It fails for an input that
/// contradicts the known schema or the options' recipe, and for one of which most rows would be in doubt.
template <Format F>
Result<Sniffed> sniff(std::string_view bytes, Options options = Options::sniffing(), const Schema& known = {},
                      const Source& source = {}) {
  const detail::Survey survey = [&](const Options& tried, const ProfileScope& scope) {
    return profile<F>(bytes, tried, source, scope);
  };
  return detail::sniff(survey, std::move(options), known);
}

/// Tells why a field has its type.
struct Explanation {
  Path path;
  Type type;
  std::uint64_t nulls = 0;  ///< Absent values count too.
  std::string reason;       ///< It reads like `STRING because of "N/A" at a.csv:40112; all other values are INT`.
  std::string advice;       ///< This is what `advise` says of the column, and is often empty.
};

/// Gives an entry for each field of the schema that `infer` gives, at all levels and with parents first.
WIDEN_API Result<std::vector<Explanation>> explain(const Profile& profile,
                                                   const Options& options = Options::automatic());

namespace detail {

/// Holds advice as one line of a log.
struct AdviceLine {
  std::string text;
  bool is_warning = false;
  bool is_taken = false;
  bool is_proved = false;
};

/// Gives a line for each piece of advice, and only one for the columns that have one cause.
WIDEN_API std::vector<AdviceLine> advice_lines(const std::vector<Advice>& advice);

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/sniff-inl.hpp"
#endif
