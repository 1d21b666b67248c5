// Storing a profile, and opening it again.
#pragma once

#include <string>
#include <string_view>

#include "widen/infer/profile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// The profile as bytes, for another process or machine.
WIDEN_API std::string serialize(const Profile& profile);

/// Opens what `serialize` wrote in this or any earlier release.
WIDEN_API Result<Profile> parse_profile(std::string_view bytes);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/infer/profile_codec_impl.hpp"
#endif
