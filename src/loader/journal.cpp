// The file state in an object store: numbered entries, each made only if its number is free. So of two loaders only
// one can write the next, and the other stops. The state itself is worked on in a temporary database.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "delta/log_files.hpp"
#include "io/libraries.hpp"
#include "io/locations.hpp"
#include "io/remote_files.hpp"
#include "loader/checkpoint.hpp"
#include "loader/heartbeat.hpp"
#include "loader/journal_entry.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail { namespace {

class Journal final : public FileState {
 public:
  Journal(std::string folder, std::shared_ptr<Storage> storage, std::shared_ptr<FileState> state)
      : folder_(std::move(folder)), storage_(std::move(storage)), state_(std::move(state)) {}

  /// Without its last entry, the next loader only waits for the lease to end. So a failure needs no report.
  ~Journal() override {
    if (!heartbeat_) return;
    heartbeat_.reset();
    if (unsent_) return;
    lease_ = {};
    static_cast<void>(record({}));
  }

  static Result<std::shared_ptr<FileState>> open(const std::string& location, const ReadRequest& request, bool locks) {
    WIDEN_ASSIGN(const std::shared_ptr<Storage> storage, storage_for(location, request.options, request.libraries));
    WIDEN_ASSIGN(const std::shared_ptr<FileState> state, Checkpoint::temporary());
    const auto journal = std::make_shared<Journal>(canonical_location(location), storage, state);
    WIDEN_TRY(journal->replay());
    if (!locks && journal->entries_.empty()) return no_checkpoint(journal->folder_);
    if (locks) WIDEN_TRY(journal->lock(request));
    return std::shared_ptr<FileState>(journal);
  }

  // Nothing is told that the store does not have.
  Result<LoaderPosition> progress() override {
    WIDEN_TRY(send());
    return state_->progress();
  }
  Result<std::vector<FileRecord>> from(const std::string& path, std::size_t most) override {
    WIDEN_TRY(send());
    return state_->from(path, most);
  }
  Result<std::vector<FileRecord>> oldest(Ingestion state, std::uint64_t most) override {
    WIDEN_TRY(send());
    return state_->oldest(state, most);
  }
  Result<std::vector<FileRecord>> uncleaned(const CommitOrder& after, std::size_t most) override {
    WIDEN_TRY(send());
    return state_->uncleaned(after, most);
  }

  Result<Backlog> backlog() override { return state_->backlog(); }

  Status save(std::span<const FileRecord> records, const LoaderPosition& position) override {
    WIDEN_TRY(check_locked());
    WIDEN_TRY(state_->save(records, position));
    JournalEntry change;
    change.records.assign(records.begin(), records.end());
    return record(std::move(change));
  }

  Status erase(std::span<const std::string> paths) override {
    WIDEN_TRY(check_locked());
    WIDEN_TRY(state_->erase(paths));
    JournalEntry change;
    change.forgotten.assign(paths.begin(), paths.end());
    return record(std::move(change));
  }

 private:
  /// A request takes about as long as this many bytes do.
  static constexpr std::uint64_t request_bytes = std::uint64_t{256} << 10U;
  /// Old entries are deleted only once there are this many, so that most runs delete none.
  static constexpr std::ptrdiff_t least_swept = 64;

  std::string path_of(std::int64_t number) const {
    std::string path = folder_ + "/journal/";
    append_digits(path, static_cast<std::uint64_t>(number), version_digits);
    return path;
  }
  std::string heartbeat_path() const { return folder_ + "/journal/heartbeat"; }
  std::int64_t next_number() const { return entries_.empty() ? 0 : entries_.rbegin()->first + 1; }

  /// Tells when each entry was written, in microseconds. It also notes the last sign of a loader's life.
  Result<std::map<std::int64_t, std::int64_t>> list_entries() {
    WIDEN_ASSIGN(const std::vector<StoredFile> files,
                 storage_->list(folder_ + "/journal", [](std::string_view) { return true; }));
    std::map<std::int64_t, std::int64_t> entries;
    for (const StoredFile& file : files) {
      const std::int64_t number = number_at(base_name(file.path), 0, version_digits);
      if (number >= 0 && file.path == path_of(number)) entries[number] = file.modified_micros;
      last_sign_micros_ = std::max(last_sign_micros_, file.modified_micros);
    }
    return entries;
  }

  Status replay() {
    confirmed_micros_ = now_micros();
    WIDEN_ASSIGN(auto listed, list_entries());
    entries_ = std::move(listed);
    std::vector<JournalEntry> newest_first;
    for (last_whole_ = next_number(); !entries_.empty() && (newest_first.empty() || !newest_first.back().is_whole);) {
      const std::string path = path_of(std::max<std::int64_t>(--last_whole_, 0));
      WIDEN_ASSIGN(const std::optional<std::string> text, storage_->read(path));
      if (!text || last_whole_ < 0) return damaged_journal("an entry of its journal is missing", path);
      Result<JournalEntry> entry = parse_journal_entry(*text);
      WIDEN_TRY(in_file(path, entry));
      count(entry->is_whole ? whole_bytes_ : change_bytes_, *text);
      newest_first.push_back(*std::move(entry));
    }
    for (auto entry = newest_first.rbegin(); entry != newest_first.rend(); ++entry) {
      WIDEN_TRY(state_->save(entry->records, entry->position));
      WIDEN_TRY(state_->erase(entry->forgotten));
      lease_ = std::chrono::milliseconds(entry->lease_millis);
    }
    return {};
  }

  static void count(std::uint64_t& bytes, const std::string& entry) { bytes += entry.size() + request_bytes; }

