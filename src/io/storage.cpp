#include "io/storage.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/hash.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// A new hidden name in a local folder. Whatever is made under it is removed with the last copy of the pointer.
/// Should that fail, a hidden file is left, as after a kill: no reader sees it, and VACUUM takes it.
LocalFile temporary_name(const std::string& folder) {
  return {new std::string(folder + "/" + std::string(draft_prefix) + random_uuid()), [](const std::string* name) {
            ::unlink(name->c_str());
            delete name;
          }};
}

}  // namespace

bool have_one_size_and_time(const StoredFile& a, const StoredFile& b) {
  return a.size == b.size && a.modified_micros == b.modified_micros;
}

bool is_same_version(const StoredFile& a, const StoredFile& b) {
  return have_one_size_and_time(a, b) && (a.tag == b.tag || a.tag.empty() || b.tag.empty());
}

std::uint64_t file_hash(const StoredFile& file) {
  const std::uint64_t hash =
      stable_hash(std::to_string(file.size) + " " + std::to_string(file.modified_micros) + " " + file.path);
  return hash ^ (hash >> 32U);
}

std::int64_t now_micros() {
  using namespace std::chrono;
  return duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
}

std::string random_uuid() {
  std::random_device device;
  std::string bytes;
  while (bytes.size() < 16) bytes += static_cast<char>(device());
  bytes[6] = static_cast<char>((bytes[6] & 0x0F) | 0x40);
  bytes[8] = static_cast<char>((bytes[8] & 0x3F) | 0x80);
  return uuid_text(bytes);
}

Result<Draft> Draft::make(const std::string& folder, mode_t permissions) {
  LocalFile name = temporary_name(folder);
  WIDEN_ASSIGN(Descriptor file, Descriptor::open(*name, O_WRONLY | O_CREAT | O_EXCL, permissions));
  return Draft{std::move(name), std::move(file)};
}

Result<Draft> temporary_draft() {
  std::error_code ignored;
  return Draft::make(std::filesystem::absolute(std::filesystem::temp_directory_path(ignored), ignored), 0600);
}

Error no_such_file(const std::string& path) {
  return io_error("open it", path, std::make_error_code(std::errc::no_such_file_or_directory));
}

Error changed_while_read(const std::string& path) {
  return input_error(errors::file_changed, "The file changed while it was read", "Run again", path);
}

Result<std::optional<FileStart>> Storage::read_start(const std::string& path, std::size_t most) {
  WIDEN_ASSIGN(const std::optional<std::string> text, read(path));
  return text ? std::optional(FileStart{text->substr(0, most), text->size()}) : std::nullopt;
}

Result<Draft> Storage::draft_of(const std::string& path, std::string_view bytes) {
  Result<Draft> made = draft(path);
  if (made) WIDEN_TRY(made->file.write(bytes));
  return made;
}

Status Storage::replace(const Draft& draft, const std::string& path) {
  WIDEN_TRY(place(draft, path, true));
  return make_lasting(path);
}

Status Storage::replace(std::string_view bytes, const std::string& path) {
  WIDEN_ASSIGN(const Draft made, draft_of(path, bytes));
  return replace(made, path);
}

Result<bool> Storage::create(const Draft& draft, const std::string& path) {
  Result<bool> is_placed = place(draft, path, false);
  if (!is_placed || !*is_placed) {
    const Result<std::optional<std::string>> there = read(path);
    if (!is_placed && (!there || !*there)) return is_placed;
    WIDEN_TRY(there);
    WIDEN_ASSIGN(const std::string ours, read_whole_file(*draft.name));
    if (*there != ours) return false;
  }
  WIDEN_TRY(make_lasting(path));
  return true;
}

Result<bool> Storage::create(std::string_view bytes, const std::string& path) {
  WIDEN_ASSIGN(const Draft made, draft_of(path, bytes));
  return create(made, path);
}

}}}  // namespace widen
