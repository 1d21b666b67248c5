#include "loader/discovery.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "io/data_looks.hpp"
#include "io/locations.hpp"
#include "io/progress.hpp"
#include "io/remote_files.hpp"
#include "io/selection.hpp"
#include "io/storage.hpp"
#include "io/text_input.hpp"
#include "loader/file_state.hpp"
#include "loader/holding.hpp"
#include "loader/known_files.hpp"
#include "widen/detail/base/option_values.hpp"
#include "widen/detail/columns/summary_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

struct Listing {
  std::vector<StoredFile> due;
  std::vector<std::string> known;  ///< The paths of the others, less links that have changed: they lead elsewhere now.
  std::vector<FileRecord> changed;
  std::set<std::string> successors;  ///< The due files that follow another under their own path, and so have not moved.
};

/// A link such as `latest.csv` that leads to another file now is no cause to hold anything, if that file has a path of
/// its own in the source.
Status sort_out_links(LoadContext& load, const std::vector<std::pair<StoredFile, FileRecord>>& links,
                      Listing& listing) {
  if (links.empty()) return {};
  LinkResolver resolver;
  std::set<std::string> reached;
  for (const StoredFile& file : listing.due) reached.insert(resolver.real_path(file.path));
  for (const std::string& path : listing.known) reached.insert(resolver.real_path(path));
  for (const auto& [file, known] : links) {
    if (!reached.contains(resolver.real_path(file.path))) {
      WIDEN_TRY(is_settled_file_due(load, file, known, listing.changed));
    } else if (is_held(known)) {
      release(load, known, listing.changed);
    }
  }
  return {};
}

/// Walks the files and the records side by side, so that a long listing costs no look-up for each file.
Result<Listing> sort_out(LoadContext& load, std::vector<StoredFile> files) {
  std::sort(files.begin(), files.end(), [](const StoredFile& a, const StoredFile& b) { return a.path < b.path; });
  Listing listing;
  std::vector<std::pair<StoredFile, FileRecord>> links;
  for (std::size_t next = 0; next < files.size();) {
    const std::size_t most = std::min(files.size() - next, records_per_page);
    WIDEN_ASSIGN(const std::vector<FileRecord> page, load.state->from(files[next].path, most));
    for (auto known = page.begin(); next < files.size(); ++next) {
      while (known != page.end() && known->file.path < files[next].path) ++known;
      if (known == page.end() && page.size() == most) break;
      const bool is_known = known != page.end() && known->file.path == files[next].path;
      const bool leads_elsewhere = is_known && !have_one_size_and_time(known->file, files[next]) &&
                                   canonical_location(files[next].path) != files[next].path;
      if (leads_elsewhere && is_held_when_changed(load, *known)) {
        links.emplace_back(std::move(files[next]), *known);
        continue;
      }
      WIDEN_ASSIGN(const bool is_taken, is_known ? is_due(load, files[next], *known, listing.changed) : true);
      if (is_taken) {
        if (is_known && known->state == Ingestion::ingested) {
          listing.successors.insert(files[next].path);
          WIDEN_TRY(keep_earlier_delivery(*load.source, *known, listing.changed));
        }
        listing.due.push_back(std::move(files[next]));
      } else if (!leads_elsewhere) {
        listing.known.push_back(std::move(files[next].path));
      }
    }
  }
  WIDEN_TRY(sort_out_links(load, links, listing));
  return listing;
}

