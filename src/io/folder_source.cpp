#include "io/folder_source.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <thread>
#include <tuple>

#include "io/libraries.hpp"
#include "io/local_storage.hpp"
#include "io/remote_files.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

Result<Looks> look_at_each(FileSource& source, const std::set<std::string>& paths,
                           const std::function<bool(const Error&)>& is_borne) {
  Looks looks;
  looks.reserve(paths.size());
  for (const std::string& path : paths) looks.emplace_back(path, std::optional<StoredFile>());
  const auto look = [&](std::size_t i) {
    auto& [path, found] = looks[i];
    found = source.find(path);
    return found || is_borne(found.error()) ? Status() : found.error();
  };
  WIDEN_TRY(for_each_request(looks.size(), look, is_in_store(source.root()) ? requests_at_once : 1));
  return looks;
}

FolderSource::FolderSource(std::shared_ptr<Storage> storage, const Options& options, std::vector<std::string> left_out)
    : storage_(std::move(storage)),
      backfill_interval_(loader_options(options).backfill_interval),
      settle_time_(store_options(options).azure_settle_time),
      may_notify_(loader_options(options).use_notifications),
      left_out_(std::move(left_out)) {}

Status FolderSource::locate(const std::string& location, bool resolves_links) {
  WIDEN_ASSIGN(const std::optional<StoredFile> file, find_location(location));
  const std::size_t wildcard = location.find_first_of("*?[{");
  is_glob_ = !file && wildcard != std::string::npos && ::access(location.c_str(), F_OK) != 0;
  const std::size_t start =
      file || is_glob_ ? location.rfind('/', file ? location.size() : wildcard) + 1 : location.size();
  root_ = location.substr(0, start);
  if (resolves_links || is_in_store(location)) root_ = canonical_location(start == 0 ? "." : root_);
  root_ = without_last_slash(root_);
  prefix_ = root_.empty() || root_ == "/" ? root_ : root_ + "/";
  if (root_.empty() && start != location.size()) root_ = ".";
  if (file) only_file_ = prefix_ + location.substr(start);
  if (is_glob_) WIDEN_TRY(pattern_ = Glob::parse(location.substr(start)));
  std::erase_if(left_out_, [this](const std::string& folder) { return !is_below(folder, root_); });
  may_notify_ = may_notify_ && !is_in_store(root_) && only_file_.empty();
  return is_in_store(root_) || file || ::access(root_.c_str(), R_OK) == 0 ? Status() : io_error("open it", location);
}

bool FolderSource::takes(const std::string& path) const {
  return is_below(path, root_) && (!only_file_.empty() || matches(path)) && covers(path);
}

std::string_view FolderSource::below_root(const std::string& path) const {
  return std::string_view(path).substr(std::min(prefix_.size(), path.size()));
}

void FolderSource::sort(std::vector<StoredFile>& files) const {
  std::vector<std::pair<std::size_t, StoredFile>> ranked;
  ranked.reserve(files.size());
  for (StoredFile& file : files) {
    const std::size_t choice = is_glob_ ? match(file.path).choice : 0;
    std::replace(file.path.begin(), file.path.end(), '/', '\0');  // So that `a/b` comes before `a.b`.
    ranked.emplace_back(choice, std::move(file));
  }
  std::sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) {
    return std::tie(a.first, a.second.path) < std::tie(b.first, b.second.path);
  });
  for (std::size_t i = 0; i < files.size(); ++i) {
    files[i] = std::move(ranked[i].second);
    std::replace(files[i].path.begin(), files[i].path.end(), '\0', '/');
  }
}

bool FolderSource::is_named(const StoredFile& file) const {
  return !only_file_.empty() || (is_glob_ && match(file.path).is_named);
}

Result<std::vector<StoredFile>> FolderSource::list() {
  if (!only_file_.empty()) return find_all({only_file_});
  if (!is_in_store(root_)) return list_locally({});
  Result<std::vector<StoredFile>> files = list_in(*storage_);
  looked_micros_ = now_micros();
  if (files && files->empty()) WIDEN_TRY(check_no_refused_file());
  return files;
}

Result<std::vector<StoredFile>> FolderSource::changes() {
  std::set<std::string> paths = std::exchange(unfinished_, {});
  if (!may_notify_) return list();
  const auto now = std::chrono::steady_clock::now();
  // Only a listing shows whether a link leads to a file that has another path here.
  const auto is_direct = [](const std::string& path) { return canonical_location(path) == path; };
  const auto is_wanted = [this](const std::string& path) { return matches(path); };
  if (notifications_ && notifications_->drain(is_wanted, paths) && now < next_backfill_ &&
      std::all_of(paths.begin(), paths.end(), is_direct))
    return find_all(paths);
  if (!notifications_) notifications_.emplace();
  // Each folder is watched before it is read, so that no file slips between the two.
  bool is_watched = false;
  bool has_gaps = false;
  Result<std::vector<StoredFile>> files = list_locally([&](const std::string& folder) {
    const bool is_added = notifications_->watch(folder);
    is_watched = is_watched || is_added;
    has_gaps = has_gaps || !is_added;
  });
  next_backfill_ = files && is_watched && !has_gaps ? now + backfill_interval_ : now;
  return files;
}

