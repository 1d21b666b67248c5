// cleanSource: moves or deletes the files whose rows have been in the table for long enough.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/loader/context.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline Status check_cleaning(const Options& options, const std::string& root) {
  const auto refuse = [](const char* message, const char* remedy) {
    return usage_error(errors::invalid_option_value, message, remedy);
  };
  if (options.clean_source == CleanSource::remove && options.clean_source_retention <= std::chrono::days(7))
    return refuse("cleanSource=DELETE needs a retention of over 7 days",
                  "Raise cleanSource.retentionDuration, or use MOVE");
  if (options.clean_source != CleanSource::move) return {};
  if (options.move_destination.empty())
    return refuse("cleanSource=MOVE has no destination", "Give cleanSource.moveDestination");
  WIDEN_TRY(check_location(options.move_destination));
  const std::string destination = canonical_location(options.move_destination);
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

class SourceCleaner {
 public:
  void note_commit(const LoadContext& load) { next_due_ = std::min(next_due_, now_micros() + retention(load)); }

  /// Looks at the records only when one can be due.
  Status run(LoadContext& load) {
    const std::int64_t now = now_micros();
    if (load.options().clean_source == CleanSource::off || now < next_due_) return {};
    next_due_ = INT64_MAX;
    const std::string root = load.source->root();
    for (std::string cursor;;) {
      WIDEN_TRY(check_stop(load.request.read.stop));
      Result<std::vector<FileRecord>> page = next_page(*load.state, cursor);
      WIDEN_TRY(page);
      if (page->empty()) return {};
      std::vector<FileRecord> cleaned;
      for (FileRecord& record : *page) {
        if (record.state != Ingestion::ingested || record.archive_micros != 0 || !is_below(record.file.path, root))
          continue;
        const std::int64_t due = record.commit_micros + retention(load);
        const Status status = due <= now ? clean(load, record) : Status();
        if (!status) load.warn("cleanSource left " + status.error().to_string());
        if (!status || due > now) next_due_ = std::min(next_due_, status ? due : now + retry_micros);
        if (record.archive_micros != 0) cleaned.push_back(std::move(record));
      }
      if (!cleaned.empty()) WIDEN_TRY(load.save(cleaned));
    }
  }

 private:
  static constexpr std::int64_t retry_micros = 60'000'000;

  static std::int64_t retention(const LoadContext& load) {
    return std::chrono::microseconds(load.options().clean_source_retention).count();
  }

  static Status clean(const LoadContext& load, FileRecord& record) {
    FileSource& source = *load.source;
    const Result<std::optional<StoredFile>> now = source.find(record.file.path);
    WIDEN_TRY(now);
    // What a changed file holds is not in the table.
    if (*now && (**now != record.file || !source.is_whole(record.file))) return {};
    bool is_ours = now->has_value();
    if (load.options().clean_source == CleanSource::move) {
      const Result<Names> names = names_for(
          source, canonical_location(load.options().move_destination) + record.file.path.substr(source.root().size()));
      WIDEN_TRY(names);
      if (*now) WIDEN_TRY(source.move(record.file.path, names->free));
      // A run that was killed may have moved it, and not have saved that.
      is_ours = is_ours || (names->last_taken && names->last_taken->size == record.file.size);
      if (is_ours) record.move_location = *now ? names->free : names->last_taken->path;
    } else if (*now) {
      WIDEN_TRY(source.remove(record.file.path));
    }
    if (is_ours) record.archive_mode = load.options().clean_source;
    record.archive_micros = now_micros();
    return {};
  }

  struct Names {
    std::optional<StoredFile> last_taken;
    std::string free;
  };

  /// `a.csv`, then `a-1.csv`: an earlier file of the same name is never replaced.
  static Result<Names> names_for(FileSource& source, const std::string& wanted) {
    const std::size_t dot = std::min(wanted.find('.', wanted.rfind('/') + 2), wanted.size());
    Names names;
    for (std::uint64_t number = 0;; ++number) {
      names.free = wanted;
      if (number != 0) names.free.insert(dot, "-" + std::to_string(number));
      Result<std::optional<StoredFile>> there = source.find(names.free);
      WIDEN_TRY(there);
      if (!*there) return names;
      names.last_taken = *std::move(there);
    }
  }

  std::int64_t next_due_ = 0;
};

}}}  // namespace widen
