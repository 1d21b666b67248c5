// Telling a corrupt file from the others.
#pragma once

#include <optional>

#include "io/input_file.hpp"
#include "widen/adapters/request.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Reads a file by itself, to its end, and without touching the stored schema. None if that goes well.
Result<std::optional<Error>> find_fault(ReadRequest request, const InputFile& file, FileFormat format);

/// The same, but none unless the file's bytes are at fault.
Result<std::optional<Error>> find_corruption(const ReadRequest& request, const InputFile& file, FileFormat format);

}}}  // namespace widen
