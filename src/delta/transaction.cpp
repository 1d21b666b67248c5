#include "delta/transaction.hpp"

#include <algorithm>
#include <optional>

#include "delta/constraints.hpp"
#include "delta/feature_duties.hpp"
#include "delta/file_writer.hpp"
#include "delta/protocol.hpp"
#include "delta/storable.hpp"
#include "delta/text_lengths.hpp"
#include "delta/text_origins.hpp"
#include "widen/detail/columns/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::vector<DataFile> Transaction::old_files() {
  mark_read();
  std::vector<DataFile> files = log.snapshot().live_files();
  std::erase_if(files, [this](const DataFile& file) { return removed_.contains(file.path); });
  return files;
}

std::vector<DataFile> Transaction::current_files() {
  std::vector<DataFile> files = old_files();
  files.insert(files.end(), added_.begin(), added_.end());
  files.insert(files.end(), written_.begin(), written_.end());
  return files;
}

Status Transaction::write(const Rows& rows, RowsAre origin) {
  WIDEN_ASSIGN(Layout layout, Layout::of(metadata));
  const std::size_t first = written_.size();
  DataFileWriter writer(log, metadata, std::move(layout), written_);
  WIDEN_ASSIGN(const Rows whole, in_table_columns(metadata, rows, origin, log.libraries));
  const auto write_batch = [&](RecordBatch& batch) -> Status {
    if (written_rows_ == 0) {
      for (const Field& column : metadata.schema.fields) WIDEN_TRY(check_storable(column));
    }
    written_rows_ += batch.rows();
    return writer.write(std::move(batch.arrays));
  };
  WIDEN_TRY(origin <= RowsAre::updated ? check_constraints(metadata, whole.next, log.libraries, write_batch)
                                       : for_each_batch(whole.next, write_batch));
  WIDEN_TRY(writer.finish());
  for (std::size_t i = first; i < written_.size(); ++i) written_[i].changes_data = origin != RowsAre::rearranged;
  return {};
}

Status Transaction::rewrite(const std::vector<DataFile>& files) {
  std::map<Properties, std::vector<DataFile>> groups;
  for (const DataFile& file : files) {
    WIDEN_TRY(remove(file, false));
    groups[text_origin_tags(file)].push_back(file);
  }
  for (const auto& [tags, group] : groups) {
    const std::size_t first = written_.size();
    WIDEN_ASSIGN(const Rows rows, read(group));
    WIDEN_TRY(write(rows, RowsAre::rearranged));
    for (std::size_t i = first; i < written_.size(); ++i) written_[i].tags.insert(tags.begin(), tags.end());
  }
  return {};
}

Status Transaction::rewrite_without(const DataFile& file, const std::vector<bool>& is_left_out) {
  const auto is_this_file = [&](const DataFile& own) { return own.path == file.path; };
  const bool was_written = std::erase_if(written_, is_this_file) != 0;
  if (was_written) superseded_.push_back(file);
  if (was_written || std::erase_if(added_, is_this_file) != 0) {
    WIDEN_TRY(check_takes_changes());
    // The files that this one took the place of were more than rearranged, then.
    for (auto& entry : removed_) entry.second.changes_data = true;
    for (DataFile& own : written_) {
      if (!std::exchange(own.changes_data, true)) copies_.insert(own.path);
    }
  } else {
    WIDEN_TRY(remove(file));
  }
  const std::size_t first = written_.size();
  WIDEN_ASSIGN(const Rows old, read({file}));
  WIDEN_TRY(write({old.schema, without_rows(old.next, is_left_out)}, RowsAre::copied));
  for (std::size_t i = first; i < written_.size(); ++i) {
    written_[i].tags.merge(text_origin_tags(file));
    copies_.insert(written_[i].path);
  }
  return {};
}

Status Transaction::check_takes_changes() const {
  if (!metadata.is_on("delta.appendOnly")) return {};
  return input_error(errors::delta_cannot_modify_append_only, "The table only takes new rows", "Unset delta.appendOnly",
                     log.root);
}

Status Transaction::remove(DataFile file, bool changes_data) {
  if (changes_data) WIDEN_TRY(check_takes_changes());
  file.millis = now_micros() / 1000;
  file.changes_data = changes_data;
  restated_.erase(file.path);
  removed_[file.path] = std::move(file);
  return {};
}

