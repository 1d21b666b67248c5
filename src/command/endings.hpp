// What the ending of --output tells of the format.
#pragma once

#include <string>
#include <string_view>

namespace widen::tools {

/// Gives the value of --to for rows that the ending names, or the empty text.
std::string_view row_format_of_ending(const std::string& path);

/// Gives the empty text unless the ending names another format than the one that is written.
std::string problem_of_ending(const std::string& path, const std::string& format);

}  // namespace widen::tools
