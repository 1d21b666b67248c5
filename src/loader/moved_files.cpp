#include "loader/moved_files.hpp"

#include <algorithm>
#include <string_view>

#include "io/input_file.hpp"
#include "io/locations.hpp"
#include "io/storage.hpp"
#include "loader/file_identity.hpp"
#include "loader/file_state.hpp"
#include "loader/holding.hpp"
#include "widen/detail/base/hash.hpp"
#include "widen/detail/columns/summary_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// The ends of a path that begin with a slash, the longest first. One of them is its path below its source, which no
/// record has.
std::vector<std::string_view> ends_of(std::string_view path) {
  std::vector<std::string_view> ends;
  for (std::size_t slash = scheme_of(path).size(); (slash = path.find('/', slash)) != std::string_view::npos; ++slash)
    ends.push_back(path.substr(slash));
  return ends;
}

/// Gives none also where the source's storage cannot reach that path, or its keys may not.
Result<std::optional<StoredFile>> find_elsewhere(FileSource& source, const std::string& path) {
  if (!have_one_storage(path, source.root())) return std::optional<StoredFile>();
  Result<std::optional<StoredFile>> file = source.find(path);
  return file || file.error().may_pass ? file : std::optional<StoredFile>();
}

}  // namespace

Result<bool> has_twin_in(FileSource& source, const StoredFile& waiting) {
  const std::string root = source.root();
  if (is_below(waiting.path, root)) return false;
  WIDEN_ASSIGN(const std::optional<StoredFile> old, find_elsewhere(source, waiting.path));
  for (const std::string_view end : ends_of(waiting.path)) {
    WIDEN_ASSIGN(const std::optional<StoredFile> twin, find_elsewhere(source, root + std::string(end)));
    if (!twin || twin->size != old.value_or(waiting).size) continue;
    if (!old) return true;
    WIDEN_ASSIGN(const std::optional<std::int64_t> there, content_of(source, *old, old->size));
    WIDEN_ASSIGN(const std::optional<std::int64_t> here, content_of(source, *twin, twin->size));
    if (here && here == there) return true;
  }
  return false;
}

Status keep_earlier_delivery(FileSource& source, FileRecord known, std::vector<FileRecord>& changed) {
  if (known.archive_mode != CleanSource::move) return {};
  WIDEN_ASSIGN(const std::optional<StoredFile> moved, find_elsewhere(source, known.move_location));
  if (!moved || moved->size != known.file.size) return {};
  if (known.loaded_as.empty()) known.loaded_as = known.file.path;
  known.file = *moved;
  known.archive_mode = CleanSource::off;
  known.archive_micros = now_micros();
  changed.push_back(std::move(known));
  return {};
}

Result<std::optional<FileRecord>> MovedFiles::recognise(LoadContext& load, const StoredFile& file,
                                                        LinkResolver& links) {
  const std::string root = load.source->root();
  if (!is_below(file.path, root)) return std::optional<FileRecord>();
  const std::string real = links.real_path(file.path);
  if (real != file.path && leads_to_own_file(load, real)) {
    load.warn(
        notice_about(file.path, "passed over, since it leads to " + printable(real) + ", which the loader wrote"));
    return std::optional(FileRecord{file, Ingestion::skipped_link, now_micros()});
  }
  WIDEN_TRY(read_records(load, root, real != file.path));

  Newcomer newcomer{file};
  std::optional<FileRecord> in_doubt;
  for (const std::string_view key : {std::string_view(real), std::string_view(file.path).substr(root.size())}) {
    const std::pair<std::uint64_t, std::size_t> first{stable_hash(key), 0};
    for (auto entry = std::lower_bound(keys_.begin(), keys_.end(), first);
         entry != keys_.end() && entry->first == first.first; ++entry) {
      const Known& known = known_[entry->second];
      if (known.size != file.size && !(known.has_changed && known.size < file.size)) continue;
      WIDEN_ASSIGN(std::optional<FileRecord> old, record_of(*load.state, known.path));
      if (!old || !may_be(load, *old, file, root, real)) continue;
      WIDEN_ASSIGN(const std::optional<bool> is_it, has_content_of(*load.source, *old, newcomer));
      if (is_it == true) return std::optional(moved(load, *std::move(old), file, root));
      if (!is_it) in_doubt = std::move(old);
    }
  }
  if (!in_doubt) return in_doubt;
  const Error doubt = input_error(
      errors::file_may_be_loaded,
      "It has the name and the size of " + printable(in_doubt->file.path) + ", and the two cannot be compared",
      "If it is that file, take it away. If not, give that path to `widen state --forget`");
  return std::optional(held(load, {file, Ingestion::pending, now_micros()}, doubt));
}