Status Transaction::remove_all() {
  for (DataFile& file : old_files()) WIDEN_TRY(remove(std::move(file)));
  return {};
}

void Transaction::add(DataFile file) {
  file.changes_data = true;
  added_.push_back(std::move(file));
}

std::vector<DataFile> Transaction::hand_over() {
  written_rows_ = 0;
  return std::exchange(written_, {});
}

void Transaction::restate(DataFile file) {
  file.changes_data = false;
  has_respelled_ = true;
  restated_[file.path] = std::move(file);
}

void Transaction::restate_statistics(const DataFile& file, std::string stats) {
  DataFile& restated = restated_.try_emplace(file.path, file).first->second;
  restated.changes_data = false;
  restated.stats = std::move(stats);
}

Result<bool> Transaction::commit() {
  for (const Field& column : metadata.schema.fields) WIDEN_TRY(check_names(column, log.snapshot().metadata.schema));
  WIDEN_TRY(check_sized_types_stay(log.snapshot().metadata.schema, metadata.schema));
  WIDEN_TRY(check_definitions(log.snapshot().metadata, metadata, log.libraries));
  WIDEN_TRY(in_file(log.root, check_clustering(log.snapshot(), metadata)));
  const Actions collected = collect();
  if (!collected.protocol && !collected.metadata && apps.empty() && collected.added.empty() &&
      collected.removed.empty())
    return true;
  if (collected.protocol || collected.metadata) WIDEN_TRY(in_file(log.root, check_opens_again()));
  CommitInfo about = described();
  note_row_tracking(about);
  while (true) {
    // Row ids and the time depend on the commit before, so each attempt has its own.
    Actions actions = collected;
    WIDEN_TRY(in_file(log.root, assign_row_ids(log.snapshot(), actions)));
    WIDEN_ASSIGN(const std::optional<std::int64_t> millis, log.next_in_commit_millis());
    actions.record.in_commit_millis = about.in_commit_millis = millis;
    WIDEN_ASSIGN(const Draft draft, log.draft_commit(actions, about));
    may_be_committed_ = true;
    const Result<bool> is_won = log.commit(draft, actions);
    if (!is_won) return unclear_commit(is_won.error());
    if (*is_won) return true;
    may_be_committed_ = false;
    const std::int64_t base = log.snapshot().version;
    const std::string table_id = log.snapshot().metadata.id;
    const std::uint64_t readings = log.readings();
    std::int64_t harmless = 0;
    WIDEN_TRY(log.refresh([&](const Actions& other) { harmless += conflicts_with(other) ? 0 : 1; }));
    if (log.snapshot().version <= base && log.snapshot().metadata.id == table_id)
      return damaged_log("has something that is no file as its next version, or has lost its last", log.root);
    if (base + harmless != log.snapshot().version || log.readings() != readings) return false;
  }
}

Status Transaction::discard() {
  Status first;
  if (!may_be_committed_) superseded_.insert(superseded_.end(), written_.begin(), written_.end());
  if (!may_be_committed_) written_.clear();
  for (const DataFile& file : std::exchange(superseded_, {})) {
    const Status removed = log.storage->remove(location_of(file, log.root));
    if (first) first = removed;
  }
  return first;
}

Error Transaction::unclear_commit(Error error) {
  error.remedy +=
      ". The commit may stand all the same: a load or COPY INTO finds that out when it is run again, and after any "
      "other statement look at the table first";
  return error;
}

Status Transaction::check_opens_again() const {
  ActionParser parser;
  Status opened = parser.parse(action_lines({protocol, metadata, {}, {}, {}}));
  Snapshot next;
  next.apply(parser.actions);
  if (opened) opened = check_readable(next.protocol, next.metadata);
  if (opened) return {};
  return input_error(errors::delta_metadata_mismatch,
                     "The table could not be opened after this change: " + opened.error().message,
                     "Leave out what causes that; nothing is committed");
}

