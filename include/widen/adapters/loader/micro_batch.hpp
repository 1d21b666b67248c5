// One micro-batch, exactly once: its list is saved, then the sink stores rows and number together, then it is marked.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/loader/discovery.hpp"
#include "widen/adapters/loader/source_reading.hpp"
#include "widen/base/hash.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A sum, so that the order of the files does not matter. It has 52 bits, which every reader of JSON keeps.
inline std::int64_t digest_of(const std::vector<FileRecord>& records) {
  std::uint64_t sum = 0;
  for (const FileRecord& record : records) sum += file_hash(record.file);
  return static_cast<std::int64_t>(sum & low_bits(52));
}

inline Error checkpoint_mismatch(const std::string& problem) {
  return input_error(
      errors::checkpoint_mismatch, problem,
      "Give the table and the checkpoint that belong together, or a new checkpoint to load every file again");
}

inline Error loaded_by_a_copy(std::int64_t number) {
  return checkpoint_mismatch("The table has batch " + std::to_string(number) +
                             " from a copy of this checkpoint, with other files");
}

class MicroBatch {
 public:
  MicroBatch(LoadContext& load, std::vector<FileRecord> records)
      : load_(load), records_(std::move(records)), id_{load.position.id, load.position.committed + 1} {}

  Status run() {
    // A file in a store is checked as it is read, so one that was just found needs no request before that.
    const auto is_fresh = [this](const FileRecord& record) {
      return is_in_store(record.file.path) && record.state == Ingestion::pending &&
             record.discovery_micros >= load_.round_micros && load_.source->ranges(record.file);
    };
    if (!std::all_of(records_.begin(), records_.end(), is_fresh)) WIDEN_TRY(look_again());
    while (true) {
      WIDEN_TRY(save_list());
      if (records_.empty()) return {};
      id_.digest = digest_of(records_);
      Status appended = load_.sink->append([this](const Schema& columns) { return open_rows(columns); }, id_);
      const Result<std::int64_t> last = load_.sink->last_batch(id_.loader);
      if (appended && last) return finish(*last);
      // The list may change only while it is certain that the sink does not have this batch.
      if (!last || *last >= id_.number) return appended ? last.error() : appended;
      if (appended.error().kind != ErrorKind::bad_input) return appended;
      const Result<bool> has_changed = look_again();
      WIDEN_TRY(has_changed);
      if (!*has_changed && load_.options().ignore_corrupt_files) WIDEN_TRY(set_corrupt_files_aside());
      if (!*has_changed && set_aside_.empty()) WIDEN_TRY(hold_bad_file(appended.error()));
    }
  }

  /// Marks the files as loaded, once the sink has taken them. `last` is the sink's last batch: a batch without any
  /// column is not stored, and the next one then gets its number.
  Status mark_committed(std::int64_t last) {
    const std::optional<std::int64_t> digest = load_.sink->history(id_.loader).digest;
    if (last > id_.number || (last == id_.number && digest && *digest != digest_of(records_)))
      return loaded_by_a_copy(id_.number);
    load_.position.digest = digest;
    for (FileRecord& record : records_) {
      record.state = Ingestion::ingested;
      record.commit_micros = now_micros();
    }
    load_.position.committed = last;
    return load_.save(records_);
  }

