// onBadFile=hold: which errors are the fault of one file, and what is kept of a file that has one.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "widen/adapters/loader/context.hpp"
#include "widen/base/hash.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline bool holds_bad_files(const Options& options) {
  return extra_or(options, bad_file_option, options.sniff ? OnBadFile::hold : OnBadFile::fail) == OnBadFile::hold;
}

/// Stands for all that decides whether a file can be read. Checkpoints store it.
inline std::int64_t digest_of(const ReadRequest& request) {
  const Options& options = request.options;
  std::string text = to_json(recipe_of(options));
  const auto add = [&](const std::string& value) { text += json_string(value); };
  for (const std::string* value :
       {&options.encoding, &options.schema_hints, &options.separator, &options.line_separator, &options.time_zone})
    add(*value);
  const auto add_numbers = [&](auto... values) { (add(std::to_string(static_cast<std::uint64_t>(values))), ...); };
  add_numbers(options.format.has_value(), options.format.value_or(FileFormat::csv), options.mode,
              evolution_mode(options), options.multi_line.has_value(), options.multi_line.value_or(false),
              options.either_json_layout, options.infer_column_types, options.comment, options.skip_rows,
              options.skip_footer, options.skip_after_header, options.max_nesting_depth, options.max_columns,
              options.max_record_size, options.ignore_corrupt_files, options.ignore_missing_files);
  // Nothing that is made from a key is stored, not even a hash.
  for (const auto& [name, value] : options.extra) add(Setting{name, is_store_option(name) ? "" : value}.to_string());
  for (const std::string& name : options.named) add(name);
  add(request.schema ? to_ddl(*request.schema) : "");
  add(std::string(library_version));
  return static_cast<std::int64_t>(stable_hash(text) >> 1U);
}

/// Whether some rows of a batch have caused it, without the error knowing their file.
inline bool is_about_rows(const Error& error) {
  const std::array<std::string_view, 5> classes{
      errors::delta_not_null_constraint_violated, errors::delta_violate_constraint_with_values,
      errors::delta_exceed_char_varchar_limit, errors::delta_invalid_partition_value, errors::too_many_fields};
  return std::count(classes.begin(), classes.end(), error.error_class) != 0;
}

inline void warn_of_held(LoadContext& load, const FileRecord& record) {
  load.held.insert(record.file.path);
  load.warn("held " + record.failure);
}

inline FileRecord held(LoadContext& load, FileRecord record, Error error) {
  error.file = record.file.path;
  record.state = Ingestion::failed;
  record.processed_micros = now_micros();
  record.failure = error.to_string();
  record.failed_under = digest_of(load.request.read);
  warn_of_held(load, record);
  return record;
}

/// What ends a single run that has left files behind.
inline Status check_none_held(const LoadContext& load) {
  if (load.held.empty()) return {};
  const std::size_t more = load.held.size() - 1;
  return input_error(
      errors::files_held,
      "The file is held" + (more == 0 ? "" : " with " + std::to_string(more) + " more") + ", and all others are loaded",
      "Mend it or give the option that its reason names, and run again; `widen state` shows the reason",
      *load.held.begin());
}

}}}  // namespace widen
