#include "io/local_storage.hpp"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <string_view>

#include "widen/detail/base/hash.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Tells whether `stat` has failed because the path leads to nothing, as a dangling link or a loop of links does.
bool leads_nowhere(int failure) { return failure == ENOENT || failure == ENOTDIR || failure == ELOOP; }

}  // namespace

StoredFile stored_file(std::string path, const struct stat& facts) {
  const auto micros = [](timespec time) { return std::int64_t{time.tv_sec} * 1'000'000 + time.tv_nsec / 1000; };
  return {std::move(path), static_cast<std::uint64_t>(facts.st_size), micros(time_of_content(facts)),
          std::to_string(micros(time_of_status(facts)))};
}

Status read_exactly(const Descriptor& file, const std::string& path, std::uint64_t offset, std::span<char> space) {
  while (!space.empty()) {
    WIDEN_ASSIGN(const std::size_t got, file.read(space, offset));
    if (got == 0) return changed_while_read(path);
    offset += got;
    space = space.subspan(got);
  }
  return {};
}

Status sync_folder(const std::string& folder) {
  WIDEN_ASSIGN(const Descriptor opened, Descriptor::open(folder.empty() ? "." : folder));
  return opened.sync();
}

Status make_folders(const std::string& folder) {
  if (folder.empty() || ::access(folder.c_str(), F_OK) == 0) return {};
  if (errno != ENOENT) return io_error("make it", folder);
  WIDEN_TRY(make_folders(folder_of(folder)));
  if (::mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) return io_error("make it", folder);
  return sync_folder(folder_of(folder));
}

Status rename_for_good(const std::string& from, const std::string& to) {
  WIDEN_TRY(make_folders(folder_of(to)));
  if (::rename(from.c_str(), to.c_str()) != 0) return io_error("move it to " + printable(to), from);
  WIDEN_TRY(sync_folder(folder_of(to)));
  return folder_of(from) == folder_of(to) ? Status() : sync_folder(folder_of(from));
}

Result<std::vector<StoredFile>> LocalStorage::list(const std::string& folder, const PathFilter& is_wanted) {
  std::vector<StoredFile> files;
  WIDEN_TRY(add_folder(folder, folder.size() + (folder.ends_with('/') ? 0 : 1), is_wanted, {}, files));
  return files;
}

Result<std::optional<StoredFile>> LocalStorage::find(const std::string& path) {
  struct stat facts {};
  if (::stat(path.c_str(), &facts) != 0 && !leads_nowhere(errno)) return io_error("open it", path);
  return S_ISREG(facts.st_mode) ? std::optional(stored_file(path, facts)) : std::nullopt;
}

Result<std::optional<std::string>> LocalStorage::read(const std::string& path) {
  WIDEN_ASSIGN(const std::optional<StoredFile> found, find(path));
  if (!found) return std::optional<std::string>();
  Result<std::string> text = read_whole_file(path);
  // Another process may have deleted it since.
  if (!text && text.error().error_class == errors::path_not_found) return std::optional<std::string>();
  WIDEN_TRY(text);
  return std::optional(*std::move(text));
}

Result<std::optional<FileStart>> LocalStorage::read_start(const std::string& path, std::size_t most) {
  WIDEN_ASSIGN(const std::optional<StoredFile> found, find(path));
  const Result<Descriptor> file = found ? Descriptor::open(path) : no_such_file(path);
  if (!file && file.error().error_class == errors::path_not_found) return std::optional<FileStart>();
  WIDEN_TRY(file);
  FileStart start{std::string(std::min<std::uint64_t>(most, found->size), '\0'), found->size};
  WIDEN_TRY(read_exactly(*file, path, 0, start.bytes));
  return std::optional(std::move(start));
}

Result<Draft> LocalStorage::draft(const std::string& path) {
  WIDEN_TRY(make_folders(folder_of(path)));
  return Draft::make(folder_of(path));
}

Result<bool> LocalStorage::take_away(const StoredFile& file, const std::string& to) {
  WIDEN_ASSIGN(const std::optional<StoredFile> before, find(file.path));
  if (before ? !is_same_version(*before, file) : !to.empty()) return false;
  // The hidden name depends only on the file's, so that the next attempt finds what a killed one has left.
  const std::string hidden = std::string(draft_prefix) + std::to_string(stable_hash(base_name(file.path)));
  const std::string aside = to.empty() ? folder_of(file.path) + "/" + hidden : to;
  if (before) WIDEN_TRY(rename_for_good(file.path, aside));
  WIDEN_ASSIGN(const std::optional<StoredFile> taken, find(aside));
  const bool is_another = taken && !have_one_size_and_time(*taken, file);
  if (is_another && ::link(aside.c_str(), file.path.c_str()) != 0)
    return io_error("put it back from " + printable(aside), file.path);
  if (is_another || to.empty()) WIDEN_TRY(remove(aside));
  return !is_another;
}

Status LocalStorage::remove(const std::string& path) {
  return ::unlink(path.c_str()) == 0 || errno == ENOENT ? Status() : io_error("delete it", path);
}

Result<bool> LocalStorage::place(const Draft& draft, const std::string& path, bool replaces) {
  WIDEN_TRY(draft.file.sync());
  // Unlike a rename, a link never replaces a file.
  if ((replaces ? ::rename : ::link)(draft.name->c_str(), path.c_str()) == 0) return true;
  if (replaces || errno != EEXIST) return io_error("write it", path);
  return false;
}

Status LocalStorage::add_folder(const std::string& folder, std::size_t skipped, const PathFilter& is_wanted,
                                Identities above, std::vector<StoredFile>& files) const {
  const auto close = [](DIR* opened) { ::closedir(opened); };
  const std::unique_ptr<DIR, decltype(close)> entries(::opendir(folder.c_str()), close);
  struct stat facts {};
  if (!entries || ::fstat(::dirfd(entries.get()), &facts) != 0)
    return errno == ENOENT ? Status() : io_error("list it", folder);
  // A link to a folder above would list the same files without end.
  if (std::count(above.begin(), above.end(), std::pair(facts.st_dev, facts.st_ino)) != 0) return {};
  above.emplace_back(facts.st_dev, facts.st_ino);
  if (on_folder) on_folder(folder);
  while (true) {
    errno = 0;
    const dirent* const entry = ::readdir(entries.get());
    if (entry == nullptr) return errno == 0 ? Status() : io_error("list it", folder);
    const std::string_view name = entry->d_name;
    std::string path = (folder + (folder.ends_with('/') ? "" : "/")).append(name);
    if (name == "." || name == ".." || !is_wanted(std::string_view(path).substr(skipped))) continue;
    Status added;
    if (::fstatat(::dirfd(entries.get()), entry->d_name, &facts, 0) != 0) {
      if (!leads_nowhere(errno)) added = io_error("open it", path);
    } else if (S_ISDIR(facts.st_mode)) {
      added = add_folder(path, skipped, is_wanted, above, files);
    } else if (S_ISREG(facts.st_mode)) {
      files.push_back(stored_file(std::move(path), facts));
    }
    if (!added && (!on_unreadable || added.error().may_pass)) return added;
    if (!added) on_unreadable(added.error());
  }
}

}}}  // namespace widen
