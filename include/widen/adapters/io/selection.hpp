// From the paths that a user gives (files, folders, globs, `-`) to the list of inputs and their format.
#pragma once

#include <glob.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/io/links.hpp"
#include "widen/adapters/io/listed_file.hpp"
#include "widen/adapters/io/local_storage.hpp"
#include "widen/base/option_values.hpp"
#include "widen/base/percent.hpp"
#include "widen/columns/summary.hpp"
#include "widen/infer/profile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace fs = std::filesystem;

enum class Compression : std::uint8_t { none, gzip, zstd };

struct InputFile {
  Source source;
  Compression compression = Compression::none;
  std::optional<FileFormat> format;            ///< By its extension.
  bool is_in_folder = false;                   ///< It was found, not named.
  bool is_stream = false;                      ///< It can be read only once, and its size is unknown.
  std::shared_ptr<const Descriptor> opened{};  ///< For standard input, and for a stream's copy.
  LocalFile copy{};                            ///< Where its name is not a local path.
  std::optional<ListedFile> listed{};  ///< None for the files of a source, which the loader looks at again itself.

  const std::string& local_path() const { return copy ? *copy : source.name; }
};

struct InputFiles {
  std::vector<InputFile> files;
  FileFormat format = FileFormat::csv;
  std::vector<std::string> notices;
};

inline std::vector<Source> sources_of(std::span<const InputFile> files) {
  std::vector<Source> sources;
  sources.reserve(files.size());
  for (const InputFile& file : files) sources.push_back(file.source);
  return sources;
}

