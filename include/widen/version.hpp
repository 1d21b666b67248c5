// Which release this is.
#pragma once

#include <string_view>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// This is the version of the release, as major, minor and patch number.
inline constexpr std::string_view library_version = WIDEN_VERSION_STRING;

}}  // namespace widen