  /// The wait only spares a loader that is alive. Safety does not rest on it, or on any two clocks agreeing.
  Status lock(const ReadRequest& request) {
    using namespace std::chrono;
    const milliseconds own_lease = loader_options(request.options).checkpoint_lease;
    if (own_lease < 1s) return invalid_value("checkpointLease", "so short", "a second or more");
    WIDEN_TRY(storage_->check_creates(folder_));
    // The store cuts its times to seconds.
    const microseconds left =
        std::min<microseconds>(lease_, microseconds(last_sign_micros_ - now_micros()) + 1s + lease_);
    if (left > 0s) {
      if (request.on_notice)
        request.on_notice("the checkpoint's last loader has not ended it; waiting for up to " +
                          std::to_string(ceil<seconds>(left).count()) + " s to see whether it is alive");
      WIDEN_ASSIGN(const bool is_alive, Heartbeat::is_heard(*storage_, heartbeat_path(), left, request.stop));
      if (is_alive) return checkpoint_in_use(folder_);
    }
    lease_ = own_lease;
    WIDEN_TRY(record({}));
    heartbeat_.emplace(storage_, heartbeat_path(), lease_);
    return {};
  }

  Error taken_over() const {
    if (!heartbeat_) return checkpoint_in_use(folder_);
    return input_error(errors::checkpoint_in_use,
                       "Another loader has taken this checkpoint over, while this one was paused or cut off",
                       "Nothing is lost or doubled. Once that one has ended, run again with the same checkpoint",
                       folder_);
  }

  Status check_locked() {
    if (!heartbeat_) return usage_error(errors::unsupported_feature, "This checkpoint is only inspected", "Lock it");
    return send();
  }

  /// Stores a change that the database has. The whole state takes its place once that is no more to read than the
  /// changes are, so a small one is always whole.
  Status record(JournalEntry entry) {
    WIDEN_ASSIGN(const LoaderPosition position, state_->progress());
    entry.writer = writer_;
    entry.lease_millis = lease_.count();
    entry.position = position;
    std::string text = journal_text(entry);
    count(change_bytes_, text);
    if (change_bytes_ + request_bytes >= whole_bytes_) {
      entry = {writer_, lease_.count(), true, position};
      const auto add = [&](const FileRecord& known) {
        entry.records.push_back(known);
        return Status();
      };
      WIDEN_TRY(for_each_record(*state_, add));
      text = journal_text(entry);
      whole_bytes_ = change_bytes_ = 0;
      count(whole_bytes_, text);
      last_whole_ = next_number();
    }
    unsent_ = std::move(text);
    return send();
  }

  /// After a failure the entry may be there or not, or arrive later. So only the same bytes are ever sent for it.
  Status send() {
    if (!unsent_) return {};
    const std::int64_t start = now_micros();
    const std::int64_t number = next_number();
    WIDEN_ASSIGN(const bool is_ours, storage_->create(*unsent_, path_of(number)));
    if (!is_ours) return taken_over();
    // After a long pause the number may be free only because another loader has used it, and swept it away since.
    if (std::chrono::microseconds(now_micros() - confirmed_micros_) > longest_unchecked) {
      WIDEN_ASSIGN(const auto listed, list_entries());
      if (!listed.empty() && listed.rbegin()->first > number) return taken_over();
    }
    confirmed_micros_ = entries_[number] = start;
    unsent_.reset();
    return sweep();
  }

  Status sweep() {
    const std::int64_t old_micros = now_micros() - std::chrono::microseconds(least_kept).count();
    std::vector<std::int64_t> old;
    for (auto entry = entries_.begin(); entry->first < last_whole_ && entry->second < old_micros; ++entry)
      old.push_back(entry->first);
    if (std::ssize(old) < least_swept) return {};
    WIDEN_TRY(for_each_request(old.size(), [&](std::size_t i) { return storage_->remove(path_of(old[i])); }));
    entries_.erase(entries_.begin(), entries_.upper_bound(old.back()));
    return {};
  }

  // An entry is kept for much longer than a writer goes unchecked, which leaves room for clocks that differ.
  static constexpr std::chrono::seconds longest_unchecked{10};
  static constexpr std::chrono::minutes least_kept{10};

  std::string folder_;
  std::shared_ptr<Storage> storage_;
  std::shared_ptr<FileState> state_;
  std::string writer_ = random_uuid();
  std::chrono::milliseconds lease_{};  ///< This is the lease of the last entry's writer.
  std::map<std::int64_t, std::int64_t> entries_;
  std::int64_t last_whole_ = 0;
  std::int64_t last_sign_micros_ = 0;
  std::int64_t confirmed_micros_ = 0;  ///< This is when the next number was last known to be unused.
  // What it costs to read the last whole entry, and the changes since.
  std::uint64_t whole_bytes_ = 0;
  std::uint64_t change_bytes_ = 0;
  std::optional<std::string> unsent_;
  std::optional<Heartbeat> heartbeat_;
};

}  // namespace

}  // namespace detail

Result<std::shared_ptr<FileState>> lock_checkpoint(const std::string& location, const ReadRequest& request) {
  return detail::is_in_store(location) ? detail::Journal::open(location, request, true)
                                       : detail::Checkpoint::open(location, true);
}

Result<std::shared_ptr<FileState>> inspect_checkpoint(const std::string& location, const ReadRequest& request) {
  return detail::is_in_store(location) ? detail::Journal::open(location, request, false)
                                       : detail::Checkpoint::open(location, false);
}

}}  // namespace widen
