#include "plugins/arrow/object_storage.hpp"

#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<std::vector<StoredFile>> ObjectStorage::list(const std::string& given, const PathFilter& is_wanted) {
  const std::string folder = without_last_slash(given);
  const StoreUrl url(folder);
  arrow::Result<std::vector<StoredFile>> files = request(url, [&](StoreClient& to) { return to.list(url); });
  WIDEN_TRY(outcome(files.status(), "list it", folder));
  std::erase_if(*files, [&](const StoredFile& file) {
    return !is_below(file.path, folder) || !is_wanted(std::string_view(file.path).substr(folder.size() + 1));
  });
  return *std::move(files);
}

Result<std::optional<StoredFile>> ObjectStorage::find(const std::string& path) {
  const StoreUrl url(path);
  if (url.key.empty() || url.key.ends_with('/')) return std::optional<StoredFile>();
  const arrow::Result<StoredFile> file = request(url, [&](StoreClient& to) { return to.describe(url); });
  if (is_fault(file.status(), StoreFault::no_object) || is_fault(file.status(), StoreFault::no_bucket))
    return std::optional<StoredFile>();
  WIDEN_TRY(outcome(file.status(), "open it", path));
  return std::optional(*file);
}

Result<std::optional<std::string>> ObjectStorage::read(const std::string& path) {
  std::string bytes;
  const Status got = download(path, [&](std::string_view more) {
    bytes += more;
    return Status();
  });
  if (!got && got.error() == no_such_file(path)) return std::optional<std::string>();
  WIDEN_TRY(got);
  return std::optional(std::move(bytes));
}

Result<LocalFile> ObjectStorage::fetch(const std::string& path) {
  WIDEN_ASSIGN(Draft copy, temporary_draft());
  WIDEN_TRY(download(path, [&](std::string_view bytes) { return copy.file.write(bytes); }));
  WIDEN_TRY(copy.file.close());
  return copy.name;
}

RangeReader ObjectStorage::ranges(const StoredFile& file) {
  const auto first = std::make_shared<FirstLook>();
  return [self = shared_from_this(), file, first](std::uint64_t offset, std::span<char> space) {
    return self->read_unchanged(file, *first, offset, space);
  };
}

Result<bool> ObjectStorage::take_away(const StoredFile& file, const std::string& to) {
  const StoreUrl url(file.path);
  if (!to.empty()) {
    const arrow::Status copied = request(url, [&](StoreClient& client) { return client.copy(file, StoreUrl(to)); });
    if (is_fault(copied, StoreFault::condition_unmet) || is_fault(copied, StoreFault::no_object)) return false;
    WIDEN_TRY(outcome(copied, "move it", file.path));
  }
  WIDEN_ASSIGN(const std::optional<StoredFile> now, find(file.path));
  if (!now) return true;
  // Once the copy is made, an object that has taken the old one's place is the next delivery.
  if (!is_same_version(*now, file)) return !to.empty();
  arrow::Status erased = erase(file);
  if (is_fault(erased, StoreFault::not_implemented)) erased = erase({file.path});
  if (is_fault(erased, StoreFault::condition_unmet)) return !to.empty();
  WIDEN_TRY(outcome(erased, "delete it", file.path));
  return true;
}

Status ObjectStorage::check_creates(const std::string& folder) {
  const StoreClient::Creates way = client()->creates;
  if (way == StoreClient::Creates::by_looking_first || has_refused_) return {};
  if (way == StoreClient::Creates::not_at_all)
    return not_atomic(folder, "Without the clouds' own libraries, which widen::add_cloud adds, a write to S3");
  const std::string path = folder + "/_probe";
  WIDEN_ASSIGN(const Draft probe, draft_of(path, "widen writes this twice, to see the store refuse it.\n"));
  for (int attempt = 0; attempt < 2 && !has_refused_; ++attempt) {
    const arrow::Status placed = put(probe, path, true);
    if (is_fault(placed, StoreFault::not_implemented)) break;
    has_refused_ = is_fault(placed, StoreFault::condition_unmet);
    if (!has_refused_) WIDEN_TRY(outcome(placed, "write it", path));
  }
  return has_refused_ ? Status() : not_atomic(folder, "The store has no conditional writes. A write to it");
}

