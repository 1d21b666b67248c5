// Telling a corrupt file from the others.
#pragma once

#include <optional>

#include "widen/adapters/reader.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/columns/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Reads a file by itself, to its end, and without touching the stored schema. None if that goes well.
inline Result<std::optional<Error>> find_fault(ReadRequest request, const InputFile& file, FileFormat format) {
  adapter_options(request.options).files.schema_location.clear();
  request.on_change = nullptr;
  request.on_notice = nullptr;
  Result<Reader> reader = open_reader(request, InputFiles{{file}, format, {}});
  const Status read = reader ? drain([&] { return reader->next(); }) : reader.error();
  WIDEN_TRY(check_stop(request.stop));
  return read ? std::nullopt : std::optional(in_file(file.source.name, read).error());
}

/// The same, but none unless the file's bytes are at fault.
inline Result<std::optional<Error>> find_corruption(const ReadRequest& request, const InputFile& file,
                                                    FileFormat format) {
  Result<std::optional<Error>> fault = find_fault(request, file, format);
  if (!fault || !*fault) return fault;
  const Error& error = **fault;
  if (error.error_class == errors::file_changed) return error;
  const bool is_corrupt = error.kind == ErrorKind::bad_input && error.error_class != errors::io_error &&
                          error.error_class != errors::out_of_memory;
  return is_corrupt ? *fault : std::nullopt;
}

}}}  // namespace widen
