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

#include "widen/adapters/loader/batch_files.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline Error loaded_by_a_copy(std::int64_t number) {
  return checkpoint_mismatch("The table has batch " + std::to_string(number) +
                             " from a copy of this checkpoint, with other files");
}

class MicroBatch {
 public:
  MicroBatch(LoadContext& load, std::vector<FileRecord> records)
      : load_(load), files_(load, std::move(records)), id_{load.position.id, load.position.committed + 1} {}

  Status run() {
    Result<std::int64_t> last = -1;
    const auto append = [&]() -> Status {
      id_.digest = digest_of(files_.records);
      const Status appended = load_.sink->append([this](const Schema& columns) { return open_rows(columns); }, id_);
      last = load_.sink->last_batch(id_.loader);
      return appended && !last ? last.error() : appended;
    };
    // The list may change only while it is certain that the sink does not have this batch.
    WIDEN_TRY(files_.offer(append, [&] { return last && *last < id_.number; }));
    return files_.records.empty() ? Status() : finish(*last);
  }

  /// Marks the files as loaded, once the sink has taken them. `last` is the sink's last batch: a batch without any
  /// column is not stored, and the next one then gets its number.
  Status mark_committed(std::int64_t last) {
    const std::optional<std::int64_t> digest = load_.sink->history(id_.loader).digest;
    if (last > id_.number || (last == id_.number && digest && *digest != digest_of(files_.records)))
      return loaded_by_a_copy(id_.number);
    load_.position.digest = digest;
    load_.position.committed = last;
    return files_.mark_ingested();
  }

 private:
  Status finish(std::int64_t last) {
    WIDEN_TRY(mark_committed(last));
    if (!load_.request.on_batch || !reader_) return {};
    const Result<Backlog> outstanding = load_.state->backlog();
    WIDEN_TRY(outstanding);
    LoadedBatch done{id_.number,         files_.records.size(), reader_->schema(),
                     reader_->summary(), *outstanding,          id_.loader};
    for (const FileRecord& record : files_.records) done.bytes += record.file.size;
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

  Result<Rows> open_rows(const Schema& columns) {
    Result<Reader> reader = open_reader(load_.request.read, files_.inputs(), columns);
    WIDEN_TRY(reader);
    reader_ = *std::move(reader);
    files_.let_changed_files_wait();
    return Rows{reader_->schema(), [this] { return reader_->next(); }};
  }

  LoadContext& load_;
  BatchFiles files_;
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
  Result<std::vector<FileRecord>> records = next_pending(load);
  WIDEN_TRY(records);
  if (records->empty()) return false;
  WIDEN_TRY(MicroBatch(load, *std::move(records)).run());
  return true;
}

}}}  // namespace widen
