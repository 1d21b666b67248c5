// Which encoding a file has. It is declared or given, and never guessed.
#pragma once

#include <string>
#include <string_view>

#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the encoding that a byte order mark at the start of a file declares, or nothing.
std::string_view encoding_by_mark(std::string_view head);

/// Gives the last `encoding[GLOB]` that matches the file, or else `encoding`.
Result<std::string> given_encoding(const std::string& path, const Options& options);

/// Lets the remedy for a wrong encoding name the file, so that it cannot garble the files beside it.
Status with_remedy_for_one_file(Status status, const std::string& path);

}}}  // namespace widen
