// Which options a task has a use for. A new option of the loader, a table or a cloud is a row of `adapter_options`, and
// its text is in Options::extra: the core does not change for it.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <string_view>
#include <vector>

#include "widen/adapters/io/compression.hpp"
#include "widen/adapters/io/store_options.hpp"
#include "widen/base/option_table.hpp"
#include "widen/base/option_values.hpp"
#include "widen/convert/retype_context.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

inline constexpr const char* retention_check_option = "delta.retentionDurationCheck.enabled";
inline constexpr const char* compression_option = "compression";
inline constexpr const char* bad_file_option = "onBadFile";
inline constexpr const char* lease_option = "checkpointLease";

inline constexpr const char* most_rescued_option = "allowMostRescued";
inline constexpr const char* unknown_texts_option = "unknownTexts";

inline Expectation read_value(std::string_view text, TextOrigin& field) {
  return read_choice(text, std::array<std::string_view, 2>{"printed", "input"}, field);
}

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
    OptionInfo{"Loader", lease_option, "", "15 seconds",
               "How long a checkpoint in an object store stays locked after its loader was killed; at least a second.",
               set_extra<std::chrono::milliseconds, lease_option>},
    OptionInfo{"Loader", queue_url_option, "", "", "An SQS queue that gets the events of a source in S3.", nullptr},
    OptionInfo{"Loader", queue_name_option, "", "",
               "A queue in the source's Azure account that gets its events from Event Grid.", nullptr},
    OptionInfo{"Retype", most_rescued_option, "", "false",
               "Goes on although most of a column's values would be rescued.", set_extra<bool, most_rescued_option>},
    OptionInfo{"Retype", unknown_texts_option, "", "",
               "printed or input: whose spelling a text has that an earlier retype may have printed, where that is not "
               "recorded.",
               set_extra<TextOrigin, unknown_texts_option>},
    OptionInfo{"SQL", retention_check_option, "", "true", "Refuses a VACUUM that retains less than the table does.",
               set_extra<bool, retention_check_option>},
    OptionInfo{"Azure", azure_account_option, "", "AZURE_STORAGE_ACCOUNT", "For a URL that names none, as az:// does.",
               nullptr},
    OptionInfo{"Azure", azure_key_option, "", "AZURE_STORAGE_KEY", "A key of the account.", nullptr},
    OptionInfo{"Azure", azure_token_option, "", "AZURE_STORAGE_SAS_TOKEN", "A shared access signature.", nullptr},
    OptionInfo{"Azure", azure_connection_option, "connectionString", "AZURE_STORAGE_CONNECTION_STRING",
               "Account, key or token, and endpoints in one. The other options win over its parts.", nullptr},
    OptionInfo{"Azure", azure_endpoint_option, "", "the account's",
               "The URL of its blobs, such as http://127.0.0.1:10000/devstoreaccount1.", nullptr},
    OptionInfo{"Azure", azure_queue_endpoint_option, "", "the account's", "The URL of its queues.", nullptr},
    OptionInfo{
        "Azure", azure_settle_option, "", "3 seconds",
        "How long a blob must stay as it is before it is loaded, since Azure can show one that is being written.",
        set_extra<std::chrono::milliseconds, azure_settle_option>},
    OptionInfo{"GCS", gcs_key_file_option, "", "Google's default credentials", "The JSON key of a service account.",
               nullptr},
    OptionInfo{"GCS", gcs_token_option, "", "", "An OAuth token, which is not renewed.", nullptr},
    OptionInfo{"GCS", gcs_endpoint_option, "", "Google's",
               "The URL of another GCS service. One in http:// gets no default credentials.", nullptr},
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
