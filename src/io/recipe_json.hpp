// Reading a recipe, or any options, from JSON.
#pragma once

#include <string>
#include <string_view>

#include "widen/detail/base/config.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// This is what the name of a setting begins with that belongs to a named credential: `credentials[NAME].s3.accessKey`.
inline constexpr std::string_view credential_prefix = "credentials[";

/// An array, or a list of Python, gives a setting for each item. This joins those of an option that takes a list of
/// columns, of which only the last would count otherwise.
Recipe with_lists_joined(Recipe settings);

/// The text of a JSON string.
std::string json_text_value(const std::string& json);

}}}  // namespace widen
