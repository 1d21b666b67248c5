#include "io/selection.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <utility>

#include "io/archive_members.hpp"
#include "io/data_looks.hpp"
#include "io/folder_source.hpp"
#include "io/libraries.hpp"
#include "io/links.hpp"
#include "io/local_storage.hpp"
#include "io/remote_files.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/option_values.hpp"
#include "widen/detail/columns/summary_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<bool> holds_data(InputFile& file, const Options& options, const Libraries& libraries) {
  const bool is_unpacked = file.is_archive() && options.format != FileFormat::binary_file &&
                           file_options(options).compression.value_or(file.compression) == file.compression;
  const bool is_filtered = !file_options(options).path_glob_filter.empty();
  if (!is_unpacked)
    return !file.is_archive() ||
           Glob::parse(file_options(options).path_glob_filter)->takes(base_name(file.source.name));
  if ((file.format && !is_filtered) || (!file.is_named && !require(libraries, Library::archive))) return true;
  Result<bool> has_data = look_into_archive(file, options, libraries);
  // With a format the read meets the fault again, and does about it what the options say.
  if (!has_data && (options.format || file.format)) return true;
  WIDEN_TRY(in_file(file.source.name, has_data));
  return has_data;
}

std::string has_no_data(const std::string& path) {
  return notice_about(path, "passed over, since it holds no file to read");
}

Status settle_format(InputFiles& found, const Options& options, bool takes_any_name) {
  std::vector<InputFile>& files = found.files;
  const auto telling =
      std::find_if(files.begin(), files.end(), [](const InputFile& file) { return file.format.has_value(); });
  if (!options.format && telling == files.end() && !files.empty()) {
    if (has_ending_of_data(files[0].source.name)) return unread_data(files[0], FileFormat::csv);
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
  if (takes_any_name || format == FileFormat::text || format == FileFormat::binary_file) return {};
  std::erase_if(files, [&](const InputFile& file) {
    const bool is_other = !file.is_named && (file.format ? *file.format != format : !options.format);
    if (!is_other) return false;
    if (!file.format &&
        (file.compression != Compression::none || file.is_tar || has_ending_of_data(file.source.name))) {
      found.warnings.push_back("passed over " + unread_data(file, format).to_string());
    } else {
      found.notices.push_back(is_of_another_format(file.source.name, format));
    }
    return true;
  });
  return {};
}

const char* reason_to_wait(FileSource& source, const StoredFile& file, std::optional<FileFormat> format) {
  if (file.size == 0 && format != FileFormat::binary_file) return "is empty, and waits for its content";
  return source.is_whole(file) ? nullptr : "is still being written, and waits";
}

void pass_over_doubles(InputFiles& found) {
  // Resolving links takes a call of the system for each file, and is needed only if two files are one.
  std::set<std::pair<dev_t, ino_t>> identities;
  const auto may_be_double = [&](const InputFile& file) {
    return !file.listed || !identities.insert(file.listed->identity()).second;
  };
  if (std::none_of(found.files.begin(), found.files.end(), may_be_double)) return;
  std::vector<std::string> paths;
  paths.reserve(found.files.size());
  for (const InputFile& file : found.files) paths.push_back(file.is_stream ? "" : file.source.path);
  const std::map<std::size_t, std::string> doubles = doubles_among(paths);
  for (const auto& [position, kept] : doubles)
    found.notices.push_back(notice_about(found.files[position].source.name, is_double_of(kept)));
  erase_doubles(found.files, doubles);
}

Result<InputFiles> FileSelection::select(const FileQuery& query, const Options& options, const Libraries& libraries) {
  FileSelection selection(query, options, libraries);
  WIDEN_TRY(selection.filter_);
  WIDEN_TRY(selection.pattern_);
  for (const std::string& location : query.locations) WIDEN_TRY(selection.add(location));
  InputFiles& found = selection.found_;
  WIDEN_TRY(settle_format(found, options, query.takes_any_name));
  if (!query.keeps_doubles) pass_over_doubles(found);
  for (std::size_t i = 0; i < found.files.size(); ++i) found.files[i].source.order = i;
  return std::move(found);
}

FileSelection::FileSelection(const FileQuery& query, const Options& options, const Libraries& libraries)
    : query_(query),
      options_(options),
      libraries_(libraries),
      filter_(FileFilter::make(options)),
      pattern_(Glob::parse(query.pattern)) {}

Status FileSelection::add(const std::string& location) {
  if (const auto copy = query_.copies.find(location); copy != query_.copies.end()) {
    WIDEN_ASSIGN(InputFile file, input_of(location, copy->second));
    found_.files.push_back(std::move(file));
    return look_into_archives(found_.files.size() - 1);
  }
  if (!query_.is_for_table && add_if_stream(location)) return {};
  WIDEN_ASSIGN(const auto opened, open_folder(location, options_, libraries_, query_.left_out, query_.is_for_table));
  FolderSource& source = *opened;
  WIDEN_ASSIGN(std::vector<StoredFile> files, query_.names.empty() ? source.list() : find_named(source));
  if (files.empty() && source.is_glob() && !query_.is_for_table)
    return input_error(errors::path_not_found, "Nothing matches the pattern", "Check the path", location);
  source.sort(files);
  const std::shared_ptr<FileSource> origin = opened;
  std::erase_if(files, [&](const StoredFile& stored) {
    return !filter_->takes(stored) || !pattern_->takes(source.below_root(stored.path));
  });
  found_.files.resize(found_.files.size() + files.size());
  const std::span<InputFile> added = std::span(found_.files).last(files.size());
  const auto describe = [&](std::size_t i) {
    InputFile& file = added[i] = input_of(files[i], origin, options_);
    file.is_named = file.is_named || !query_.names.empty();
    return !query_.is_for_table && !is_in_store(files[i].path) ? read_in_place(file) : Status();
  };
  constexpr std::size_t worth_a_thread = 256;
  WIDEN_TRY(
      for_each_request(files.size(), describe, std::min<std::size_t>(query_.threads, files.size() / worth_a_thread)));
  return look_into_archives(found_.files.size() - added.size());
}

Status FileSelection::look_into_archives(std::size_t first) {
  std::size_t kept = first;
  for (std::size_t i = first; i < found_.files.size(); ++i) {
    WIDEN_ASSIGN(const bool has_data, holds_data(found_.files[i], options_, libraries_));
    if (!has_data) found_.notices.push_back(has_no_data(found_.files[i].source.name));
    if (has_data && kept++ != i) found_.files[kept - 1] = std::move(found_.files[i]);
  }
  found_.files.resize(kept);
  return {};
}

bool FileSelection::add_if_stream(const std::string& location) {
  struct stat facts {};
  if (location != "-" && (::stat(location.c_str(), &facts) != 0 || S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode)))
    return false;
  InputFile& file = found_.files.emplace_back();
  file.is_stream = true;
  file.source.name = location == "-" ? "<stdin>" : location;
  file.source.modified_micros = stored_file({}, facts).modified_micros;
  if (location == "-") file.opened = std::make_shared<Descriptor>(::dup(STDIN_FILENO), file.source.name);
  if (location != "-") make_absolute(file.source);
  read_extensions(base_name(location), file);
  return true;
}