Result<std::optional<StoredFile>> FolderSource::find(const std::string& path) {
  Result<std::optional<StoredFile>> file = storage_->find(path);
  looked_micros_ = now_micros();
  return file;
}

Result<std::vector<StoredFile>> FolderSource::find_all(const std::set<std::string>& paths) {
  WIDEN_ASSIGN(const Looks looks, look_at_each(*this, paths, [](const Error&) { return false; }));
  std::vector<StoredFile> files;
  for (const auto& [path, found] : looks) {
    if (*found && covers(path)) files.push_back(**found);
  }
  return files;
}

bool FolderSource::is_whole(const StoredFile& file) {
  if (is_in_store(root_)) return lets_settle(file);
  if (!is_being_written(file)) return true;
  unfinished_.insert(file.path);
  return false;
}

Result<bool> FolderSource::take_away(const StoredFile& file, const std::string& to) {
  return storage_->take_away(file, to);
}

Result<std::optional<StoredFile>> FolderSource::find_location(const std::string& location) {
  Result<std::optional<StoredFile>> file = storage_->find(location);
  if (file || file.error().may_pass || !is_in_store(location) || !storage_->list(location + "/_probe", takes_all))
    return file;
  refusal_ = file.error();
  return std::optional<StoredFile>();
}

Status FolderSource::check_no_refused_file() {
  if (!refusal_) return {};
  const Result<std::vector<StoredFile>> beside = storage_->list(
      root_.substr(0, root_.rfind('/')), [this](std::string_view name) { return name == base_name(root_); });
  if (!beside && beside.error().may_pass) return beside.error();
  if (beside && !beside->empty() && refusal_->file == root_) return *refusal_;
  refusal_.reset();
  return {};
}

bool FolderSource::lets_settle(const StoredFile& file) const {
  using namespace std::chrono;
  const microseconds quiet = cloud_of(root_) == Cloud::azure ? settle_time_ : seconds(file.tag.empty() ? 1 : 0);
  // The store's clock may be ahead of this one, but the object was there when it was seen.
  const microseconds left = quiet - microseconds(now_micros() - std::min(file.modified_micros, looked_micros_.load()));
  if (left > 5s) return false;
  std::this_thread::sleep_for(left);
  return true;
}

Result<std::vector<StoredFile>> FolderSource::list_locally(std::function<void(const std::string&)> on_folder) const {
  LocalStorage local;
  local.on_folder = std::move(on_folder);
  local.on_unreadable = on_unreadable;
  return list_in(local);
}

Glob::Match FolderSource::match(const std::string& path) const {
  return pattern_->match(below_root(path), true).value_or(Glob::Match{0, true});
}

bool FolderSource::covers(const std::string& path) const {
  if (!only_file_.empty()) return path == only_file_;
  return !match(path).is_partial && std::none_of(left_out_.begin(), left_out_.end(),
                                                 [&](const std::string& folder) { return is_below(path, folder); });
}

Result<std::vector<StoredFile>> FolderSource::list_in(Storage& storage) const {
  Result<std::vector<StoredFile>> files =
      storage.list(root_, [this](std::string_view path) { return pattern_->match(path, true).has_value(); });
  WIDEN_TRY(files);
  for (StoredFile& file : prefix_.empty() ? *files : std::span<StoredFile>()) file.path.erase(0, std::strlen("./"));
  if (is_glob_ || !left_out_.empty())
    std::erase_if(*files, [this](const StoredFile& file) { return !covers(file.path); });
  return files;
}

Result<std::shared_ptr<FolderSource>> open_folder(const std::string& location, const Options& options,
                                                  const Libraries& libraries, std::vector<std::string> left_out,
                                                  bool resolves_links) {
  WIDEN_ASSIGN(const std::shared_ptr<Storage> storage, storage_for(location, options, libraries));
  std::transform(left_out.begin(), left_out.end(), left_out.begin(), canonical_location);
  const auto source = std::make_shared<FolderSource>(storage, options, std::move(left_out));
  WIDEN_TRY(source->locate(location, resolves_links));
  return source;
}

}  // namespace detail

Result<std::shared_ptr<FileSource>> open_source(const std::string& location, const Options& options,
                                                const Libraries& libraries, std::vector<std::string> left_out) {
  WIDEN_ASSIGN(const auto source, detail::open_folder(location, options, libraries, std::move(left_out), true));
  return std::shared_ptr<FileSource>(source);
}

}}  // namespace widen
