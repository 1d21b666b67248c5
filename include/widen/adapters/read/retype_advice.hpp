// The `widen retype` command that takes rescued values back, or that makes a table agree with a hint.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "widen/adapters/io/option_groups.hpp"
#include "widen/adapters/read/schema_store.hpp"
#include "widen/detail/base/option_values.hpp"
#include "widen/detail/columns/summary_rules.hpp"
#include "widen/detail/rules/table_columns.hpp"
#include "widen/detail/sniff/advice_text.hpp"
#include "widen/detail/types/hints.hpp"
#include "widen/summary.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// The DDL under which the misfits of these rows would be in their columns; empty if none would help.
inline std::string ddl_for_misfits(const Summary& summary, const Schema& rows) {
  std::map<Path, Type> holders;
  for (const auto& [key, misfits] : summary.misfits) {
    if (misfits.holder == void_type || key.first.empty()) continue;
    Path path = key.first;
    // The column may have widened since.
    const Field* const field = detail::find_path(rows.fields, path);
    const bool joins = field != nullptr && !field->type.is_nested() && !misfits.holder.is_nested();
    Type& holder = holders[path];
    holder =
        detail::holder_of_both(holder, joins ? detail::holder_of_both(field->type, misfits.holder) : misfits.holder);
  }
  std::vector<std::string> hints;
  const Path* last = nullptr;
  for (const auto& [path, type] : holders) {
    if (last != nullptr && detail::starts_with_path(path, *last)) continue;
    hints.push_back(detail::path_text(path) + " " + to_ddl(type));
    last = &path;
  }
  return detail::join_text(hints, ", ");
}

/// For a POSIX shell. It repeats those of a load's options that `retype` needs, but no key to a store.
inline std::string retype_command(const std::string& table, const std::string& ddl, const Options& options) {
  Recipe settings = recipe_of(options);
  std::erase_if(settings, [](const Setting& setting) {
    Options tried;
    return !set_option(tried, setting.name, setting.value, options_in({"Values"}));
  });
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) settings.push_back({name, value});
  };
  add("timeZone", options.time_zone);
  add("format", options.format ? std::string(detail::format_names[static_cast<std::size_t>(*options.format)]) : "");
  add("rescuedDataColumn", options.rescued_data_column.value_or(""));
  if (!detail::file_options(options).schema_location.empty() &&
      detail::canonical_location(detail::file_options(options).schema_location) != detail::own_schema_location(table))
    add("schemaLocation", detail::canonical_location(detail::file_options(options).schema_location));
  if (detail::is_in_store(table) || detail::is_in_store(detail::file_options(options).schema_location)) {
    const detail::StoreOptions& store = detail::store_options(options);
    add("s3.endpoint", store.s3_endpoint);
    add("s3.region", store.s3_region);
    add("s3.singleWriter", store.s3_single_writer ? "true" : "");
    add("azure.account", store.azure_account);
    add("azure.endpoint", store.azure_endpoint);
    add("gcs.endpoint", store.gcs_endpoint);
    add("gcs.keyFile", store.gcs_key_file);
  }
  std::string command =
      "widen retype " + detail::shell_word(table) + " " + detail::shell_word(detail::with_escaped_controls(ddl, "`"));
  for (const Setting& setting : settings) command += " -o " + detail::shell_word(setting.to_string());
  return command;
}

namespace detail {

/// Refuses a declared type that the table's column neither holds nor widens to.
inline Status check_declared_types(const Schema& schema, const Schema& table, const std::string& location,
                                   const Options& options) {
  std::vector<std::string> hints;
  std::vector<std::string> types;
  for (Conflict& conflict : reconcile(table, schema).conflicts) {
    if (!find_path(schema.fields, conflict.path)->declared) continue;
    hints.push_back(path_text(conflict.path) + " " + to_ddl(conflict.right));
    types.push_back(path_text(conflict.path) + " is " + to_ddl(conflict.left) + " in the table, and is declared as " +
                    to_ddl(conflict.right));
  }
  if (hints.empty()) return {};
  return input_error(errors::delta_failed_to_merge_fields, join_text(types, "; "),
                     "First run `" + retype_command(location, join_text(hints, ", "), options) + "`");
}

}  // namespace detail

}}  // namespace widen
