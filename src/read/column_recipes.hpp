// The options that `retype` leaves with a table's columns, so that later files are read as the old values were.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "widen/options.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<Recipe> recipe_in(const std::vector<Field>& columns);

/// Gives each column the settings that name it, a field in it, or it as the target of a `rename`.
void keep_recipe_in(std::vector<Field>& columns, const Recipe& recipe);

/// Repeats each spelling for all columns, such as `dateFormat`, for each declared field that has none of its own.
Status name_declared_fields(Options& options, const std::vector<Field>& fields,
                            const std::optional<std::string>& parent = {});

}}}  // namespace widen