/// The format of the files so far or, at the start, of most of these. It gives none if two are equally common.
std::optional<FileFormat> usual_format(const std::vector<InputFile>& files, std::optional<FileFormat> so_far) {
  std::map<FileFormat, std::size_t> counts;
  for (const InputFile& file : files) {
    if (file.format) ++counts[*file.format];
  }
  if (so_far || counts.empty()) return so_far;
  const auto most =
      std::max_element(counts.begin(), counts.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  const auto is_as_common = [&](const auto& entry) { return entry.second == most->second; };
  return std::count_if(counts.begin(), counts.end(), is_as_common) == 1 ? std::optional(most->first) : std::nullopt;
}

/// Gives the error for which a file is held, if it looks like data and is not of the feed's format.
Result<std::optional<Error>> fault_of_stray(LoadContext& load, const InputFile& file, FileFormat format) {
  const std::string name(format_names[static_cast<std::size_t>(format)]);
  if (file.format == format || (!file.format && file.is_named) || load.without_data.contains(file_hash(file.stored())))
    return std::optional<Error>();
  if (file.format)
    return std::optional(input_error(errors::cf_file_format_required,
                                     "The other files are " + name + ", and its name tells of another format",
                                     "Move it away, or pass over it with format=" + name));
  Result<InputFile> readable = file;
  const auto open = [&]() -> Result<ByteStream> {
    WIDEN_TRY(readable = readable_in_place(file, load.request.read.libraries));
    return file_bytes(*readable, 0, nullptr);
  };
  const Result<bool> is_data = looks_like_data(file, open);
  if (!is_data)
    return is_data.error().may_pass ? Result<std::optional<Error>>(is_data.error()) : std::optional(is_data.error());
  if (!*is_data) load.without_data.insert(file_hash(file.stored()));
  return *is_data ? std::optional(unread_data(file, format)) : std::nullopt;
}

Status hold_strays(LoadContext& load, std::vector<InputFile>& files, std::vector<FileRecord>& held_files) {
  const std::optional<FileFormat> format = usual_format(files, load.position.format);
  if (!format || load.options().format) return {};
  for (InputFile& file : std::exchange(files, {})) {
    WIDEN_ASSIGN(const std::optional<Error> fault, fault_of_stray(load, file, *format));
    if (fault) held_files.push_back(held(load, {file.stored(), Ingestion::pending, now_micros()}, *fault));
    if (!fault) files.push_back(std::move(file));
  }
  return {};
}

/// Gives false for an archive without data, and for one that is not whole yet.
Result<bool> is_worth_a_look(LoadContext& load, InputFile& file) {
  if (!file.is_archive()) return true;
  if (load.without_data.contains(file_hash(file.stored())) || !is_ready(load, file.stored())) return false;
  WIDEN_ASSIGN(const bool has_data, holds_data(file, load.options(), load.request.read.libraries));
  if (has_data) return true;
  load.notice(has_no_data(file.source.name));
  load.without_data.insert(file_hash(file.stored()));
  return false;
}

/// The state remembers the format, so that a stray file is judged alike whichever files arrive with it.
Result<std::vector<StoredFile>> of_one_format(LoadContext& load, std::vector<StoredFile> files,
                                              std::vector<FileRecord>& held_files) {
  const bool holds = holds_bad_files(load.options());
  InputFiles found;
  if (load.position.format && !load.options().format) {
    InputFile& earlier = found.files.emplace_back();
    earlier.source = {"*." + std::string(format_names[static_cast<std::size_t>(*load.position.format)]), files.size()};
    earlier.format = load.position.format;
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    found.files.emplace_back(input_of(files[i], load.source, load.options())).source.order = i;
    const Result<bool> is_kept = is_worth_a_look(load, found.files.back());
    if (!is_kept && !holds_unseen(load, is_kept.error())) return is_kept.error();
    if (!is_kept) held_files.push_back(held(load, {files[i], Ingestion::pending, now_micros()}, is_kept.error()));
    if (!is_kept || !*is_kept) found.files.pop_back();
  }
  if (holds) WIDEN_TRY(hold_strays(load, found.files, held_files));
  WIDEN_TRY(settle_format(found, load.options(), load.request.read.parser != nullptr));
  for (const std::string& notice : found.notices) load.notice(notice);
  for (const std::string& warning : found.warnings) load.warn(warning);
  if (!files.empty() && !found.files.empty()) load.position.format = found.format;
  std::vector<StoredFile> kept;
  for (const InputFile& file : found.files) {
    if (file.source.order < files.size()) kept.push_back(std::move(files[file.source.order]));
  }
  return kept;
}

/// Takes the files that were loaded under another path out of the due ones.
Status pass_over_moved(LoadContext& load, MovedFiles& moved, Listing& listing) {
  LinkResolver links;
  for (StoredFile& file : std::exchange(listing.due, {})) {
    WIDEN_TRY(check_stop(load.request.read.stop));
    WIDEN_ASSIGN(std::optional<FileRecord> record, listing.successors.contains(file.path)
                                                       ? std::optional<FileRecord>()
                                                       : moved.recognise(load, file, links));
    if (!record) {
      listing.due.push_back(std::move(file));
      continue;
    }
    listing.known.push_back(std::move(file.path));
    listing.changed.push_back(*std::move(record));
  }
  return {};
}

/// includeExistingFiles=false is the way on after a lost checkpoint, and must not hide a file that came in the
/// meantime.
void warn_if_newer_than_the_table(LoadContext& load, const std::vector<FileRecord>& excluded) {
  const LoadHistory history = load.sink ? load.sink->history(load.position.id) : LoadHistory();
  for (const FileRecord& record : excluded) {
    if (history.other_loaders.empty() || record.file.modified_micros <= history.last_write_micros) continue;
    load.warn(notice_about(record.file.path,
                           "is excluded, and newer than the table's last load. If the table lacks "
                           "its rows, `widen state --forget` lets it load"));
  }
}

}  // namespace

bool is_ready(LoadContext& load, const StoredFile& file) {
  const char* const reason = reason_to_wait(*load.source, file, load.position.format);
  if (reason != nullptr) load.notice(notice_about(file.path, reason));
  return reason == nullptr;
}

Status Discovery::take(LoadContext& load, std::vector<StoredFile> listed) {
  const bool is_first = !std::exchange(load.position.has_listed, true);
  const bool excludes = is_first && !loader_options(load.options()).include_existing_files;
  if (!excludes) std::erase_if(listed, [&](const StoredFile& file) { return !filter.takes(file); });
  WIDEN_ASSIGN(Listing listing, sort_out(load, std::move(listed)));
  if (!excludes) WIDEN_TRY(pass_over_moved(load, moved, listing));
  Result<std::vector<StoredFile>> due = std::move(listing.due);
  std::vector<FileRecord> records = std::move(listing.changed);
  if (!excludes) {
    WIDEN_TRY(due = of_one_format(load, *std::move(due), records));
    const auto doubles = doubles_among(paths_of(*due), listing.known);
    for (const auto& [position, kept] : doubles) {
      load.warn(notice_about((*due)[position].path, is_double_of(kept)));
      records.push_back({(*due)[position], Ingestion::skipped_link, now_micros()});
    }
    erase_doubles(*due, doubles);
  }
  for (StoredFile& file : *due) {
    if (is_ready(load, file))
      records.push_back({std::move(file), excludes ? Ingestion::excluded : Ingestion::pending, now_micros()});
  }
  if (excludes) warn_if_newer_than_the_table(load, records);
  return records.empty() && !is_first ? Status() : load.save(records);
}

}}}  // namespace widen
