#include "loader/holding.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "io/folder_source.hpp"
#include "io/libraries.hpp"
#include "io/locations.hpp"
#include "io/option_groups.hpp"
#include "io/out_of_memory.hpp"
#include "loader/file_state.hpp"
#include "read/preset.hpp"
#include "widen/detail/base/hash.hpp"
#include "widen/detail/parse/batch_internals.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Tells whether the store or the machine is at fault, so that the same file may load another time.
bool may_go_away(const Error& error) {
  const std::array<std::string_view, 5> classes{errors::io_error, errors::path_not_found, errors::file_changed,
                                                errors::out_of_memory, errors::file_may_be_loaded};
  return error.may_pass || std::count(classes.begin(), classes.end(), error.error_class) != 0;
}

/// A loader that watches tries it after a second, and then twice as late each time, up to a minute.
void retry_later(LoadContext& load, const std::string& path) {
  using namespace std::chrono;
  Retry& retry = load.retries[path];
  retry.pause = std::clamp<seconds>(2 * retry.pause, 1s, 1min);
  retry.due = steady_clock::now() + retry.pause;
}

}  // namespace

bool holds_bad_files(const Options& options) {
  return loader_options(options).on_bad_file.value_or(options.sniff ? OnBadFile::hold : OnBadFile::fail) ==
         OnBadFile::hold;
}

std::int64_t digest_of(const ReadRequest& request) {
  const Options& options = request.options;
  // Every option counts unless its row says otherwise, so that none can be forgotten here.
  std::string text =
      to_json(settings_in(options, all_options(), [](const OptionInfo& row) { return !row.has(not_in_digest); }));
  const auto add = [&](const std::string& value) { text += json_string(value); };
  for (const auto& [name, value] : options.extra) add(Setting{name, value}.to_string());
  add(preset_flag(options.preset));
  add(request.schema ? to_ddl(*request.schema) : "");
  add(std::string(library_version));
  return static_cast<std::int64_t>(stable_hash(text) >> 1U);
}

bool is_about_rows(const Error& error) {
  const std::array<std::string_view, 7> classes{errors::foreign_file,
                                                errors::delta_not_null_constraint_violated,
                                                errors::delta_violate_constraint_with_values,
                                                errors::delta_exceed_char_varchar_limit,
                                                errors::delta_invalid_partition_value,
                                                errors::too_many_fields,
                                                errors::out_of_memory};
  return std::count(classes.begin(), classes.end(), error.error_class) != 0;
}

bool is_of_the_file_alone(const Error& error) {
  const std::array<std::string_view, 13> classes{
      errors::ambiguous_sheet,  errors::sheet_not_found,  errors::unpacks_too_large, errors::corrupt_file,
      errors::truncated_file,   errors::invalid_encoding, errors::not_text,          errors::record_too_large,
      errors::nesting_too_deep, errors::malformed_xml,    errors::unsupported_codec, errors::unsupported_data_type,
      errors::io_error};
  return !error.may_pass && std::count(classes.begin(), classes.end(), error.error_class) != 0;
}

void warn_of_held(LoadContext& load, const std::string& path, const std::string& failure) {
  load.held.insert(path);
  load.warn("held " + failure);
}

bool waits_for_retry(const LoadContext& load, const std::string& path) {
  const auto retry = load.retries.find(path);
  return retry != load.retries.end() && std::chrono::steady_clock::now() < retry->second.due;
}

bool is_or_holds(const std::string& path, const std::string& file) { return file == path || is_below(file, path); }

FileRecord held(LoadContext& load, FileRecord record, Error error) {
  if (!is_or_holds(record.file.path, error.file)) error.file = record.file.path;
  record.state = Ingestion::failed;
  record.processed_micros = now_micros();
  record.failure = error.to_string();
  record.failed_under = may_go_away(error) ? 0 : digest_of(load.request.read);
  if (may_go_away(error)) retry_later(load, record.file.path);
  warn_of_held(load, record.file.path, record.failure);
  return record;
}

bool holds_unseen(const LoadContext& load, const Error& error) {
  return holds_bad_files(load.options()) && error.kind == ErrorKind::bad_input && !error.may_pass;
}

Result<std::vector<StoredFile>> find_or_hold(LoadContext& load, const std::set<std::string>& wanted) {
  WIDEN_ASSIGN(const Looks looks,
               look_at_each(*load.source, wanted, [&](const Error& error) { return holds_unseen(load, error); }));
  std::vector<StoredFile> files;
  std::vector<FileRecord> unseen;
  for (const auto& [path, found] : looks) {
    if (found) {
      *found ? files.push_back(**found) : static_cast<void>(load.retries.erase(path));
      continue;
    }
    WIDEN_ASSIGN(const std::optional<FileRecord> known, record_of(*load.state, path));
    FileRecord record = held(load, {{path}, Ingestion::pending, now_micros()}, found.error());
    // A record that is there may stand for rows in the table.
    if (!known) unseen.push_back(std::move(record));
  }
  if (!unseen.empty()) WIDEN_TRY(load.save(unseen));
  return files;
}

Status check_none_held(const LoadContext& load) {
  if (load.held.empty()) return {};
  const std::size_t more = load.held.size() - 1;
  return input_error(
      errors::files_held,
      "The file is held" + (more == 0 ? "" : " with " + std::to_string(more) + " more") + ", and all others are loaded",
      "Do what its reason says, and run again; `widen state` shows the reason", *load.held.begin());
}

}}}  // namespace widen
