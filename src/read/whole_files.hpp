// The two formats that parse nothing: text, with a row for each line, and binaryFile, with a row for each file.
#pragma once

#include "io/input_file.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<Rows> open_lines(const InputFile& file, const Options& options);

Result<Rows> open_binary_file(const InputFile& file, const Options& options);

}}}  // namespace widen
