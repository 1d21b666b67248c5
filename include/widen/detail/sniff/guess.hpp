// What the evidence so far makes likely of a whole input: its schema, and the options that it is read with.
#pragma once

#include <string>
#include <utility>
#include <vector>
#include "widen/profile.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct Guess {
  Options options;
  Schema schema;
  Profile evidence;  ///< It was made under the options of the pass, which may lack null markers that `options` has.
  /// The evidence proves a reading that only another pass can follow. The guess leaves that reading out.
  bool needs_another_pass = false;
  /// These paths are STRING only because they have had no value yet, apart from what may be null markers.
  std::vector<std::vector<std::pair<Role, std::string>>> open_paths{};
};

/// Tells whether an open path of the guess has now had a value of another type. Such a value fits a STRING, so it shows
/// in no misfit.
WIDEN_API bool is_outdated_by(const Guess& guess, const Profile& evidence);

/// `evidence` is of some rows, and was made under these options and in this scope. An error only means that there is no
/// guess.
WIDEN_API Result<Guess> guess_from(Profile evidence, const Options& options, const ProfileScope& scope);

/// Tells whether a format finds the same cells under both, and whether they convert alike apart from the spellings of
/// single columns.
WIDEN_API bool read_rows_alike(const Options& a, const Options& b);

}}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/sniff/guess-inl.hpp"
#endif
