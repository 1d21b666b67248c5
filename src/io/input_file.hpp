// A file that is to be read, and what its path tells of it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/compression.hpp"
#include "io/content_hash.hpp"
#include "io/listed_file.hpp"
#include "io/option_layers.hpp"
#include "widen/adapters/libraries.hpp"
#include "widen/cells.hpp"
#include "widen/detail/base/percent.hpp"
#include "widen/detail/parse/any_parser.hpp"
#include "widen/source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The records that begin in some of a file's bytes. Each end stands for the record that the format guesses there.
struct ByteRange {
  std::uint64_t begin = 0;
  std::uint64_t end = UINT64_MAX;
  std::uint64_t line = 1;               ///< Its first record is on this line.
  mutable std::uint64_t next_line = 0;  ///< The record after its last is on this line, once a scan has come there.

  bool is_whole() const { return begin == 0 && end == UINT64_MAX; }
};

struct InputFile {
  Source source;
  Compression compression = Compression::none;
  std::optional<FileFormat> format;            ///< Its extension tells this.
  bool is_named = true;                        ///< See FileSource::is_named.
  bool is_stream = false;                      ///< It can be read only once, and its size is unknown.
  std::shared_ptr<const Descriptor> opened{};  ///< This is set for standard input, and for a temporary copy.
  std::uint64_t start = 0;                     ///< Its bytes begin here in that copy.
  LocalFile copy{};                            ///< This is set where its name is not a local path.
  // Either of these tells whether the file has changed: the first with each read, and the second after the last.
  std::optional<ListedFile> listed{};
  std::shared_ptr<FileSource> origin{};
  /// Its rows, if it was opened for its schema and is kept open.
  mutable std::optional<Rows> unread{};

  Libraries libraries{};  ///< These are set for a file that needs libarchive.
  bool is_tar = false;
  bool is_workbook = false;  ///< Its compression is zip.
  bool is_member = false;    ///< It was taken out of an archive.
  /// This stands in the place of a local path, for a large file in an object store.
  std::function<Result<std::size_t>(std::span<char> space, std::uint64_t offset)> read_at{};
  ByteRange range{};  ///< This is set where other machines read the rest.

  std::string tag{};  ///< See StoredFile.
  bool is_gzip_encoded = false;
  /// If it is set, it is given the bytes as they are read, so that they need not be read again for it.
  std::shared_ptr<ContentHash> content{};

  bool is_archive() const { return is_tar || (compression == Compression::zip && !is_workbook); }

  StoredFile stored() const { return {source.name, source.size, source.modified_micros, tag, is_gzip_encoded}; }

  /// Gives about how much text it has. Text packs to a fifth or so.
  std::uint64_t likely_text_size() const { return source.size * (compression == Compression::none ? 1 : 5); }

  const std::string& local_path() const { return copy ? *copy : source.name; }
};

/// Such a library opens the file itself, and so needs a local path.
constexpr bool is_read_by_a_library(FileFormat format) {
  return is_among(format, FileFormat::parquet, FileFormat::avro, FileFormat::orc);
}

struct InputFiles {
  std::vector<InputFile> files;
  FileFormat format = FileFormat::csv;
  std::vector<std::string> notices;
  std::vector<std::string> warnings{};  ///< These name the archives that were passed over, which likely hold data.
};

std::vector<Source> sources_of(std::span<const InputFile> files);

std::uint64_t total_size(std::span<const InputFile> files);

void read_extensions(std::filesystem::path name, InputFile& file);

/// The key=value folders among `folders`: all, or those that `partitionColumns` lists.
inline decltype(Source::partitions) partitions_of(const std::filesystem::path& folders, const Options& options) {
  decltype(Source::partitions) found;
  for (const std::string& name : options.partition_columns.value_or(std::vector<std::string>()))
    found.emplace_back(name, std::nullopt);
  for (const std::filesystem::path& folder : folders) {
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
void take_version(InputFile& file, const StoredFile& stored);

InputFile input_of(const StoredFile& stored, const std::shared_ptr<FileSource>& origin, const Options& options);

/// A file whose name is no path.
Result<InputFile> input_of(const std::string& name, const LocalFile& copy);

/// The bytes must outlive the reading. It has no local path, so it serves no format that `is_read_by_a_library`.
InputFile input_in_memory(const std::string& name, std::string_view bytes);

Status check_unchanged(const InputFile& file);

/// Makes a temporary file that is gone once it is closed.
Result<Descriptor> unnamed_file();

/// Copies a stream to a temporary file without a name, so that it can be read twice.
Status spool(InputFile& file);

}}}  // namespace widen