Error ObjectStorage::not_atomic(const std::string& place, const std::string& subject) {
  Error error = usage_error(errors::delta_s3_single_writer,
                            subject + " is not atomic, so two writers could lose each other's rows",
                            cloud_of(place) == Cloud::s3 ? "Set s3.singleWriter=true if nothing else writes there"
                                                         : "Write to a store that has them");
  error.file = place;
  return error;
}

Status ObjectStorage::outcome(const arrow::Status& status, const std::string& action, const std::string& path) const {
  if (!is_fault(status, StoreFault::no_bucket)) return wording_.outcome(status, action, path);
  return input_error(errors::path_not_found, "There is no bucket or container " + cited(StoreUrl(path).bucket),
                     "Check the path, the account and the endpoint", path);
}

std::shared_ptr<StoreClient> ObjectStorage::client() {
  const std::lock_guard lock(mutex_);
  return client_;
}

Result<std::size_t> ObjectStorage::read_range(const StoredFile& file, std::uint64_t offset, std::span<char> space) {
  const arrow::Result<std::int64_t> size = request(
      StoreUrl(file.path), [&](StoreClient& to) { return to.read(file, static_cast<std::int64_t>(offset), space); });
  if (is_fault(size.status(), StoreFault::no_object)) return no_such_file(file.path);
  if (is_fault(size.status(), StoreFault::past_the_end)) return 0;
  WIDEN_TRY(outcome(size.status(), "read it", file.path));
  return static_cast<std::size_t>(*size);
}

Status ObjectStorage::download(const std::string& path, const std::function<Status(std::string_view)>& sink) {
  std::string space(std::size_t{1} << 20U, '\0');
  for (std::uint64_t offset = 0;; space.resize(std::size_t{16} << 20U)) {
    WIDEN_ASSIGN(const std::size_t size, read_range({path}, offset, space));
    WIDEN_TRY(sink({space.data(), size}));
    if (size < space.size()) return {};
    offset += size;
  }
}

Status ObjectStorage::read_unchanged(const StoredFile& file, FirstLook& first, std::uint64_t offset,
                                     std::span<char> space) {
  if (file.tag.empty() && space.size() < file.size) std::call_once(first.once, [&] { first.file = find(file.path); });
  WIDEN_TRY(first.file);
  WIDEN_ASSIGN(const std::size_t size, read_range(file, offset, space));
  WIDEN_ASSIGN(const std::optional<StoredFile> now, find(file.path));
  const bool is_same =
      size == space.size() && now && is_same_version(*now, file) && is_same_version(*now, first.file->value_or(file));
  return is_same ? Status() : changed_while_read(file.path);
}

arrow::Status ObjectStorage::put(const Draft& draft, const std::string& path, bool must_be_absent) {
  const StoreUrl url(path);
  return request(url, [&](StoreClient& to) { return to.put(url, *draft.name, must_be_absent); });
}

arrow::Status ObjectStorage::erase(const StoredFile& file) {
  const arrow::Status erased = request(StoreUrl(file.path), [&](StoreClient& to) { return to.erase(file); });
  return is_fault(erased, StoreFault::no_object) ? arrow::Status::OK() : erased;
}

Result<bool> ObjectStorage::place(const Draft& draft, const std::string& path, bool replaces) {
  WIDEN_TRY(draft.file.sync());  // A file system may report a failed write only now.
  const bool is_conditional = !replaces && client()->creates == StoreClient::Creates::by_condition;
  WIDEN_ASSIGN(const std::optional<StoredFile> there,
               replaces || is_conditional ? std::optional<StoredFile>() : find(path));
  if (there) return false;
  const arrow::Status placed = put(draft, path, is_conditional);
  if (is_conditional && is_fault(placed, StoreFault::condition_unmet)) return false;
  WIDEN_TRY(outcome(placed, "write it", path));
  return true;
}

}}}  // namespace widen