void FileSelection::make_absolute(Source& source) const {
  source.path = (working_folder_ / source.name).lexically_normal();
  if (options_.partition_columns) source.partitions = partitions_of(folder_of(source.path), options_);
}

Status FileSelection::read_in_place(InputFile& file) const {
  struct stat facts {};
  if (::stat(file.source.name.c_str(), &facts) != 0) return io_error("open it", file.source.name);
  file.source.size = static_cast<std::uint64_t>(facts.st_size);
  file.source.modified_micros = stored_file({}, facts).modified_micros;
  file.listed.emplace(file.source.name, facts);
  file.origin.reset();
  make_absolute(file.source);
  return {};
}

Result<std::vector<StoredFile>> FileSelection::find_named(FileSource& source) {
  std::vector<StoredFile> named;
  for (const std::string& name : query_.names) {
    const std::string path =
        source.root() + "/" + std::filesystem::path(name).lexically_normal().relative_path().native();
    if (path.find("/../", source.root().size()) != std::string::npos)
      return usage_error(errors::copy_into_syntax_error, cited(name) + " leads out of the source",
                         "Name a file below it");
    WIDEN_ASSIGN(const std::optional<StoredFile> file, source.find(path));
    if (!file && !file_options(options_).ignore_missing_files)
      return input_error(errors::path_not_found, "There is no such file", "Mend FILES, or set ignoreMissingFiles",
                         path);
    if (!file) found_.notices.push_back(notice_about(path, "skipped, since it is not there"));
    if (file && std::find(named.begin(), named.end(), *file) == named.end()) named.push_back(*file);
  }
  return named;
}

Error no_file_in(const std::vector<std::string>& locations) {
  return input_error(
      errors::cf_empty_dir_for_schema_inference, "There is no file to read in " + printable(join_text(locations, ", ")),
      "Check the path and the filters; names that begin with . or _, or end as .tmp or .part do, are passed over");
}

}}}  // namespace widen
