// Reading a recipe, or any options, from JSON.
#pragma once

#include <string>
#include <string_view>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// This is what the name of a setting begins with that belongs to a named credential: `credentials[NAME].s3.accessKey`.
inline constexpr std::string_view credential_prefix = "credentials[";

/// The text of a JSON string.
std::string json_text_value(const std::string& json);

}}}  // namespace widen
