// Which options a task has a use for. A new option of the loader, a table or a cloud is a row of `adapter_options`, and
// its text is in Options::extra: the core does not change for it.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "widen/adapters/io/compression.hpp"
#include "widen/base/option_table.hpp"
#include "widen/base/option_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

inline constexpr const char* retention_check_option = "delta.retentionDurationCheck.enabled";
inline constexpr const char* compression_option = "compression";
inline constexpr const char* bad_file_option = "onBadFile";

enum class OnBadFile : std::uint8_t { fail, hold };

inline Expectation read_value(std::string_view text, OnBadFile& field) {
  return read_choice(text, std::array<std::string_view, 2>{"fail", "hold"}, field);
}

/// Keeps the text of an option if it reads as a T.
template <class T, const char* const& Name>
Expectation set_extra(Options& options, std::string_view text) {
  T value{};
  Expectation expected = read_value(text, value);
  if (expected.empty()) options.extra[Name] = text;
  return expected;
}

template <class T>
T extra_or(const Options& options, const char* name, T value) {
  if (const auto found = options.extra.find(name); found != options.extra.end())
    static_cast<void>(read_value(found->second, value));
  return value;
}

inline constexpr std::array adapter_options{
    OptionInfo{"Input", compression_option, "", "by extension",
               "none, gzip, zstd, bzip2, xz or zip, for files whose names do not tell it.",
               set_extra<Compression, compression_option>},
    OptionInfo{"Loader", bad_file_option, "", "fail; hold under sniff",
               "hold marks a file that cannot be loaded as FAILED and goes on, until it or the options change.",
               set_extra<OnBadFile, bad_file_option>},
    OptionInfo{"SQL", retention_check_option, "", "true", "Refuses a VACUUM that retains less than the table does.",
               set_extra<bool, retention_check_option>},
};

}  // namespace detail

/// Those of the core and of the adapters, with each group together.
inline std::vector<OptionInfo> all_options() {
  std::vector<OptionInfo> rows(core_options().begin(), core_options().end());
  for (const OptionInfo& added : detail::adapter_options) {
    const auto last =
        std::find_if(rows.rbegin(), rows.rend(), [&](const OptionInfo& row) { return row.group == added.group; });
    rows.insert(last == rows.rend() ? rows.end() : last.base(), added);
  }
  return rows;
}

/// For `set_option`: the options with one of these names, or in one of these groups. "Reading" stands for every group
/// that tells how a file's bytes become rows, which are all but Files, Loader, Table, SQL and S3.
inline std::vector<OptionInfo> options_in(std::initializer_list<std::string_view> names,
                                          std::initializer_list<std::string_view> except = {}) {
  const auto has = [](std::initializer_list<std::string_view> list, std::string_view name) {
    return std::find(list.begin(), list.end(), name) != list.end();
  };
  std::vector<OptionInfo> rows = all_options();
  std::erase_if(rows, [&](const OptionInfo& row) {
    const bool is_of_reading = !has({"Files", "Loader", "Table", "SQL", "S3"}, row.group);
    return has(except, row.name) ||
           !(has(names, row.name) || has(names, row.group) || (is_of_reading && has(names, "Reading")));
  });
  return rows;
}

}}  // namespace widen
