// Which files does a command read? This is the one answer, for `read`, `load`, `read_files` and COPY INTO. The loader
// lists its source again and again, and so calls the steps by itself.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "io/file_filter.hpp"
#include "io/input_file.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives false for an archive in which no file is to be read. Any other archive gets the format of its files.
Result<bool> holds_data(InputFile& file, const Options& options, const Libraries& libraries);

/// Gives the notice for such an archive.
std::string has_no_data(const std::string& path);

/// Finds the one format of the files, and passes over those that were only found, and whose names tell of another.
Status settle_format(InputFiles& found, const Options& options, bool takes_any_name);

/// Gives null if a file can be loaded now. Programs make a file first and fill it later, so an empty one may be
/// anything yet.
const char* reason_to_wait(FileSource& source, const StoredFile& file, std::optional<FileFormat> format);

/// Of the paths that lead to one file, only one stays.
void pass_over_doubles(InputFiles& found);

struct FileQuery {
  std::vector<std::string> locations;  ///< Files, folders, globs, or `-`.
  bool takes_any_name = false;         ///< This is set for a format of the user's own, which no extension tells.
  /// The files are known again by their paths, or read more than once. So those are canonical, and no file may grow.
  bool is_for_table = false;
  // Either of these two picks files by their paths below the location.
  std::vector<std::string> names{};
  std::string pattern{};
  std::vector<std::string> left_out{};  ///< Folders that hold no input, such as the table.
  /// This is set for a caller that first leaves out the paths that it has loaded.
  bool keeps_doubles = false;
  std::map<std::string, LocalFile> copies{};  ///< See ReadRequest::copies.
  unsigned threads = 1;                       ///< So many may look at the files of a large folder.
};

class FileSelection {
 public:
  /// The options must be complete. Whatever it passes over for its format, or as a link, it tells in the notices.
  static Result<InputFiles> select(const FileQuery& query, const Options& options, const Libraries& libraries);

 private:
  FileSelection(const FileQuery& query, const Options& options, const Libraries& libraries);

  Status add(const std::string& location);

  /// Passes over the archives without data, among the files from this one on.
  Status look_into_archives(std::size_t first);

  /// Standard input, or a pipe by its name.
  bool add_if_stream(const std::string& location);

  void make_absolute(Source& source) const;

  /// Rows go out as they are read, so each read must notice a change. A log may grow all the same.
  Status read_in_place(InputFile& file) const;

  Result<std::vector<StoredFile>> find_named(FileSource& source);

  const FileQuery& query_;
  const Options& options_;
  const Libraries& libraries_;
  Result<FileFilter> filter_;
  Result<Glob> pattern_;
  InputFiles found_;
  std::error_code unknown_folder_;
  std::filesystem::path working_folder_ = std::filesystem::current_path(unknown_folder_);
};

Error no_file_in(const std::vector<std::string>& locations);

}}}  // namespace widen
