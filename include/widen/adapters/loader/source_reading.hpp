// Telling a corrupt file from the others.
#pragma once

#include <optional>

#include "widen/adapters/reader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Reads a file by itself, to its end, and without touching the stored schema. None if nothing is wrong with its bytes.
inline Result<std::optional<Error>> find_corruption(ReadRequest request, const InputFile& file, FileFormat format) {
  request.options.schema_location.clear();
  request.on_change = nullptr;
  request.on_notice = nullptr;
  Result<Reader> reader = open_reader(request, InputFiles{{file}, format, {}});
  const Status read = reader ? drain([&] { return reader->next(); }) : reader.error();
  WIDEN_TRY(check_stop(request.stop));
  if (!read && read.error().error_class == errors::file_changed) return read.error();
  const bool is_corrupt =
      !read && read.error().kind == ErrorKind::bad_input && read.error().error_class != errors::io_error;
  return is_corrupt ? std::optional(in_file(file.source.name, read).error()) : std::nullopt;
}

}}}  // namespace widen
