// A file that is to be read, and what its path tells of it.
#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/io/compression.hpp"
#include "widen/adapters/io/content_hash.hpp"
#include "widen/adapters/io/file_source.hpp"
#include "widen/adapters/io/listed_file.hpp"
#include "widen/adapters/io/local_storage.hpp"
#include "widen/cells.hpp"
#include "widen/detail/base/percent.hpp"
#include "widen/options.hpp"
#include "widen/rows.hpp"
#include "widen/source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace fs = std::filesystem;

/// The records that begin in some of a file's bytes. Each end stands for the record that the format guesses there.
struct ByteRange {
  std::uint64_t begin = 0;
  std::uint64_t end = UINT64_MAX;
  std::uint64_t line = 1;               ///< Of its first record.
  mutable std::uint64_t next_line = 0;  ///< Of the record after its last, once a scan has come there.

  bool is_whole() const { return begin == 0 && end == UINT64_MAX; }
};

struct InputFile {
  Source source;
  Compression compression = Compression::none;
  std::optional<FileFormat> format;            ///< By its extension.
  bool is_named = true;                        ///< See FileSource::is_named.
  bool is_stream = false;                      ///< It can be read only once, and its size is unknown.
  std::shared_ptr<const Descriptor> opened{};  ///< For standard input, and for a stream's copy.
  LocalFile copy{};                            ///< Where its name is not a local path.
  // Either of these tells whether the file has changed: the first with each read, and the second after the last.
  std::optional<ListedFile> listed{};
  std::shared_ptr<FileSource> origin{};
  /// Its rows, if it was opened for its schema and is kept open.
  mutable std::optional<Rows> unread{};

  /// For a compression that needs libarchive.
  std::function<Result<ByteStream>(ByteStream)> unpack{};
  /// In the place of a local path, for a large file in an object store.
  std::function<Result<std::size_t>(std::span<char> space, std::uint64_t offset)> read_at{};
  ByteRange range{};  ///< Where other machines read the rest.

  std::string tag{};  ///< See StoredFile.
  bool is_gzip_encoded = false;
  /// If it is set, it is given the bytes as they are read, so that they need not be read again for it.
  std::shared_ptr<ContentHash> content{};

  StoredFile stored() const { return {source.name, source.size, source.modified_micros, tag, is_gzip_encoded}; }

  const std::string& local_path() const { return copy ? *copy : source.name; }
};

/// Such a library opens the file itself, and so needs a local path.
constexpr bool is_read_by_a_library(FileFormat format) {
  return is_among(format, FileFormat::parquet, FileFormat::avro, FileFormat::orc);
}

/// A format of the user's own counts as the one whose syntax it has.
constexpr FileFormat format_of(Syntax syntax) {
  return syntax == Syntax::csv ? FileFormat::csv : syntax == Syntax::json ? FileFormat::json : FileFormat::xml;
}

struct InputFiles {
  std::vector<InputFile> files;
  FileFormat format = FileFormat::csv;
  std::vector<std::string> notices;
  std::vector<std::string> warnings{};  ///< Of archives that were passed over, which likely hold data.
};

inline std::vector<Source> sources_of(std::span<const InputFile> files) {
  std::vector<Source> sources;
  sources.reserve(files.size());
  for (const InputFile& file : files) sources.push_back(file.source);
  return sources;
}

inline std::uint64_t total_size(std::span<const InputFile> files) {
  std::uint64_t size = 0;
  for (const InputFile& file : files) size += file.source.size;
  return size;
}

inline void read_extensions(fs::path name, InputFile& file) {
  const auto extension = [&] { return fold_case(name.extension().string()); };
  const auto* const packed = std::find(compression_extensions.begin() + 1, compression_extensions.end(), extension());
  if (packed != compression_extensions.end()) {
    file.compression = static_cast<Compression>(packed - compression_extensions.begin());
    name = name.stem();
  }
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

/// The key=value folders among `folders`: all, or those that `partitionColumns` lists.
inline decltype(Source::partitions) partitions_of(const fs::path& folders, const Options& options) {
  decltype(Source::partitions) found;
  for (const std::string& name : options.partition_columns.value_or(std::vector<std::string>()))
    found.emplace_back(name, std::nullopt);
  for (const fs::path& folder : folders) {
    const std::string_view text = folder.native();
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) continue;
    const std::string name = spell_out(percent_decoded(text.substr(0, equals)), false);
    auto entry = std::find_if(found.begin(), found.end(),
                              [&](const auto& known) { return fold_case(known.first) == fold_case(name); });
    if (entry == found.end() && options.partition_columns) continue;
    if (entry == found.end()) entry = found.emplace(entry, name, std::nullopt);
    const std::string_view value = text.substr(equals + 1);
    if (value != "__HIVE_DEFAULT_PARTITION__" && !value.empty())
      entry->second = spell_out(percent_decoded(value), false);
  }
  return found;
}

/// Takes over what the storage tells of a file beside its size and time. Call it after `read_extensions`.
inline void take_version(InputFile& file, const StoredFile& stored) {
  file.tag = stored.tag;
  file.is_gzip_encoded = stored.is_gzip_encoded;
  if (stored.is_gzip_encoded && file.compression == Compression::none) file.compression = Compression::gzip;
}

inline InputFile input_of(const StoredFile& stored, const std::shared_ptr<FileSource>& origin, const Options& options) {
  const std::string& path = stored.path;
  InputFile file;
  file.source = {path, 0, path, {}, stored.size, stored.modified_micros};
  file.is_named = origin->is_named(stored);
  file.origin = origin;
  read_extensions(base_name(path), file);
  take_version(file, stored);
  // Only the folders below the root can be partitions that nobody named.
  if (options.partition_columns || path.find('=') != std::string::npos) {
    const std::string root = origin->root();
    file.source.partitions = partitions_of(
        folder_of(options.partition_columns || !is_below(path, root) ? path : path.substr(root.size())), options);
  }
  return file;
}

/// A file whose name is no path.
inline Result<InputFile> input_of(const std::string& name, const LocalFile& copy) {
  struct stat facts {};
  if (::stat(copy->c_str(), &facts) != 0) return io_error("open it", name);
  const StoredFile stored = stored_file(name, facts);
  InputFile file;
  file.source = {name, 0, name, {}, stored.size, stored.modified_micros};
  file.copy = copy;
  read_extensions(base_name(name), file);
  return file;
}

inline Status check_unchanged(const InputFile& file) {
  WIDEN_ASSIGN(const std::optional<StoredFile> now, file.origin->find(file.source.name));
  return now && is_same_version(*now, file.stored()) ? Status() : changed_while_read(file.source.name);
}

/// Copies a stream to a temporary file without a name, so that it can be read twice.
inline Status spool(InputFile& file) {
  if (!file.opened) {
    WIDEN_ASSIGN(Descriptor stream, Descriptor::open(file.source.name));
    file.opened = std::make_shared<Descriptor>(std::move(stream));
  }
  std::error_code ignored;
  std::string name = fs::temp_directory_path(ignored) / "widen-XXXXXX";
  const int number = ::mkstemp(name.data());
  if (number < 0) return io_error("make a temporary file", name);
  ::unlink(name.c_str());
  const auto copy = std::make_shared<Descriptor>(number, name);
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
