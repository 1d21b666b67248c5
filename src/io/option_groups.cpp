#include "io/option_groups.hpp"

#include <algorithm>

#include "io/option_rows.hpp"
#include "widen/adapters/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

std::vector<OptionInfo> all_options() {
  std::vector<OptionInfo> rows(core_options().begin(), core_options().end());
  for (const OptionInfo& added : rows_of_adapters()) {
    const auto last =
        std::find_if(rows.rbegin(), rows.rend(), [&](const OptionInfo& row) { return row.group == added.group; });
    // The limits stay last.
    const auto limits =
        std::find_if(rows.begin(), rows.end(), [](const OptionInfo& row) { return row.group == "Limits"; });
    rows.insert(last == rows.rend() ? limits : last.base(), added);
  }
  return rows;
}

}  // namespace detail

Status set_option(Options& options, std::string_view name, std::string_view value) {
  return set_option(options, name, value, detail::all_options());
}

namespace detail {

std::vector<OptionInfo> options_in(std::initializer_list<std::string_view> names,
                                   std::initializer_list<std::string_view> except) {
  const auto has = [](std::initializer_list<std::string_view> list, std::string_view name) {
    return std::find(list.begin(), list.end(), name) != list.end();
  };
  std::vector<OptionInfo> rows = all_options();
  for (OptionInfo& row : rows) {
    const bool is_of_store = has({"S3", "Azure", "GCS"}, row.group);
    const bool is_of_reading = !is_of_store && !has({"Files", "Loader", "Table", "Retype", "SQL", "Output"}, row.group);
    const bool is_named = has(names, row.name) || has(names, row.group) || (is_of_reading && has(names, "Reading")) ||
                          (is_of_store && has(names, "Stores"));
    if (!is_named || has(except, row.name)) row.field.traits |= not_taken;
  }
  return rows;
}

}  // namespace detail

}}  // namespace widen
