#include "io/archive_members.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "io/archives.hpp"
#include "io/data_looks.hpp"
#include "io/decoders.hpp"
#include "io/glob.hpp"
#include "io/locations.hpp"
#include "io/option_layers.hpp"
#include "io/progress.hpp"
#include "io/remote_files.hpp"
#include "io/storage.hpp"
#include "io/text_input.hpp"
#include "widen/detail/base/option_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Calls `visit` with each member, as a file whose name is its path in the archive, for as long as that gives true.
template <class Visit>
Status for_each_member(const InputFile& file, Visit visit) {
  WIDEN_ASSIGN(const std::shared_ptr<Archive> archive, open_archive(file));
  for (std::uint64_t count = 0; count < most_files_in_archive; ++count) {
    WIDEN_TRY(check_stop(file.libraries.stop));
    WIDEN_ASSIGN(const std::optional<ArchiveMember> found, archive->next());
    if (!found) return {};
    InputFile member;
    member.source = {.name = path_of_member(found->name), .size = found->size};
    read_extensions(base_name(member.source.name), member);
    WIDEN_ASSIGN(const bool goes_on,
                 is_made_by_macos(member.source.name) ? true : visit(member, member_bytes(archive)));
    if (!goes_on) return {};
  }
  return input_error(errors::unpacks_too_large,
                     "The archive has " + std::to_string(most_files_in_archive) + " files or more", "Unpack it");
}

/// Chooses members by their names, as the files of a folder are chosen.
class MemberFilter {
 public:
  static Result<MemberFilter> make(const InputFile& archive, const Options& options) {
    WIDEN_ASSIGN(Glob names, Glob::parse(file_options(options).path_glob_filter));
    // A filter such as *.zip means the archive, and so all that is in it.
    return MemberFilter(names.takes(base_name(archive.source.name)) ? Glob() : std::move(names));
  }

  bool matches(const InputFile& member) const { return names_.takes(base_name(member.source.name)); }
  bool takes(const InputFile& member) const { return matches(member) && Glob().takes(member.source.name, true); }

 private:
  explicit MemberFilter(Glob names) : names_(std::move(names)) {}

  Glob names_;
};

/// Holds what the directory of a zip archive tells.
struct ZipDirectory {
  std::optional<InputFile> only_member;
  bool is_workbook = false;
};

Result<ZipDirectory> directory_of(const InputFile& file) {
  ZipDirectory directory;
  std::size_t count = 0;
  const auto note = [&](InputFile& member, const ByteStream&) -> Result<bool> {
    directory.is_workbook = fold_case(member.source.name) == "xl/workbook.xml";
    directory.only_member = ++count == 1 ? std::optional(std::move(member)) : std::nullopt;
    return !directory.is_workbook;
  };
  if (!file.is_tar) WIDEN_TRY(for_each_member(file, note));
  return directory;
}

class Extraction {
 public:
  Extraction(const InputFile& archive, FileFormat format, const Options& options, SharedCopy& shared)
      : archive_(archive), format_(format), options_(options), limit_(archive, options), shared_(shared) {}

  /// Gives false for a member that is no data. One that is, and cannot be read with the others, is an error: an archive
  /// is loaded as a whole, so nothing would show later that it is missing.
  Result<bool> is_read(const InputFile& member, ByteStream& bytes) const {
    const bool is_unnamed = !member.format && !has_ending_of_data(member.source.name);
    if (!member.is_archive() && (member.format ? *member.format == format_ : is_unnamed && options_.format))
      return true;
    if (options_.format && !member.is_archive()) return false;
    WIDEN_ASSIGN(const bool is_data, looks_like_data(member, [&] { return Result<ByteStream>(bytes); }));
    if (!is_data) return false;
    const std::string name(format_names[static_cast<std::size_t>(format_)]);
    return input_error(
        errors::cf_file_format_required,
        "The archive holds " + cited(member.source.name) + ", which looks like data and is no " + name + " file",
        "Unpack it, or choose among its files with pathGlobFilter");
  }

  Status add(InputFile member, const ByteStream& bytes) {
    if (member.source.size > limit_.left()) return limit_.exceeded();
    WIDEN_TRY(is_read_by_a_library(format_) ? copy_alone(member, bytes) : copy_with_the_others(member, bytes));
    Source& source = member.source;
    const std::string inner = std::exchange(source.name, archive_.source.name + "/" + source.name);
    source.path = archive_.source.full_path() + "/" + inner;
    source.modified_micros = archive_.source.modified_micros;
    if (options_.partition_columns) {
      source.partitions = partitions_of(folder_of(source.path), options_);
    } else if (!file_options(options_).recursive_file_lookup) {
      std::filesystem::path folders;
      for (const auto& [key, value] : archive_.source.partitions)
        folders /= percent_encoded(key, "") + "=" + percent_encoded(value.value_or(""), "");
      source.partitions = partitions_of(folders / folder_of(inner), options_);
    }
    member.libraries = archive_.libraries;
    member.is_member = true;
    members_.push_back(std::move(member));
    return {};
  }

