// The preset that a feed is read with, and the options that shape its table. Its schema location remembers them, since
// one run without them can spoil a type for good.
#pragma once

#include <string>

#include "io/libraries.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the flag of a preset.
std::string preset_flag(Preset preset);

/// Gives a feed that exists its own preset, unless the options have one that was asked for. A loader also gets the
/// options that shape its table. It gives false if the schema location shows no feed.
Result<bool> follow_feed(Options& options, const Libraries& libraries, bool is_loader);

/// Makes the options those of a feed from before presets were stored, unless their preset was asked for.
void take_as_old_feed(Options& options);

Status note_preset(const Options& options, const Libraries& libraries, bool is_loader);

/// The result is empty unless the schemaLocation was last used with another preset than these options ask for.
Result<std::string> preset_warning(const Options& options, const Libraries& libraries = {});

}}}  // namespace widen
