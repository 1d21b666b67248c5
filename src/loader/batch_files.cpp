#include "loader/batch_files.hpp"

#include <algorithm>
#include <cstddef>

#include "io/locations.hpp"
#include "io/storage.hpp"
#include "loader/discovery.hpp"
#include "loader/file_identity.hpp"
#include "loader/source_reading.hpp"
#include "widen/detail/columns/summary_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::int64_t digest_of(const std::vector<FileRecord>& records) {
  std::uint64_t sum = 0;
  for (const FileRecord& record : records) sum += file_hash(record.file);
  return static_cast<std::int64_t>(sum & low_bits(52));
}

Error checkpoint_mismatch(const std::string& problem) {
  return input_error(errors::checkpoint_mismatch, problem,
                     "Give the table and the checkpoint that belong together. Or start a new checkpoint: with "
                     "includeExistingFiles=false if the table has the rows of the files that are there, and without if "
                     "it has none of them");
}

Result<std::vector<FileRecord>> next_pending(LoadContext& load) {
  Result<std::vector<FileRecord>> records = load.state->oldest(
      Ingestion::pending, std::min(loader_options(load.options()).max_files_per_trigger.get(), load.most_files));
  WIDEN_TRY(records);
  std::size_t taken = 0;
  for (std::uint64_t bytes = 0;
       taken < records->size() && bytes < loader_options(load.options()).max_bytes_per_trigger.value_or(UINT64_MAX);)
    bytes += (*records)[taken++].file.size;
  records->resize(taken);
  return records;
}

Status BatchFiles::offer(const std::function<Status()>& take, const std::function<bool()>& may_change) {
  // A file in a store is checked as it is read, so one that was just found needs no request before that.
  const auto is_fresh = [this](const FileRecord& record) {
    return is_in_store(record.file.path) && record.state == Ingestion::pending &&
           record.discovery_micros >= load_.round_micros && load_.source->ranges(record.file);
  };
  if (!std::all_of(records.begin(), records.end(), is_fresh)) WIDEN_TRY(look_again());
  while (true) {
    WIDEN_TRY(save_list());
    if (records.empty()) return {};
    Status taken = take();
    if (taken) load_.most_files = has_shrunk_ ? records.size() : 2 * std::min(load_.most_files, UINT64_MAX / 2);
    if (taken || !may_change() || taken.error().kind != ErrorKind::bad_input) return taken;
    WIDEN_ASSIGN(const bool has_changed, look_again());
    if (has_changed) let_changed_files_wait();
    if (!has_changed && file_options(load_.options()).ignore_corrupt_files) WIDEN_TRY(set_corrupt_files_aside());
    if (!has_changed && set_aside_.empty()) WIDEN_TRY(hold_bad_file(taken.error()));
  }
}

InputFiles BatchFiles::inputs() {
  InputFiles all{{}, format(), {}};
  hashes_.clear();
  for (const FileRecord& record : records) {
    InputFile& file = all.files.emplace_back(input_of(record.file, load_.source, load_.options()));
    file.source.order = all.files.size() - 1;
    file.content = hashes_[record.file.path] = std::make_shared<ContentHash>(record.file.size);
  }
  return all;
}

Status BatchFiles::mark_ingested() {
  const std::int64_t now = now_micros();
  for (FileRecord& record : records) {
    record.state = Ingestion::ingested;
    record.commit_micros = now;
    record.content = loaded_content(record.file);
  }
  return load_.save(records);
}

std::optional<std::int64_t> BatchFiles::loaded_content(const StoredFile& file) {
  std::shared_ptr<ContentHash>& content = hashes_[file.path];
  if (!content) content = std::make_shared<ContentHash>(file.size);
  if (content->of_all() || !file.path.starts_with('/')) return content->of_all();
  // The rows are in the table, so a file that cannot be read any more is marked without a hash.
  const Result<std::int64_t> hash = complete_locally(*content, file);
  return hash ? std::optional(*hash) : std::nullopt;
}

