#include "loader/cleaner.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <utility>

#include "io/locations.hpp"
#include "io/option_layers.hpp"
#include "io/progress.hpp"
#include "io/storage.hpp"
#include "loader/file_identity.hpp"
#include "loader/file_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status check_cleaning(const Options& options, const std::string& root) {
  const auto refuse = [](const char* message, const char* remedy) {
    return usage_error(errors::invalid_option_value, message, remedy);
  };
  if (loader_options(options).clean_source == CleanSource::remove &&
      loader_options(options).clean_source_retention <= std::chrono::days(7))
    return refuse("cleanSource=DELETE needs a retention of over 7 days",
                  "Raise cleanSource.retentionDuration, or use MOVE");
  if (loader_options(options).clean_source != CleanSource::move) return {};
  if (loader_options(options).move_destination.empty())
    return refuse("cleanSource=MOVE has no destination", "Give cleanSource.moveDestination");
  WIDEN_TRY(check_location(loader_options(options).move_destination));
  const std::string destination = canonical_location(loader_options(options).move_destination);
  if (destination == root || is_below(destination, root))
    return refuse("cleanSource.moveDestination is in the source, where its files would be loaded again",
                  "Give a folder outside it");
  const auto bucket = [](const std::string& location) {
    return is_in_store(location) ? StoreUrl(location).bucket_url : "";
  };
  if (bucket(destination) != bucket(root))
    return refuse("cleanSource.moveDestination is not on the source's storage",
                  "Give a folder on the same file system or in the same bucket");
  return {};
}

void SourceCleaner::note_commit(const LoadContext& load) {
  next_due_ = std::min(next_due_, now_micros() + retention(load));
  // The clock may have been set back.
  if (done_up_to_.first >= now_micros()) done_up_to_ = start;
}

Status SourceCleaner::run(LoadContext& load) {
  if (loader_options(load.options()).clean_source == CleanSource::off) return {};
  const std::int64_t now = now_micros();
  if (std::exchange(load.has_older_files_to_clean, false) || now >= next_retry_) {
    done_up_to_ = start;
    next_due_ = 0;
    next_retry_ = INT64_MAX;
  }
  while (now >= next_due_) {
    WIDEN_TRY(check_stop(load.request.read.stop));
    WIDEN_ASSIGN(std::vector<FileRecord> page, load.state->uncleaned(done_up_to_, records_per_page));
    const auto due_of = [&](const FileRecord& record) { return record.commit_micros + retention(load); };
    const auto later = std::find_if(page.begin(), page.end(), [&](const auto& one) { return due_of(one) > now; });
    const std::int64_t next = later != page.end() ? due_of(*later) : page.size() < records_per_page ? INT64_MAX : 0;
    page.erase(later, page.end());
    const CommitOrder last = page.empty() ? done_up_to_ : commit_order(page.back());
    WIDEN_TRY(clean(load, std::move(page)));
    done_up_to_ = last;
    next_due_ = next;
  }
  return {};
}

std::int64_t SourceCleaner::retention(const LoadContext& load) {
  return std::chrono::microseconds(loader_options(load.options()).clean_source_retention).count();
}

Status SourceCleaner::clean(LoadContext& load, std::vector<FileRecord> due) {
  const std::string root = load.source->root();
  std::vector<FileRecord> planned;
  destinations_.clear();
  for (FileRecord& record : due) {
    if (!is_below(record.file.path, root) || is_held(record)) continue;
    WIDEN_TRY(check_stop(load.request.read.stop));
    const Result<bool> is_planned = plan(load, record);
    if (!is_planned) leave_for_later(load, is_planned.error());
    if (is_planned && *is_planned) planned.push_back(std::move(record));
  }
  if (planned.empty()) return {};
  WIDEN_TRY(load.save(planned));

  std::erase_if(planned, [](const FileRecord& record) { return !is_being_cleaned(record); });
  for (FileRecord& record : planned) {
    if (!check_stop(load.request.read.stop)) {
      give_up(record);
    } else if (const Status done = carry_out(*load.source, record); !done) {
      leave_for_later(load, done.error());
    }
  }
  if (!planned.empty()) WIDEN_TRY(load.save(planned));
  return check_stop(load.request.read.stop);
}

