// Storage on a POSIX file system, where a file is published by `link`, between two `fsync`s.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/locations.hpp"
#include "io/storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

StoredFile stored_file(std::string path, const struct stat& facts);

/// Fills all of the space. A file that ends too early has changed since its size was taken.
Status read_exactly(const Descriptor& file, const std::string& path, std::uint64_t offset, std::span<char> space);

Status sync_folder(const std::string& folder);

/// A new folder lasts only once its parent is on disk.
Status make_folders(const std::string& folder);

Status rename_for_good(const std::string& from, const std::string& to);

class LocalStorage final : public Storage {
 public:
  /// This is told of each folder before its entries are read.
  std::function<void(const std::string&)> on_folder;
  /// If it is set, a listing tells it of each entry that cannot be looked at, and goes on.
  std::function<void(const Error&)> on_unreadable;

  Result<std::vector<StoredFile>> list(const std::string& folder, const PathFilter& is_wanted) override;

  Result<std::optional<StoredFile>> find(const std::string& path) override;

  Result<LocalFile> fetch(const std::string& path) override { return std::make_shared<const std::string>(path); }

  Result<std::optional<std::string>> read(const std::string& path) override;

  Result<std::optional<FileStart>> read_start(const std::string& path, std::size_t most) override;

  Result<Draft> draft(const std::string& path) override;

  /// POSIX has no rename or unlink on condition. So the file is first renamed, and put back if it proves to be another.
  Result<bool> take_away(const StoredFile& file, const std::string& to) override;

  Status remove(const std::string& path) override;

 private:
  using Identities = std::vector<std::pair<dev_t, ino_t>>;

  Result<bool> place(const Draft& draft, const std::string& path, bool replaces) override;

  Status make_lasting(const std::string& path) override { return sync_folder(folder_of(path)); }

  /// `skipped` is the length of the listed folder's own path, with its slash.
  Status add_folder(const std::string& folder, std::size_t skipped, const PathFilter& is_wanted, Identities above,
                    std::vector<StoredFile>& files) const;
};

}}}  // namespace widen