bool MovedFiles::leads_to_own_file(const LoadContext& load, const std::string& real) {
  const std::string root = load.source->root();
  const auto holds_it = [&](const std::string& folder) { return is_below(real, folder) && !is_below(root, folder); };
  const std::string& destination = loader_options(load.options()).move_destination;
  return std::any_of(load.own_folders.begin(), load.own_folders.end(), holds_it) ||
         (!destination.empty() && holds_it(canonical_location(destination)));
}

Status MovedFiles::read_records(LoadContext& load, const std::string& root, bool needs_those_inside) {
  if (has_those_outside_ && (has_those_inside_ || !needs_those_inside)) return {};
  known_.clear();
  keys_.clear();
  has_those_outside_ = false;
  for (std::string cursor;;) {
    WIDEN_ASSIGN(const std::vector<FileRecord> page, next_page(*load.state, cursor));
    if (page.empty()) break;
    for (const FileRecord& record : page) note(record, root);
    // The digit 0 follows the slash, so this is the first path behind all those inside.
    if (!needs_those_inside && is_below(page.back().file.path, root)) cursor = root + '0';
  }
  std::sort(keys_.begin(), keys_.end());
  has_those_outside_ = true;
  has_those_inside_ = needs_those_inside;
  return {};
}

void MovedFiles::note(const FileRecord& record, const std::string& root) {
  if (record.state != Ingestion::ingested && record.state != Ingestion::excluded) return;
  const std::size_t keys = keys_.size();
  if (!record.move_location.empty()) keys_.emplace_back(stable_hash(record.move_location), known_.size());
  if (!is_below(record.file.path, root) && !is_of_earlier_delivery(record)) {
    for (const std::string_view end : ends_of(record.file.path)) keys_.emplace_back(stable_hash(end), known_.size());
  }
  if (keys_.size() != keys) known_.push_back({record.file.path, record.file.size, is_held(record)});
}

bool MovedFiles::may_be(const LoadContext& load, const FileRecord& old, const StoredFile& file, const std::string& root,
                        const std::string& real) {
  if (old.move_location == real) return true;
  // Under the name of a file that cleanSource has taken away, a later one is the next delivery.
  if (old.archive_mode != CleanSource::off && old.archive_micros != 0 && file.modified_micros > old.archive_micros)
    return false;
  // Folders above the source can give values to the rows.
  const Options& options = load.options();
  return old.file.path.ends_with(std::string_view(file.path).substr(root.size())) &&
         (!options.partition_columns ||
          partitions_of(folder_of(old.file.path), options) == partitions_of(folder_of(file.path), options));
}

Result<std::optional<bool>> MovedFiles::has_content_of(FileSource& source, const FileRecord& old, Newcomer& newcomer) {
  const StoredFile& file = newcomer.file;
  if (is_in_store(file.path) && !file.tag.empty() && file.tag == old.file.tag && have_one_size_and_time(file, old.file))
    return std::optional(true);
  Result<std::optional<std::int64_t>> expected = old.content;
  if (!old.content) {
    WIDEN_ASSIGN(const std::optional<StoredFile> there, find_elsewhere(source, old.file.path));
    const bool is_there = there && have_one_size_and_time(*there, old.file);
    if (is_there) WIDEN_TRY(expected = content_of(source, *there, old.file.size));
    // A file that has left its place keeps its time.
    if (!*expected) return have_one_size_and_time(file, old.file) ? std::optional(true) : std::nullopt;
  }
  if (!newcomer.hashes.contains(old.file.size)) {
    WIDEN_ASSIGN(const std::optional<std::int64_t> content, content_of(source, file, old.file.size));
    newcomer.hashes[old.file.size] = content;
  }
  const std::optional<std::int64_t>& content = newcomer.hashes[old.file.size];
  return content ? std::optional(content == *expected) : std::nullopt;
}

FileRecord MovedFiles::moved(LoadContext& load, FileRecord record, const StoredFile& file, const std::string& root) {
  const std::string& old = record.file.path;
  const std::string_view end = std::string_view(file.path).substr(root.size());
  const std::string folder = old.ends_with(end) ? old.substr(0, old.size() - end.size()) : folder_of(old);
  load.warn(notice_about(root, "has files that were taken from " + printable(folder) +
                                   " with the same content. They are not loaded again"));
  if (record.loaded_as.empty()) record.loaded_as = old;
  record.archive_micros = 0;
  record.archive_mode = CleanSource::off;
  record.move_location = record.failure = "";
  record.failed_under = 0;
  load.has_older_files_to_clean = true;
  if (record.file.size == file.size) {
    record.file = file;
    return record;
  }
  record.file.path = file.path;
  hold_as_changed(record, file);
  warn_of_held(load, file.path, record.failure);
  return record;
}

}}}  // namespace widen
