#include "loader/file_identity.hpp"

#include <sys/stat.h>

#include <span>
#include <string>

#include "io/local_storage.hpp"
#include "widen/detail/base/hash.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::int64_t> complete_locally(ContentHash& content, const StoredFile& file) {
  WIDEN_ASSIGN(const Descriptor opened, Descriptor::open(file.path));
  const auto fill = [&](std::uint64_t offset, std::span<char> space) {
    return read_exactly(opened, file.path, offset, space);
  };
  Result<std::int64_t> hash = content.complete(fill, ContentHash::block_bytes);
  struct stat facts {};
  if (::fstat(opened.number(), &facts) != 0) return io_error("read it", file.path);
  return is_same_version(stored_file(file.path, facts), file) ? hash : changed_while_read(file.path);
}

Result<std::optional<std::int64_t>> content_of(FileSource& source, const StoredFile& file, std::uint64_t size) {
  const RangeReader reader = source.ranges(file);
  if (!reader && !file.path.starts_with('/')) return std::optional<std::int64_t>();
  ContentHash content(size);
  const Result<std::int64_t> hash = reader ? content.complete(reader, range_bytes) : complete_locally(content, file);
  if (!hash && hash.error().may_pass) return hash.error();
  return hash ? std::optional(*hash) : std::nullopt;
}

Result<bool> has_recorded_content(FileSource& source, const FileRecord& record, const StoredFile& now) {
  const StoredFile& then = record.file;
  if (is_same_version(then, now)) return true;
  if (then.size != now.size) return false;
  if (is_in_store(now.path) && !now.tag.empty() && then.tag == now.tag) return true;
  // A local tag also changes with a file's name, owner or permissions.
  if (!record.content) return !is_in_store(now.path) && have_one_size_and_time(then, now);
  WIDEN_ASSIGN(const std::optional<std::int64_t> content, content_of(source, now, now.size));
  return content == record.content;
}

Result<bool> was_taken_away(FileSource& source, const FileRecord& record, const StoredFile& now) {
  if (is_same_version(record.file, now)) return false;
  if (record.archive_mode == CleanSource::remove) return true;
  WIDEN_ASSIGN(const std::optional<StoredFile> moved, source.find(record.move_location));
  return moved && moved->size == record.file.size;
}

void hold_as_changed(FileRecord& record, const StoredFile& now) {
  const bool was_loaded = record.state != Ingestion::excluded;
  record.failure =
      input_error(errors::file_changed,
                  std::string("The file has changed since it was ") + (was_loaded ? "loaded" : "excluded"),
                  was_loaded
                      ? "Put its new rows in a file of another name, and take this one away. allowOverwrites=true "
                        "would load all of it, beside the rows that it gave before"
                      : "`widen state --forget` lets all of it load",
                  now.path)
          .to_string();
  record.failed_under = static_cast<std::int64_t>((file_hash(now) ^ stable_hash(now.tag)) >> 1U);
}

}}}  // namespace widen