inline void read_extensions(fs::path name, InputFile& file) {
  const auto extension = [&] { return fold_case(name.extension().string()); };
  if (extension() == ".gz" || extension() == ".zst") {
    file.compression = extension() == ".gz" ? Compression::gzip : Compression::zstd;
    name = name.stem();
  }
  constexpr std::array<std::pair<std::string_view, FileFormat>, 10> known{{{".csv", FileFormat::csv},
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

inline bool is_hidden(std::string_view name) {
  return name.starts_with('.') || (name.starts_with('_') && name.find('=') == std::string_view::npos);
}

/// Finds the one format of the files, and passes over those in folders whose names tell of another.
inline Status settle_format(InputFiles& found, const Options& options) {
  std::vector<InputFile>& files = found.files;
  const auto telling =
      std::find_if(files.begin(), files.end(), [](const InputFile& file) { return file.format.has_value(); });
  if (!options.format && telling == files.end() && !files.empty()) {
    return usage_error(errors::cf_file_format_required,
                       "The name " + cited(files[0].source.name) + " does not tell the format",
                       "Give format=csv, or json, xml, parquet, avro, orc, text or binaryFile");
  }
  const FileFormat format = found.format =
      options.format.value_or(telling == files.end() ? FileFormat::csv : *telling->format);
  for (const InputFile& file : files) {
    if (options.format || file.format.value_or(format) == format) continue;
    return usage_error(errors::cf_file_format_required,
                       cited(telling->source.name) + " and " + cited(file.source.name) + " differ in format",
                       "Read each format by itself, with a glob or with format=");
  }
  if (format == FileFormat::text || format == FileFormat::binary_file) return {};
  std::erase_if(files, [&](const InputFile& file) {
    const bool is_other = file.is_in_folder && (file.format ? *file.format != format : !options.format);
    if (is_other)
      found.notices.push_back(
          notice_about(file.source.name, "passed over, since its name is not that of a " +
                                             std::string(format_names[static_cast<std::size_t>(format)]) + " file"));
    return is_other;
  });
  return {};
}

class FileFinder {
 public:
  explicit FileFinder(const Options& options) : options_(options) {}

  Result<InputFiles> find(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) WIDEN_TRY(add_argument(path));
    WIDEN_TRY(settle_format(found_, options_));
    pass_over_doubles();
    if (found_.files.empty()) {
      return input_error(errors::cf_empty_dir_for_schema_inference,
                         "There is no file to read in " + printable(join_text(paths, ", ")),
                         "Check the path; names that begin with . or _ are passed over");
    }
    for (std::size_t i = 0; i < found_.files.size(); ++i) found_.files[i].source.order = i;
    return std::move(found_);
  }

 private:
  void pass_over_doubles() {
    std::set<std::pair<dev_t, ino_t>> identities;
    const auto is_second = [&](const InputFile& file) {
      return file.listed && !identities.insert(file.listed->identity()).second;
    };
    if (std::none_of(found_.files.begin(), found_.files.end(), is_second)) return;
    std::vector<std::string> paths;
    paths.reserve(found_.files.size());
    for (const InputFile& file : found_.files) paths.push_back(file.listed ? file.source.path : "");
    const std::map<std::size_t, std::string> doubles = doubles_among(paths);
    for (const auto& [position, kept] : doubles)
      found_.notices.push_back(notice_about(found_.files[position].source.name, is_double_of(kept)));
    erase_doubles(found_.files, doubles);
  }

  Status add_argument(const std::string& path) {
    if (path == "-") {
      InputFile& file = found_.files.emplace_back();
      file.source.name = "<stdin>";
      file.is_stream = true;
      file.opened = std::make_shared<Descriptor>(::dup(STDIN_FILENO), file.source.name);
      return {};
    }
    std::error_code ignored;
    const std::size_t wildcard = path.find_first_of("*?[{");
    if (wildcard == std::string::npos || fs::exists(path, ignored))
      return add(path, fs::is_directory(path, ignored) ? path : "", false);
    glob_t matches{};
    const int failure = ::glob(path.c_str(), GLOB_BRACE, nullptr, &matches);
    const std::vector<std::string> names(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
    ::globfree(&matches);
    if (failure != 0) return input_error(errors::path_not_found, "Nothing matches the pattern", "Check the path", path);
    const fs::path base = fs::path(path.substr(0, wildcard)).parent_path();
    for (const std::string& name : names) {
      if (is_hidden(base_name(path)) || !is_hidden(base_name(name)))
        WIDEN_TRY(add(name, base.empty() ? "." : base, false));
    }
    return {};
  }

  /// Only the folders below `base` can be partitions that nobody named.
  Status add(const fs::path& path, const fs::path& base, bool is_in_folder) {
    struct stat facts {};
    if (::stat(path.c_str(), &facts) != 0) return io_error("open it", path);
    if (S_ISDIR(facts.st_mode)) return add_folder(path, base, {facts.st_dev, facts.st_ino});
    if (is_in_folder && !S_ISREG(facts.st_mode)) return {};
    InputFile& file = found_.files.emplace_back();
    file.source.name = path;
    file.source.path = (path.is_absolute() ? path : working_folder_ / path).lexically_normal();
    file.source.size = static_cast<std::uint64_t>(facts.st_size);
    file.source.modified_micros = stored_file({}, facts).modified_micros;
    if (options_.partition_columns) {
      file.source.partitions = partitions_of(fs::path(file.source.path).parent_path(), options_);
    } else if (!base.empty() && path.native().find('=') != std::string::npos) {
      file.source.partitions = partitions_of(path.lexically_relative(base).parent_path(), options_);
    }
    file.is_in_folder = is_in_folder;
    file.is_stream = !S_ISREG(facts.st_mode);
    if (!file.is_stream) file.listed.emplace(path, facts);
    read_extensions(path.filename(), file);
    return {};
  }

  Status add_folder(const fs::path& folder, const fs::path& base, std::pair<dev_t, ino_t> identity) {
    // A link to a folder above would list the same files without end.
    if (std::find(open_folders_.begin(), open_folders_.end(), identity) != open_folders_.end()) return {};
    std::vector<std::string> entries;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
         entry.increment(failure)) {
      if (!is_hidden(base_name(entry->path().native()))) entries.push_back(entry->path());
    }
    if (failure) return io_error("list it", folder, failure);
    std::sort(entries.begin(), entries.end());
    open_folders_.push_back(identity);
    for (const std::string& entry : entries) WIDEN_TRY(add(entry, base, true));
    open_folders_.pop_back();
    return {};
  }

  const Options& options_;
  InputFiles found_;
  std::vector<std::pair<dev_t, ino_t>> open_folders_;
  std::error_code unknown_folder_;
  fs::path working_folder_ = fs::current_path(unknown_folder_);
};

/// Copies a stream to a temporary file without a name, so that it can be read twice.
inline Status spool(InputFile& file) {
  if (!file.opened) {
    Result<Descriptor> stream = Descriptor::open(file.source.name);
    WIDEN_TRY(stream);
    file.opened = std::make_shared<Descriptor>(*std::move(stream));
  }
  std::error_code ignored;
  std::string name = fs::temp_directory_path(ignored) / "widen-XXXXXX";
  const int number = ::mkstemp(name.data());
  if (number < 0) return io_error("make a temporary file", name);
  ::unlink(name.c_str());
  const auto copy = std::make_shared<Descriptor>(number, name);
  std::vector<char> chunk(std::size_t{256} << 10U);
  for (file.source.size = 0;;) {
    const Result<std::size_t> size = file.opened->read(chunk);
    WIDEN_TRY(size);
    if (*size == 0) break;
    WIDEN_TRY(copy->write({chunk.data(), *size}));
    file.source.size += *size;
  }
  file.opened = copy;
  file.is_stream = false;
  return {};
}

}}}  // namespace widen