Actions Transaction::collect() {
  if (is_new() && metadata.schema.fields.empty() && metadata.id.empty()) return {};
  if (metadata.id.empty()) metadata.id = random_uuid();
  if (is_new()) metadata.created_millis = now_micros() / 1000;
  keep_log_properties(log.snapshot().metadata.properties, metadata.properties);
  mend_spellings(metadata.properties);
  protocol = protocol_for(metadata, protocol);
  Actions actions{{}, {}, apps, {}, written_};
  const Properties origins = writes_input ? tags_for_input(metadata) : Properties();
  for (DataFile& file : actions.added) {
    if (file.changes_data && !copies_.contains(file.path)) file.tags.insert(origins.begin(), origins.end());
  }
  if (is_new() || protocol != log.snapshot().protocol) actions.protocol = protocol;
  if (is_new() || metadata != log.snapshot().metadata) actions.metadata = metadata;
  for (const auto& entry : removed_) actions.removed.push_back(entry.second);
  for (const auto& entry : restated_) actions.added.push_back(entry.second);
  // These have the older rows, which `cat` should give first.
  actions.added.insert(actions.added.begin(), added_.begin(), added_.end());
  return actions;
}

CommitInfo Transaction::described() const {
  CommitInfo all = info;
  all.is_blind_append = !has_read_ && removed_.empty() && restated_.empty() && added_.empty();
  // Spark names the same count in two ways, by the kind of operation.
  all.metrics["numFiles"] = all.metrics["numAddedFiles"] = written_.size() + added_.size();
  all.metrics["numRemovedFiles"] = removed_.size();
  all.metrics["numOutputRows"] = written_rows_;
  for (const DataFile& file : added_)
    all.metrics["numOutputRows"] += static_cast<std::uint64_t>(rows_in(file).value_or(0));
  all.metrics["numOutputBytes"] = size_of(written_) + size_of(added_);
  return all;
}

void Transaction::note_row_tracking(CommitInfo& about) {
  if (!metadata.is_on("delta.enableRowTracking")) return;
  const bool may_have_moved_rows = !removed_.empty() && !(written_.empty() && added_.empty());
  about.tags["delta.rowTracking.preserved"] = may_have_moved_rows ? "false" : "true";
  if (may_have_moved_rows)
    notices.emplace_back("the table tracks its rows, and those of the files that were written anew have new ids");
}

bool Transaction::conflicts_with(const Actions& other) const {
  const auto is_removed_here = [this](const DataFile& file) { return removed_.contains(file.path); };
  return other.protocol || other.metadata || (is_spoiled_by && is_spoiled_by(other)) ||
         other.domains.contains(clustering_domain) ||
         std::any_of(other.removed.begin(), other.removed.end(), is_removed_here) ||
         std::any_of(other.added.begin(), other.added.end(), is_removed_here) ||
         (has_read_ && !(other.added.empty() && other.removed.empty())) ||
         std::any_of(other.apps.begin(), other.apps.end(),
                     [this](const auto& app) { return apps.contains(app.first); });
}

std::string left_for_vacuum(const Error& error) {
  return "a file that is in no version is left for VACUUM: " + error.to_string();
}

Status transact(DeltaLog& log, const std::string& operation, const Notify& notify,
                const std::function<Status(Transaction&)>& change) {
  constexpr int most_attempts = 100;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    WIDEN_TRY(log.catch_up());
    WIDEN_TRY(in_file(log.root, check_writable(log.snapshot().protocol, log.snapshot().metadata)));
    WIDEN_TRY(log.storage->check_creates(log.root + "/_widen"));
    const std::int64_t base = log.snapshot().version;
    Transaction transaction(log);
    transaction.info.operation = operation;
    const Status changed = change(transaction);
    const Result<bool> is_done = changed ? transaction.commit() : changed.error();
    if (const Status discarded = transaction.discard(); !discarded && notify)
      notify(left_for_vacuum(discarded.error()));
    WIDEN_TRY(is_done);
    if (!*is_done) continue;
    // The commit stands, whatever becomes of its checkpoint.
    if (log.snapshot().version != base && transaction.wants_log_checkpoint()) {
      if (const Status written = log.write_checkpoint(); !written) {
        transaction.notices.push_back("the log got no checkpoint: " + written.error().to_string());
      } else if (const Status cleaned = log.clean(); !cleaned) {
        transaction.notices.push_back("the log keeps its expired versions: " + cleaned.error().to_string());
      }
    }
    if (notify) std::for_each(transaction.notices.begin(), transaction.notices.end(), notify);
    return {};
  }
  return input_error(errors::delta_concurrent_write,
                     "Other writers changed the table during each of " + std::to_string(most_attempts) + " attempts",
                     "Run again when they have finished", log.root);
}

}}}  // namespace widen
