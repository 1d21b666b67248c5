// The preset that a feed is read with. Its schema location remembers it, since a run without it can spoil a type for
// good.
#pragma once

#include <string>
#include <string_view>

#include "widen/adapters/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Schema locations store these names.
constexpr std::string_view preset_name(Preset preset) {
  return preset == Preset::sniff ? "--sniff" : preset == Preset::automatic ? "--auto" : "no preset";
}

Status note_preset(const Options& options, const Libraries& libraries);

/// The result is empty unless the schemaLocation was last used with another preset than these options have.
Result<std::string> preset_warning(const Options& options, const Libraries& libraries = {});

}}}  // namespace widen
