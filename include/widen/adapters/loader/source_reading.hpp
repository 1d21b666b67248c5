// Reading the files of a source.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/io/file_source.hpp"
#include "widen/adapters/reader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline InputFile input_of(const StoredFile& stored, std::uint64_t order) {
  InputFile file;
  file.source = {stored.path, order, stored.path, {}, stored.size, stored.modified_micros};
  file.is_in_folder = true;
  read_extensions(base_name(stored.path), file);
  return file;
}

inline Result<InputFiles> fetch_inputs(FileSource& source, const std::vector<StoredFile>& files, FileFormat format,
                                       const ReadRequest& request) {
  InputFiles inputs{{}, format, {}};
  const std::string root = source.root();
  for (const StoredFile& stored : files) {
    WIDEN_TRY(check_stop(request.stop));
    const std::string& path = stored.path;
    InputFile file = input_of(stored, inputs.files.size());
    const bool is_any_folder_meant = request.options.partition_columns || !is_below(path, root);
    file.source.partitions =
        partitions_of(folder_of(is_any_folder_meant ? path : path.substr(root.size())), request.options);
    Result<LocalFile> copy = source.fetch(path);
    WIDEN_TRY(copy);
    file.copy = *std::move(copy);
    inputs.files.push_back(std::move(file));
  }
  return inputs;
}

/// Reads a file by itself, to its end, and without touching the stored schema.
inline Result<std::optional<Error>> find_corruption(ReadRequest request, FileSource& source, const StoredFile& file,
                                                    FileFormat format) {
  request.options.schema_location.clear();
  request.on_change = nullptr;
  request.on_notice = nullptr;
  Result<InputFiles> inputs = fetch_inputs(source, {file}, format, request);
  WIDEN_TRY(inputs);
  Result<Reader> reader = Reader::open(request, *std::move(inputs), {});
  const Status read = reader ? drain([&] { return reader->next(); }) : reader.error();
  WIDEN_TRY(check_stop(request.stop));
  const bool is_corrupt =
      !read && read.error().kind == ErrorKind::bad_input && read.error().error_class != errors::io_error;
  return is_corrupt ? std::optional(in_file(file.path, read).error()) : std::nullopt;
}

inline Status check_unchanged(FileSource& source, const std::vector<StoredFile>& files) {
  for (const StoredFile& file : files) {
    const Result<std::optional<StoredFile>> now = source.find(file.path);
    WIDEN_TRY(now);
    if (*now != file)
      return input_error(errors::file_changed, "The file changed while it was read", "Run again", file.path);
  }
  return {};
}

}}}  // namespace widen
