// The files that COPY INTO and read_files name, and the options that they may give.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/loader/folder_source.hpp"
#include "widen/adapters/loader/source_reading.hpp"
#include "widen/adapters/sql/context.hpp"
#include "widen/base/option_table.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// An option of a statement that reads files once.
inline Status set_file_option(Options& options, const std::pair<std::string, std::string>& setting,
                              OptionNames refused) {
  return set_option_of(
      options, setting.first, setting.second,
      {"Reading", "pathGlobFilter", "modifiedAfter", "modifiedBefore", "ignoreCorruptFiles", "ignoreMissingFiles"},
      refused);
}

/// Is made once for a statement, so that each of its passes and attempts sees the same files.
class SourceFiles {
 public:
  ReadRequest request;
  std::vector<StoredFile> files;
  std::uint64_t corrupt = 0;

  /// `names` or `pattern`, where given, pick files by their paths below the location.
  static Result<SourceFiles> list(const SqlContext& context, const std::string& location, ReadRequest request,
                                  const std::vector<std::string>& names = {}, const std::string& pattern = "",
                                  std::vector<std::string> left_out = {}) {
    WIDEN_TRY(complete_options(request.options));
    const Result<FileFilter> filter = FileFilter::make(request.options);
    WIDEN_TRY(filter);
    Result<std::shared_ptr<FileSource>> source =
        open_source(location, request.options, request.libraries, std::move(left_out));
    WIDEN_TRY(source);
    SourceFiles found(context, *std::move(source), std::move(request));
    Result<std::vector<StoredFile>> all = names.empty() ? found.source_->list() : found.find_named(names);
    WIDEN_TRY(all);
    const Glob glob(pattern);
    const std::size_t root = found.source_->root().size() + 1;
    std::erase_if(*all,
                  [&](const StoredFile& file) { return !filter->takes(file) || !glob.matches(&file.path[root]); });
    std::sort(all->begin(), all->end(), [](const StoredFile& a, const StoredFile& b) { return a.path < b.path; });
    WIDEN_TRY(found.keep_one_format(*all, names.empty()));
    return found;
  }

  /// Leaves out the files that were taken before, and the links to those or to others of the list.
  template <class IsTaken>
  void keep_new(IsTaken is_taken) {
    LinkResolver links;
    std::erase_if(files, [&](const StoredFile& file) {
      if (is_taken(file.path)) return true;
      const std::string real = links.real_path(file.path);
      if (!is_taken(real)) return false;
      context_->warn(notice_about(file.path, is_double_of(real)));
      return true;
    });
    const std::map<std::size_t, std::string> doubles = doubles_among(paths_of(files));
    for (const auto& [position, kept] : doubles) context_->warn(notice_about(files[position].path, is_double_of(kept)));
    erase_doubles(files, doubles);
  }

  /// Leaves out the files that are empty or still being written and, if asked to, those that cannot be read.
  Status keep_readable() {
    for (StoredFile& file : std::exchange(files, {})) {
      if ((file.size == 0 && format_ != FileFormat::binary_file) || !source_->is_whole(file)) {
        context_->warn(notice_about(file.path, "passed over, since it is empty or still being written"));
        continue;
      }
      const Result<std::optional<Error>> fault = request.options.ignore_corrupt_files
                                                     ? find_corruption(request, *source_, file, format_)
                                                     : std::optional<Error>();
      WIDEN_TRY(fault);
      if (*fault) context_->warn("skipped " + (*fault)->to_string());
      corrupt += *fault ? 1U : 0U;
      if (!*fault) files.push_back(std::move(file));
    }
    return {};
  }

  Result<Rows> open(const Schema& table, std::function<Status(const Summary&)> judge) const {
    Result<InputFiles> inputs = fetch_inputs(*source_, files, format_, request);
    WIDEN_TRY(inputs);
    Result<Reader> opened = Reader::open(request, *std::move(inputs), table);
    WIDEN_TRY(opened);
    const auto reader = std::make_shared<Reader>(*std::move(opened));
    return Rows{
        reader->schema(),
        [reader, judge = std::move(judge), source = source_, read = files]() -> Result<std::optional<RecordBatch>> {
          Result<std::optional<RecordBatch>> batch = reader->next();
          if (batch) WIDEN_TRY(judge(reader->summary()));
          if (batch && !*batch) WIDEN_TRY(check_unchanged(*source, read));
          return batch;
        }};
  }

 private:
  SourceFiles(const SqlContext& context, std::shared_ptr<FileSource> source, ReadRequest given)
      : request(std::move(given)), context_(&context), source_(std::move(source)) {}

  Result<std::vector<StoredFile>> find_named(const std::vector<std::string>& names) const {
    std::vector<StoredFile> named;
    for (const std::string& name : names) {
      const std::string path = source_->root() + "/" + fs::path(name).lexically_normal().relative_path().native();
      if (path.find("/../", source_->root().size()) != std::string::npos)
        return usage_error(errors::copy_into_syntax_error, cited(name) + " leads out of the source",
                           "Name a file below it");
      const Result<std::optional<StoredFile>> file = source_->find(path);
      WIDEN_TRY(file);
      if (!*file && !request.options.ignore_missing_files)
        return input_error(errors::path_not_found, "There is no such file", "Mend FILES, or set ignoreMissingFiles",
                           path);
      if (!*file) context_->warn(notice_about(path, "skipped, since it is not there"));
      if (*file && std::find(named.begin(), named.end(), **file) == named.end()) named.push_back(**file);
    }
    return named;
  }

  Status keep_one_format(std::vector<StoredFile>& all, bool were_found) {
    InputFiles inputs;
    for (std::size_t i = 0; i < all.size(); ++i)
      inputs.files.emplace_back(input_of(all[i], i)).is_in_folder = were_found && all.size() > 1;
    WIDEN_TRY(settle_format(inputs, request.options));
    for (const std::string& notice : inputs.notices) context_->warn(notice);
    format_ = inputs.format;
    for (const InputFile& input : inputs.files) files.push_back(std::move(all[input.source.order]));
    return {};
  }

  const SqlContext* context_;
  std::shared_ptr<FileSource> source_;
  FileFormat format_ = FileFormat::csv;
};

}}}  // namespace widen