  std::vector<InputFile> take() {
    std::stable_sort(members_.begin(), members_.end(), [](const InputFile& a, const InputFile& b) {
      return std::filesystem::path(a.source.name) < std::filesystem::path(b.source.name);
    });
    return std::move(members_);
  }

 private:
  Status copy(const ByteStream& bytes, const Descriptor& to, Source& source) {
    for (source.size = 0;;) {
      WIDEN_TRY(check_stop(archive_.libraries.stop));
      WIDEN_ASSIGN(const std::size_t size, bytes(chunk_));
      if (size == 0) return {};
      WIDEN_TRY(limit_.take(size));
      WIDEN_TRY(to.write({chunk_.data(), size}));
      source.size += size;
    }
  }

  Status copy_alone(InputFile& member, const ByteStream& bytes) {
    WIDEN_ASSIGN(Draft draft, temporary_draft());
    WIDEN_TRY(copy(bytes, draft.file, member.source));
    member.copy = draft.name;
    return draft.file.close();
  }

  Status copy_with_the_others(InputFile& member, const ByteStream& bytes) {
    if (!shared_.file) {
      WIDEN_ASSIGN(Descriptor made, unnamed_file());
      shared_.file = std::make_shared<Descriptor>(std::move(made));
    }
    WIDEN_TRY(copy(bytes, *shared_.file, member.source));
    member.opened = shared_.file;
    member.start = std::exchange(shared_.size, shared_.size + member.source.size);
    return {};
  }

  const InputFile& archive_;
  FileFormat format_;
  const Options& options_;
  UnpackLimit limit_;
  SharedCopy& shared_;
  std::vector<char> chunk_ = std::vector<char>(std::size_t{256} << 10U);
  std::vector<InputFile> members_;
};

}  // namespace

Result<bool> look_into_archive(InputFile& file, const Options& options, const Libraries& libraries) {
  WIDEN_ASSIGN(const MemberFilter filter, MemberFilter::make(file, options));
  WIDEN_ASSIGN(const InputFile readable, readable_in_place(file, libraries));
  WIDEN_ASSIGN(const ZipDirectory directory, directory_of(readable));
  if (directory.is_workbook) file.format = FileFormat::csv;
  if (directory.only_member && (file.is_named || file.format || options.format || directory.only_member->format)) {
    file.format = file.format ? file.format : directory.only_member->format;
    return filter.matches(*directory.only_member);
  }
  bool has_data = directory.is_workbook;
  const auto look = [&](const InputFile& member, ByteStream bytes) -> Result<bool> {
    if (!filter.takes(member) || (options.format && member.format.value_or(*options.format) != options.format))
      return true;
    file.format = member.format;
    WIDEN_ASSIGN(const bool is_data,
                 options.format ? true : looks_like_data(member, [&] { return Result<ByteStream>(bytes); }));
    has_data = has_data || is_data;
    return !member.format;
  };
  if (!has_data) WIDEN_TRY(for_each_member(readable, look));
  return has_data;
}

Result<std::vector<InputFile>> members_of(const InputFile& file, FileFormat format, const Options& options,
                                          SharedCopy& shared, std::vector<std::string>& notices) {
  WIDEN_ASSIGN(const MemberFilter filter, MemberFilter::make(file, options));
  WIDEN_ASSIGN(const ZipDirectory directory, directory_of(file));
  const std::optional<InputFile>& only = directory.only_member;
  if (directory.is_workbook ||
      (only && only->compression == Compression::none && !only->is_tar && !is_read_by_a_library(format))) {
    std::vector<InputFile> itself{file};
    itself[0].is_workbook = directory.is_workbook;
    if (only && only->source.has_a_record_per_line) itself[0].source.has_a_record_per_line = true;
    return itself;
  }
  Extraction extraction(file, format, options, shared);
  const auto extract = [&](InputFile& member, ByteStream bytes) -> Result<bool> {
    if (!filter.takes(member)) return true;
    WIDEN_ASSIGN(const bool is_read, extraction.is_read(member, bytes));
    if (!is_read) notices.push_back(is_of_another_format(file.source.name + "/" + member.source.name, format));
    if (is_read) WIDEN_TRY(extraction.add(std::move(member), bytes));
    return true;
  };
  WIDEN_TRY(for_each_member(file, extract));
  std::vector<InputFile> members = extraction.take();
  if (members.empty()) return cannot_unpack("the archive holds no file to read");
  return members;
}

}}}  // namespace widen
