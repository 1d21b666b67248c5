// The recipe of a feed: from options to settings, and back.
#pragma once

#include <cstdint>
#include <string>

#include "widen/base/options.hpp"
#include "widen/base/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// The settings of these options that hold for a whole feed: the spellings of values, names and the layout. Counts of
/// lines are left out, since they differ from file to file.
WIDEN_API Recipe recipe_of(const Options& options);

/// Sets what the recipe has, but for the options that are set already.
WIDEN_API Status apply_recipe(Options& options, const Recipe& recipe);

/// One JSON object with a format version, as `--config` reads it. An option with several values has an array.
WIDEN_API std::string to_json(const Recipe& recipe);

namespace detail {

inline constexpr std::uint64_t recipe_format = 1;

/// Without what holds only for the files at hand: that a column's points are in doubt, or that a reading has failed.
WIDEN_API Recipe lasting_part(Recipe recipe);

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/base/recipe_impl.hpp"
#endif