 private:
  Status finish(std::int64_t last) {
    WIDEN_TRY(mark_committed(last));
    if (!load_.request.on_batch || !reader_) return {};
    const Result<Backlog> outstanding = load_.state->backlog();
    WIDEN_TRY(outstanding);
    LoadedBatch done{id_.number, records_.size(), reader_->schema(), reader_->summary(), *outstanding, id_.loader};
    for (const FileRecord& record : records_) done.bytes += record.file.size;
    done.duration = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start_);
    if (const std::string& table = load_.request.read.limits.table; !table.empty() && done.summary.dropped == 0) {
      done.remedy = [table, options = load_.options(), rows = done.schema](const Summary& summary) {
        const std::string ddl = ddl_for_misfits(summary, rows);
        return ddl.empty() ? ddl : retype_command(table, ddl, options);
      };
    }
    load_.request.on_batch(done);
    return {};
  }

  Status save_list() {
    for (FileRecord& record : records_) {
      record.state = Ingestion::processing;
      record.processed_micros = now_micros();
    }
    std::vector<FileRecord> changed = std::exchange(set_aside_, {});
    changed.insert(changed.end(), records_.begin(), records_.end());
    return load_.save(changed);
  }

  void set_aside(FileRecord record, Ingestion state) {
    record.state = state;
    record.processed_micros = state == Ingestion::unfinished || state == Ingestion::pending ? 0 : now_micros();
    set_aside_.push_back(std::move(record));
  }

  /// Brings the list up to date with the source. True if any file was not as it had been found.
  Result<bool> look_again() {
    bool has_changed = false;
    for (FileRecord& record : std::exchange(records_, {})) {
      const Result<std::optional<StoredFile>> now = load_.source->find(record.file.path);
      WIDEN_TRY(now);
      const bool is_same = *now == record.file;
      has_changed = has_changed || !is_same;
      if (!*now && !load_.options().ignore_missing_files) {
        const Error gone =
            input_error(errors::failed_read_file_file_not_exist, "The file was found, and is gone before it is loaded",
                        "Put it back, or set ignoreMissingFiles=true", record.file.path);
        if (!holds_bad_files(load_.options())) return gone;
        // Whatever comes under its name is tried, even with the same size and time.
        set_aside_.push_back(held(load_, std::move(record), gone));
        set_aside_.back().failed_under = 0;
        continue;
      }
      if (!*now) {
        load_.warn(notice_about(record.file.path, "skipped, since it is gone"));
        set_aside(std::move(record), Ingestion::skipped_missing);
        continue;
      }
      record.file = **now;
      // One that changes while it is read waits for the next round, or the batch might never end.
      if (is_same || (!reader_ && is_ready(load_, record.file))) {
        records_.push_back(std::move(record));
        continue;
      }
      load_.notice(notice_about(record.file.path, "is still being written, and waits"));
      set_aside(std::move(record), Ingestion::unfinished);
    }
    return has_changed;
  }

  Status set_corrupt_files_aside() {
    for (FileRecord& record : std::exchange(records_, {})) {
      const Result<std::optional<Error>> fault =
          find_corruption(load_.request.read, input_of(record.file, load_.source, load_.options()), format());
      WIDEN_TRY(fault);
      if (!*fault) {
        records_.push_back(std::move(record));
        continue;
      }
      load_.warn("skipped " + (*fault)->to_string());
      set_aside(std::move(record), Ingestion::skipped_corrupted);
    }
    return {};
  }

  /// Takes the file that caused an error out of the batch, or gives the error back.
  Status hold_bad_file(Error error) {
    const bool holds = holds_bad_files(load_.options()) && !error.may_pass;
    if (is_about_rows(error) && error.file.empty() && records_.size() == 1) error.file = records_[0].file.path;
    const auto named = std::find_if(records_.begin(), records_.end(),
                                    [&](const FileRecord& record) { return record.file.path == error.file; });
    if (holds && named != records_.end()) {
      set_aside_.push_back(held(load_, *named, error));
      records_.erase(named);
      return {};
    }
    if (named != records_.end() || !is_about_rows(error) || records_.size() == 1) return error;
    if (!holds) {
      error.remedy += ". The cause is in one of " + std::to_string(records_.size()) + " files from " +
                      printable(records_[0].file.path) + " on, and onBadFile=hold finds it";
      return error;
    }
    // The later half waits for the next batch, until one file is left.
    for (const std::size_t kept = records_.size() / 2; records_.size() > kept; records_.pop_back())
      set_aside(records_.back(), Ingestion::pending);
    return {};
  }

  FileFormat format() const { return load_.options().format.value_or(load_.position.format.value_or(FileFormat::csv)); }

  Result<Rows> open_rows(const Schema& columns) {
    InputFiles inputs{{}, format(), {}};
    for (const FileRecord& record : records_) {
      inputs.files.push_back(input_of(record.file, load_.source, load_.options()));
      inputs.files.back().source.order = inputs.files.size() - 1;
    }
    Result<Reader> reader = open_reader(load_.request.read, std::move(inputs), columns);
    WIDEN_TRY(reader);
    reader_ = *std::move(reader);
    return Rows{reader_->schema(), [this] { return reader_->next(); }};
  }

  LoadContext& load_;
  std::vector<FileRecord> records_;
  std::vector<FileRecord> set_aside_;
  BatchId id_;
  std::optional<Reader> reader_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Release 0.1.0 wrote no digest, and a record that the table may drop after a time. The files that the checkpoint has
/// marked are in the table all the same.
inline Status go_on_unrecorded(LoadContext& load, bool has_open_batch) {
  const std::string cause =
      "The table no longer knows this checkpoint's batches, as setTransactionRetentionDuration allows";
  if (has_open_batch) {
    return input_error(
        errors::checkpoint_mismatch, cause + ", and one was left open",
        "Start a new checkpoint with includeExistingFiles=false. Of the files that `widen state` does not "
        "show as INGESTED in the old one, load those that the table lacks by COPY INTO");
  }
  load.warn(cause + "; the files that are marked INGESTED are not loaded again");
  load.position.committed = -1;
  return load.save({});
}

/// Settles the batch that an earlier run left open. The sink knows whether it was committed.
inline Status recover(LoadContext& load) {
  Result<LoaderPosition> saved = load.state->progress();
  WIDEN_TRY(saved);
  LoaderPosition& position = load.position = *std::move(saved);
  const bool is_new = position.id.empty();
  if (is_new) position.id = random_uuid();
  Result<std::vector<FileRecord>> open = load.state->oldest(Ingestion::processing, UINT64_MAX);
  WIDEN_TRY(open);
  const Result<std::int64_t> last = load.sink->last_batch(position.id);
  WIDEN_TRY(last);
  const LoadHistory history = load.sink->history(position.id);
  if (is_new && history.has_other_loaders && load.options().include_existing_files)
    load.warn("the checkpoint is new, and another loader has filled the table: a file that both take is in it twice");
  if (*last == position.committed) {
    if (position.digest && history.digest && history.digest != position.digest) return loaded_by_a_copy(*last);
    return open->empty() ? Status() : MicroBatch(load, *std::move(open)).run();
  }
  if (*last == position.committed + 1 && !open->empty())
    return MicroBatch(load, *std::move(open)).mark_committed(*last);
  if (*last < 0 && !position.digest && history.may_have_forgotten) return go_on_unrecorded(load, !open->empty());
  return checkpoint_mismatch("The checkpoint has seen " + std::to_string(position.committed + 1) +
                             " batches go into its table, and this table has " + std::to_string(*last + 1) +
                             " of them");
}

/// False if no file is pending.
inline Result<bool> load_next_batch(LoadContext& load) {
  Result<std::vector<FileRecord>> records =
      load.state->oldest(Ingestion::pending, load.options().max_files_per_trigger);
  WIDEN_TRY(records);
  if (records->empty()) return false;
  std::size_t taken = 0;
  for (std::uint64_t bytes = 0;
       taken < records->size() && bytes < load.options().max_bytes_per_trigger.value_or(UINT64_MAX);)
    bytes += (*records)[taken++].file.size;
  records->resize(taken);
  WIDEN_TRY(MicroBatch(load, *std::move(records)).run());
  return true;
}

}}}  // namespace widen