void SourceCleaner::leave_for_later(LoadContext& load, const Error& error) {
  load.warn("cleanSource left " + error.to_string());
  next_retry_ = std::min(next_retry_, now_micros() + retry_micros);
}

void SourceCleaner::give_up(FileRecord& record) {
  record.archive_mode = CleanSource::off;
  record.move_location.clear();
}

Result<bool> SourceCleaner::plan(const LoadContext& load, FileRecord& record) {
  FileSource& source = *load.source;
  WIDEN_ASSIGN(const std::optional<StoredFile> now, source.find(record.file.path));
  if (!now) {
    WIDEN_TRY(note_as_gone(load, record));
    return true;
  }
  WIDEN_ASSIGN(bool is_next, is_being_cleaned(record) ? was_taken_away(source, record, *now) : false);
  // What a changed file holds is not in the table.
  WIDEN_ASSIGN(const bool is_loaded, is_next ? false : has_recorded_content(source, record, *now));
  if (!is_loaded || !source.is_whole(*now)) return false;

  record.file = *now;
  const std::string earlier = std::exchange(record.move_location, "");
  record.archive_mode = loader_options(load.options()).clean_source;
  if (record.archive_mode == CleanSource::remove) return true;
  WIDEN_ASSIGN(const bool has_copy, is_own_copy(source, record, earlier));
  WIDEN_ASSIGN(const Names names, has_copy ? Names{{}, earlier} : names_for(load, record));
  destinations_.insert(record.move_location = names.free);
  return true;
}

Result<bool> SourceCleaner::is_own_copy(FileSource& source, const FileRecord& record, const std::string& path) {
  WIDEN_ASSIGN(const std::optional<StoredFile> copy, path.empty() ? std::optional<StoredFile>() : source.find(path));
  return copy ? has_recorded_content(source, record, *copy) : false;
}

Status SourceCleaner::note_as_gone(const LoadContext& load, FileRecord& record) const {
  if (record.archive_mode == CleanSource::remove) {
    // A deletion that was killed may have left a part of its work.
    WIDEN_TRY(load.source->take_away(record.file, ""));
  } else if (record.archive_mode == CleanSource::move) {
    WIDEN_ASSIGN(const std::optional<StoredFile> moved, load.source->find(record.move_location));
    if (!moved) give_up(record);
  } else if (loader_options(load.options()).clean_source == CleanSource::move) {
    // A checkpoint of format 4 or earlier has no word of a move that was killed.
    WIDEN_ASSIGN(const Names names, names_for(load, record));
    if (names.last_taken && names.last_taken->size == record.file.size) {
      record.archive_mode = CleanSource::move;
      record.move_location = names.last_taken->path;
    }
  }
  record.archive_micros = now_micros();
  return {};
}

Status SourceCleaner::carry_out(FileSource& source, FileRecord& record) {
  const Result<bool> is_done = source.take_away(record.file, record.move_location);
  if (is_done) {
    *is_done ? static_cast<void>(record.archive_micros = now_micros()) : give_up(record);
    return {};
  }
  // A file that could not be deleted must not pass for the next delivery when it is changed later.
  const Result<std::optional<StoredFile>> now = source.find(record.file.path);
  if (record.archive_mode == CleanSource::remove && now && *now && is_same_version(**now, record.file)) give_up(record);
  return is_done.error();
}

Result<SourceCleaner::Names> SourceCleaner::names_for(const LoadContext& load, const FileRecord& record) const {
  const std::string wanted = canonical_location(loader_options(load.options()).move_destination) +
                             record.file.path.substr(load.source->root().size());
  const std::size_t dot = std::min(wanted.find('.', wanted.rfind('/') + 2), wanted.size());
  Names names;
  for (std::uint64_t first = 0, free = UINT64_MAX; first < free;) {
    const std::uint64_t number = free == UINT64_MAX ? 2 * first : first + (free - first) / 2;
    std::string name = wanted;
    if (number != 0) name.insert(dot, "-" + std::to_string(number));
    WIDEN_ASSIGN(std::optional<StoredFile> there, load.source->find(name));
    if (there || destinations_.contains(name)) {
      first = number + 1;
      if (there) names.last_taken = std::move(there);
    } else {
      free = number;
      names.free = std::move(name);
    }
  }
  return names;
}

}}}  // namespace widen