Status BatchFiles::save_list() {
  for (FileRecord& record : records) {
    record.state = Ingestion::processing;
    record.processed_micros = now_micros();
  }
  std::vector<FileRecord> changed = std::exchange(set_aside_, {});
  changed.insert(changed.end(), records.begin(), records.end());
  return load_.save(changed);
}

void BatchFiles::set_aside(FileRecord record, Ingestion state) {
  record.state = state;
  record.processed_micros = state == Ingestion::unfinished || state == Ingestion::pending ? 0 : now_micros();
  set_aside_.push_back(std::move(record));
}

Result<bool> BatchFiles::look_again() {
  bool has_changed = false;
  for (FileRecord& record : std::exchange(records, {})) {
    WIDEN_ASSIGN(const bool has_moved, has_twin_in(*load_.source, record.file));
    if (has_moved) {
      has_changed = true;
      set_aside(std::move(record), Ingestion::skipped_missing);
      continue;
    }
    const Result<std::optional<StoredFile>> now = load_.source->find(record.file.path);
    if (!now && !holds_unseen(load_, now.error())) return now.error();
    const bool is_same = now && *now && is_same_version(**now, record.file);
    has_changed = has_changed || !is_same;
    if (!now) {
      set_aside_.push_back(held(load_, std::move(record), now.error()));
      continue;
    }
    if (!*now && !file_options(load_.options()).ignore_missing_files) {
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
    if (is_same || (!changed_files_wait_ && is_ready(load_, record.file))) {
      records.push_back(std::move(record));
      continue;
    }
    load_.notice(notice_about(record.file.path, "is still being written, and waits"));
    set_aside(std::move(record), Ingestion::unfinished);
  }
  return has_changed;
}

Status BatchFiles::set_corrupt_files_aside() {
  for (FileRecord& record : std::exchange(records, {})) {
    WIDEN_ASSIGN(const std::optional<Error> fault,
                 find_corruption(load_.request.read, input_of(record.file, load_.source, load_.options()), format()));
    if (!fault) {
      records.push_back(std::move(record));
      continue;
    }
    load_.warn("skipped " + fault->to_string());
    set_aside(std::move(record), Ingestion::skipped_corrupted);
  }
  return {};
}

Status BatchFiles::hold_all_with(const std::string& error_class) {
  for (FileRecord& record : std::exchange(records, {})) {
    WIDEN_ASSIGN(const std::optional<Error> fault,
                 find_fault(load_.request.read, input_of(record.file, load_.source, load_.options()), format()));
    // Going on would take the library's retries for each file.
    if (fault && fault->may_pass) return *fault;
    if (fault && fault->error_class == error_class) {
      set_aside_.push_back(held(load_, std::move(record), *fault));
    } else {
      records.push_back(std::move(record));
    }
  }
  return {};
}

void BatchFiles::halve() {
  has_shrunk_ = true;
  for (const std::size_t kept = (records.size() + 1) / 2; records.size() > kept; records.pop_back())
    set_aside(records.back(), Ingestion::pending);
}

Status BatchFiles::hold_bad_file(Error error) {
  // The store has just answered for each file. So one fault that may pass is that file's, and a second is an outage.
  const bool holds = holds_bad_files(load_.options()) && !(error.may_pass && std::exchange(has_met_outage_, true));
  if (is_about_rows(error) && error.file.empty() && records.size() == 1) error.file = records[0].file.path;
  const auto named = std::find_if(records.begin(), records.end(),
                                  [&](const FileRecord& record) { return is_or_holds(record.file.path, error.file); });
  if (holds && named != records.end()) {
    set_aside_.push_back(held(load_, *named, error));
    records.erase(named);
    constexpr int most_plain_restarts = 3;
    if (++failures_[error.error_class] == 2 && is_of_the_file_alone(error)) return hold_all_with(error.error_class);
    if (failures_[error.error_class] > most_plain_restarts && may_shrink) halve();
    return {};
  }
  if (named != records.end() || !is_about_rows(error) || records.size() == 1) return error;
  if (!holds) {
    error.remedy += ". The cause is in one of " + std::to_string(records.size()) + " files from " +
                    printable(records[0].file.path) + " on, and onBadFile=hold finds it";
    return error;
  }
  halve();
  return {};
}

}}}  // namespace widen
