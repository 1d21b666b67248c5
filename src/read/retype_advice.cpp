#include "read/retype_advice.hpp"

#include <cstddef>
#include <map>
#include <vector>

#include "io/locations.hpp"
#include "io/option_groups.hpp"
#include "io/option_layers.hpp"
#include "read/schema_store.hpp"
#include "widen/detail/base/option_values.hpp"
#include "widen/detail/columns/summary_rules.hpp"
#include "widen/detail/sniff/advice_text.hpp"
#include "widen/detail/types/hints.hpp"
#include "widen/reconcile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::string ddl_for_misfits(const Summary& summary, const Schema& rows) {
  std::map<Path, Type> holders;
  for (const auto& [key, misfits] : summary.misfits) {
    if (misfits.holder == void_type || key.first.empty()) continue;
    Path path = key.first;
    // The column may have widened since.
    const Field* const field = find_path(rows.fields, path);
    const bool joins = field != nullptr && !field->type.is_nested() && !misfits.holder.is_nested();
    Type& holder = holders[path];
    holder = holder_of_both(holder, joins ? holder_of_both(field->type, misfits.holder) : misfits.holder);
  }
  std::vector<std::string> hints;
  const Path* last = nullptr;
  for (const auto& [path, type] : holders) {
    if (last != nullptr && starts_with_path(path, *last)) continue;
    hints.push_back(path_text(path) + " " + to_ddl(type));
    last = &path;
  }
  return join_text(hints, ", ");
}

std::string retype_command(const std::string& table, const std::string& ddl, const Options& options) {
  Recipe settings = recipe_of(options);
  std::erase_if(settings, [](const Setting& setting) {
    Options tried;
    return !set_option(tried, setting.name, setting.value, options_in({"Values"}));
  });
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) settings.push_back({name, value});
  };
  add("timeZone", options.time_zone);
  add("format", options.format ? std::string(format_names[static_cast<std::size_t>(*options.format)]) : "");
  add("rescuedDataColumn", options.rescued_data_column.value_or(""));
  if (!file_options(options).schema_location.empty() &&
      canonical_location(file_options(options).schema_location) != own_schema_location(table))
    add("schemaLocation", canonical_location(file_options(options).schema_location));
  if (is_in_store(table) || is_in_store(file_options(options).schema_location)) {
    const StoreOptions& store = store_options(options);
    add("s3.endpoint", store.s3_endpoint);
    add("s3.region", store.s3_region);
    add("s3.singleWriter", store.s3_single_writer ? "true" : "");
    add("azure.account", store.azure_account);
    add("azure.endpoint", store.azure_endpoint);
    add("gcs.endpoint", store.gcs_endpoint);
    add("gcs.keyFile", store.gcs_key_file);
  }
  std::string command = "widen retype " + shell_word(table) + " " + shell_word(with_escaped_controls(ddl, "`"));
  for (const Setting& setting : settings) command += " -o " + shell_word(setting.to_string());
  return command;
}

Status check_declared_types(const Schema& schema, const Schema& table, const std::string& location,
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

}}}  // namespace widen
