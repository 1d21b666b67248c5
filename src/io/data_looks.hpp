// Tells data that widen does not read from the other files of a folder, such as a README.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "io/input_file.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells whether the name ends as those of data, or of archives, in a format that widen does not know.
bool has_ending_of_data(std::string_view path);

/// Tells whether a file likely holds data. `open` gives its bytes, and is called only where its name does not tell.
Result<bool> looks_like_data(const InputFile& file, const std::function<Result<ByteStream>()>& open);

/// Gives the error for such a file, whose name tells no format.
Error unread_data(const InputFile& file, FileFormat format);

/// Gives the notice for a file that is passed over.
std::string is_of_another_format(const std::string& path, FileFormat format);

}}}  // namespace widen
