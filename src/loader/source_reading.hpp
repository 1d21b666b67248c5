// Telling a corrupt file from the others.
#pragma once

#include <optional>

#include "io/input_file.hpp"
#include "widen/adapters/request.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Reads a file by itself, to its end, and without touching the stored schema. It gives none if that goes well.
Result<std::optional<Error>> find_fault(ReadRequest request, const InputFile& file, FileFormat format);

/// Does what `find_fault` does, but gives none unless the file's bytes are at fault.
Result<std::optional<Error>> find_corruption(const ReadRequest& request, const InputFile& file, FileFormat format);

}}}  // namespace widen
