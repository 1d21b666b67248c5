#include "io/dry_storage.hpp"

#include <sys/stat.h>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "io/listed_file.hpp"
#include "io/local_storage.hpp"
#include "io/locations.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

class DryStorage final : public Storage {
 public:
  DryStorage(std::shared_ptr<Storage> real, std::shared_ptr<DryWrites> writes)
      : real_(std::move(real)), writes_(std::move(writes)) {}

  Result<std::vector<StoredFile>> list(const std::string& folder, const PathFilter& is_wanted) override {
    WIDEN_ASSIGN(std::vector<StoredFile> files, real_->list(folder, is_wanted));
    std::erase_if(files, [this](const StoredFile& file) { return written(file.path).has_value(); });
    const std::lock_guard lock(writes_->mutex);
    for (const auto& [path, copy] : writes_->files) {
      if (!copy || !is_below(path, folder) || !is_wanted(std::string_view(path).substr(folder.size() + 1))) continue;
      WIDEN_ASSIGN(StoredFile file, described(path, copy));
      files.push_back(std::move(file));
    }
    return files;
  }

  Result<std::optional<StoredFile>> find(const std::string& path) override {
    const std::optional<LocalFile> copy = written(path);
    if (!copy) return real_->find(path);
    if (!*copy) return std::optional<StoredFile>();
    WIDEN_ASSIGN(StoredFile file, described(path, *copy));
    return std::optional(std::move(file));
  }

  Result<LocalFile> fetch(const std::string& path) override {
    const std::optional<LocalFile> copy = written(path);
    if (!copy) return real_->fetch(path);
    return *copy ? Result<LocalFile>(*copy) : no_such_file(path);
  }

  Result<std::optional<std::string>> read(const std::string& path) override {
    const std::optional<LocalFile> copy = written(path);
    if (!copy) return real_->read(path);
    return *copy ? LocalStorage().read(**copy) : std::optional<std::string>();
  }

  RangeReader ranges(const StoredFile& file) override {
    return written(file.path) ? RangeReader() : real_->ranges(file);
  }
  Result<Draft> draft(const std::string& /*path*/) override { return temporary_draft(); }
  Result<bool> take_away(const StoredFile& /*file*/, const std::string& /*to*/) override { return true; }

  Status remove(const std::string& path) override {
    keep(path, nullptr);
    return {};
  }

 private:
  Result<bool> place(const Draft& made, const std::string& path, bool replaces) override {
    WIDEN_ASSIGN(const std::optional<StoredFile> there, replaces ? std::optional<StoredFile>() : find(path));
    if (!there) keep(path, made.name);
    return !there;
  }

  Status make_lasting(const std::string& /*path*/) override { return {}; }

  static Result<StoredFile> described(const std::string& path, const LocalFile& copy) {
    struct stat facts {};
    if (::stat(copy->c_str(), &facts) != 0) return io_error("open it", *copy);
    return stored_file(path, facts);
  }

  std::optional<LocalFile> written(const std::string& path) const {
    const std::lock_guard lock(writes_->mutex);
    const auto found = writes_->files.find(path);
    return found == writes_->files.end() ? std::nullopt : std::optional(found->second);
  }

  void keep(const std::string& path, LocalFile copy) {
    const std::lock_guard lock(writes_->mutex);
    writes_->files[path] = std::move(copy);
  }

  std::shared_ptr<Storage> real_;
  std::shared_ptr<DryWrites> writes_;
};

}  // namespace

std::shared_ptr<Storage> dry_storage(std::shared_ptr<Storage> real, std::shared_ptr<DryWrites> writes) {
  return std::make_shared<DryStorage>(std::move(real), std::move(writes));
}

}}}  // namespace widen
