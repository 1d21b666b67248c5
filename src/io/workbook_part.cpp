#include "io/workbook_part.hpp"

#include <memory>
#include <optional>

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error damaged_workbook(const std::string& problem) {
  return input_error(errors::corrupt_file, "The workbook is damaged: " + problem,
                     "Get it again, or open it in a spreadsheet program and save it");
}

Result<ByteStream> limited_part(const std::shared_ptr<Archive>& archive, const ArchiveMember& member,
                                UnpackLimit& limit) {
  if (member.size > limit.left()) return limit.exceeded();
  return ByteStream([archive, &limit](std::span<char> space) -> Result<std::size_t> {
    WIDEN_ASSIGN(const std::size_t size, archive->read(space));
    WIDEN_TRY(limit.take(size));
    return size;
  });
}

Result<ByteStream> open_part(const InputFile& file, const std::string& path, UnpackLimit& limit,
                             std::atomic<std::uint64_t>* counter) {
  WIDEN_ASSIGN(const std::shared_ptr<Archive> archive, open_archive(file, counter));
  while (true) {
    WIDEN_ASSIGN(const std::optional<ArchiveMember> member, archive->next());
    if (!member) return damaged_workbook("it lacks " + cited(path));
    if (fold_case(path_of_member(member->name)) == path) return limited_part(archive, *member, limit);
  }
}

}}}  // namespace widen
