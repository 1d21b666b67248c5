#include "loader/source_reading.hpp"

#include "io/out_of_memory.hpp"
#include "io/progress.hpp"
#include "read/reader.hpp"
#include "widen/detail/columns/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::optional<Error>> find_fault(ReadRequest request, const InputFile& file, FileFormat format) {
  adapter_options(request.options).files.schema_location.clear();
  request.on_change = nullptr;
  request.on_notice = nullptr;
  Result<Reader> reader = open_reader(request, InputFiles{{file}, format, {}});
  const Status read = reader ? drain([&] { return reader->next(); }) : reader.error();
  WIDEN_TRY(check_stop(request.stop));
  return read ? std::nullopt : std::optional(in_file(file.source.name, read).error());
}

Result<std::optional<Error>> find_corruption(const ReadRequest& request, const InputFile& file, FileFormat format) {
  Result<std::optional<Error>> fault = find_fault(request, file, format);
  if (!fault || !*fault) return fault;
  const Error& error = **fault;
  if (error.error_class == errors::file_changed) return error;
  const bool is_corrupt = error.kind == ErrorKind::bad_input && error.error_class != errors::io_error &&
                          error.error_class != errors::out_of_memory;
  return is_corrupt ? *fault : std::nullopt;
}

}}}  // namespace widen
