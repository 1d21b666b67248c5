// The whole table of options, and which of its rows a task has a use for.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <string_view>
#include <vector>

#include "widen/adapters/io/compression.hpp"
#include "widen/adapters/io/option_rows.hpp"
#include "widen/adapters/io/store_options.hpp"
#include "widen/detail/base/option_values.hpp"
#include "widen/retype.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Those of the core and of the adapters, with each group together.
inline std::vector<OptionInfo> all_options() {
  std::vector<OptionInfo> rows(detail::core_options().begin(), detail::core_options().end());
  for (const OptionInfo& added : detail::rows_of_adapters()) {
    const auto last =
        std::find_if(rows.rbegin(), rows.rend(), [&](const OptionInfo& row) { return row.group == added.group; });
    // The limits stay last.
    const auto limits =
        std::find_if(rows.begin(), rows.end(), [](const OptionInfo& row) { return row.group == "Limits"; });
    rows.insert(last == rows.rend() ? limits : last.base(), added);
  }
  return rows;
}

inline Status set_option(Options& options, std::string_view name, std::string_view value) {
  return set_option(options, name, value, all_options());
}

/// For `set_option`: the options with one of these names, or in one of these groups. "Reading" stands for every group
/// that tells how a file's bytes become rows, which are all but Files, Loader, Table, Retype, SQL and the "Stores": S3,
/// Azure and GCS.
inline std::vector<OptionInfo> options_in(std::initializer_list<std::string_view> names,
                                          std::initializer_list<std::string_view> except = {}) {
  const auto has = [](std::initializer_list<std::string_view> list, std::string_view name) {
    return std::find(list.begin(), list.end(), name) != list.end();
  };
  std::vector<OptionInfo> rows = all_options();
  std::erase_if(rows, [&](const OptionInfo& row) {
    const bool is_of_store = has({"S3", "Azure", "GCS"}, row.group);
    const bool is_of_reading = !is_of_store && !has({"Files", "Loader", "Table", "Retype", "SQL"}, row.group);
    return has(except, row.name) ||
           !(has(names, row.name) || has(names, row.group) || (is_of_reading && has(names, "Reading")) ||
             (is_of_store && has(names, "Stores")));
  });
  return rows;
}

}}  // namespace widen
