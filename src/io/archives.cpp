#include "io/archives.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "io/decoders.hpp"
#include "io/option_layers.hpp"
#include "io/text_input.hpp"
#include "widen/detail/parse/batch_internals.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::shared_ptr<Archive>> open_archive(const InputFile& file, std::atomic<std::uint64_t>* counter) {
  const BytesFrom from = [&file, counter](std::uint64_t offset) {
    return file.is_tar ? unpacked_bytes(file, counter) : file_bytes(file, offset, counter);
  };
  Result<std::shared_ptr<Archive>> archive =
      call_library(file.libraries, Library::archive, &LibraryCalls::open_archive, from,
                   file.is_tar ? std::nullopt : std::optional(file.source.size));
  if (archive || archive.error().error_class != errors::corrupt_file) return archive;
  // The first bytes may tell what else it is.
  WIDEN_ASSIGN(ByteStream bytes, file_bytes(file, 0, nullptr));
  WIDEN_ASSIGN(const std::string head, first_bytes(bytes, longest_signature));
  if (head.starts_with("\xD0\xCF")) WIDEN_TRY(check_not_packed(head));
  return archive;
}

ByteStream member_bytes(const std::shared_ptr<Archive>& archive) {
  return [archive](std::span<char> space) { return archive->read(space); };
}

std::string path_of_member(std::string_view name) {
  std::string path = spell_out(name, false);
  if (valid_utf8_prefix(name) == name.size()) std::replace(path.begin(), path.end(), '\\', '/');
  std::vector<std::string> parts = split_text(path, '/');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "." || part == ".."; });
  return join_text(parts, "/");
}

bool is_made_by_macos(std::string_view path) { return path.starts_with("__MACOSX/") || path.ends_with(".DS_Store"); }

Result<ByteStream> open_only_member(const InputFile& file, std::atomic<std::uint64_t>* counter) {
  WIDEN_ASSIGN(const std::shared_ptr<Archive> archive, open_archive(file, counter));
  while (true) {
    WIDEN_ASSIGN(const std::optional<ArchiveMember> member, archive->next());
    if (!member) return cannot_unpack("the archive holds no file");
    if (!is_made_by_macos(path_of_member(member->name))) return member_bytes(archive);
  }
}

UnpackLimit::UnpackLimit(const InputFile& file, const Options& options)
    : ratio_(file_options(options).max_unpack_ratio),
      left_(std::max(std::uint64_t{64} << 20U,
                     std::min(ratio_, UINT64_MAX / (file.source.size + 1)) * file.source.size)) {}

Status UnpackLimit::take(std::uint64_t bytes) {
  if (bytes > left_) return exceeded();
  left_ -= bytes;
  return {};
}

Error UnpackLimit::exceeded() const {
  return input_error(errors::unpacks_too_large,
                     "The file unpacks to more than " + std::to_string(ratio_) + " times its size, as a zip bomb does",
                     "If you trust it, raise maxUnpackRatio");
}

}}}  // namespace widen
