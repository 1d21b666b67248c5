#include "io/input_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "io/local_storage.hpp"
#include "io/option_layers.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::vector<Source> sources_of(std::span<const InputFile> files) {
  std::vector<Source> sources;
  sources.reserve(files.size());
  for (const InputFile& file : files) sources.push_back(file.source);
  return sources;
}

std::uint64_t total_size(std::span<const InputFile> files) {
  std::uint64_t size = 0;
  for (const InputFile& file : files) size += file.source.size;
  return size;
}

void read_extensions(std::filesystem::path name, InputFile& file) {
  const auto extension = [&] { return fold_case(name.extension().string()); };
  const auto packed = std::find(compression_extensions.begin() + 1, compression_extensions.end(), extension());
  if (packed != compression_extensions.end()) {
    file.compression = static_cast<Compression>(packed - compression_extensions.begin());
    name = name.stem();
  }
  if (file.compression == Compression::none) {
    file.is_workbook = extension() == ".xlsx" || extension() == ".xlsm";
    if (file.is_workbook) file.format = FileFormat::csv;
    if (file.is_workbook || extension() == ".7z") file.compression = Compression::zip;
    if (extension() == ".tgz") file.compression = Compression::gzip;
  }
  file.is_tar = extension() == ".tgz" || (extension() == ".tar" && file.compression != Compression::zip);
  constexpr std::array<std::pair<std::string_view, FileFormat>, 11> known{{{".geojson", FileFormat::json},
                                                                           {".csv", FileFormat::csv},
                                                                           {".tsv", FileFormat::csv},
                                                                           {".psv", FileFormat::csv},
                                                                           {".json", FileFormat::json},
                                                                           {".jsonl", FileFormat::json},
                                                                           {".ndjson", FileFormat::json},
                                                                           {".xml", FileFormat::xml},
                                                                           {".parquet", FileFormat::parquet},
                                                                           {".avro", FileFormat::avro},
                                                                           {".orc", FileFormat::orc}}};
  for (const auto& [spelling, format] : known) {
    if (extension() == spelling) file.format = format;
  }
  file.source.has_a_record_per_line = extension() == ".jsonl" || extension() == ".ndjson";
}

void take_version(InputFile& file, const StoredFile& stored) {
  file.tag = stored.tag;
  file.is_gzip_encoded = stored.is_gzip_encoded;
  if (stored.is_gzip_encoded && file.compression == Compression::none) file.compression = Compression::gzip;
}

InputFile input_of(const StoredFile& stored, const std::shared_ptr<FileSource>& origin, const Options& options) {
  const std::string& path = stored.path;
  InputFile file;
  file.source = {path, 0, path, {}, stored.size, stored.modified_micros};
  file.is_named = origin->is_named(stored);
  file.origin = origin;
  read_extensions(base_name(path), file);
  take_version(file, stored);
  // Only the folders below the root can be partitions that nobody named.
  if (options.partition_columns ||
      (!file_options(options).recursive_file_lookup && path.find('=') != std::string::npos)) {
    const std::string root = origin->root();
    file.source.partitions = partitions_of(
        folder_of(options.partition_columns || !is_below(path, root) ? path : path.substr(root.size())), options);
  }
  return file;
}

Result<InputFile> input_of(const std::string& name, const LocalFile& copy) {
  struct stat facts {};
  if (::stat(copy->c_str(), &facts) != 0) return io_error("open it", name);
  const StoredFile stored = stored_file(name, facts);
  InputFile file;
  file.source = {name, 0, name, {}, stored.size, stored.modified_micros};
  file.copy = copy;
  read_extensions(base_name(name), file);
  return file;
}

InputFile input_in_memory(const std::string& name, std::string_view bytes) {
  InputFile file;
  file.source = {name, 0, name, {}, bytes.size()};
  file.read_at = [bytes](std::span<char> space, std::uint64_t offset) -> Result<std::size_t> {
    return bytes.copy(space.data(), space.size(), std::min<std::uint64_t>(offset, bytes.size()));
  };
  read_extensions(base_name(name), file);
  return file;
}

Status check_unchanged(const InputFile& file) {
  WIDEN_ASSIGN(const std::optional<StoredFile> now, file.origin->find(file.source.name));
  return now && is_same_version(*now, file.stored()) ? Status() : changed_while_read(file.source.name);
}

Result<Descriptor> unnamed_file() {
  std::error_code ignored;
  std::string name = std::filesystem::temp_directory_path(ignored) / "widen-XXXXXX";
  const int number = ::mkostemp(name.data(), O_CLOEXEC);
  if (number < 0) return io_error("make a temporary file", name);
  Descriptor file(number, name);
  if (::unlink(name.c_str()) != 0) return io_error("make a temporary file", name);
  return file;
}

Status spool(InputFile& file) {
  if (!file.opened) {
    WIDEN_ASSIGN(Descriptor stream, Descriptor::open(file.source.name));
    file.opened = std::make_shared<Descriptor>(std::move(stream));
  }
  WIDEN_ASSIGN(Descriptor made, unnamed_file());
  const auto copy = std::make_shared<Descriptor>(std::move(made));
  std::vector<char> chunk(std::size_t{256} << 10U);
  for (file.source.size = 0;;) {
    WIDEN_ASSIGN(const std::size_t size, file.opened->read(chunk));
    if (size == 0) break;
    WIDEN_TRY(copy->write({chunk.data(), size}));
    file.source.size += size;
  }
  file.opened = copy;
  file.is_stream = false;
  return {};
}

}}}  // namespace widen
