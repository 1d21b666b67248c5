// The options of files, of the loader, of tables and of object stores.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/text_origin.hpp"
#include "widen/options.hpp"
#include "widen/rows.hpp"

#ifndef WIDEN_WITH_ADAPTERS
#error "The adapters are compiled libraries. Link their targets, such as widen::files, as docs/library.md lists them."
#endif

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Holds the options that are not the core's, by the layer that takes them. docs/options.md explains each.
struct AdapterOptions {
  /// Tells what becomes of a file once it is loaded. Checkpoints store these numbers.
  enum class CleanSource : std::uint8_t { off, move, remove };

  enum class Compression : std::uint8_t { none, gzip, zstd, bzip2, xz, zip };
  enum class OnBadFile : std::uint8_t { fail, hold };
  enum class WidenBy : std::uint8_t { metadata, rewrite };

  /// These tell which files are read, how they are packed, and where their schema is kept.
  struct Files {
    detail::Option<std::optional<Compression>> compression;
    detail::Option<std::string> schema_location;
    detail::Option<std::uint64_t> sample_files{1000};
    detail::Option<std::uint64_t> sample_bytes{std::uint64_t{50} << 30U};
    detail::Option<bool> whole_text;
    detail::Option<std::string> path_glob_filter;
    detail::Option<std::string> modified_after;
    detail::Option<std::string> modified_before;
    detail::Option<bool> recursive_file_lookup;
    detail::Option<bool> ignore_corrupt_files;
    detail::Option<bool> ignore_missing_files;
    detail::Option<std::uint64_t> max_buffered_bytes{std::uint64_t{64} << 20U};
    detail::Option<std::string> sheet;
    detail::Option<std::uint64_t> max_unpack_ratio{200};
    detail::Option<Formulas> formulas{Formulas::stop};
  } files;

  /// These tell how a loader finds, batches and cleans its files.
  struct Loader {
    detail::Option<std::string> checkpoint_location;
    detail::Option<std::chrono::milliseconds> checkpoint_lease{std::chrono::seconds(15)};
    detail::Option<bool> include_existing_files{true};
    detail::Option<bool> allow_overwrites;
    detail::Option<std::optional<OnBadFile>> on_bad_file;
    detail::Option<std::uint64_t> max_files_per_trigger{1000};
    detail::Option<std::optional<std::uint64_t>> max_bytes_per_trigger;
    detail::Option<bool> use_notifications{true};
    detail::Option<std::string> queue_url;
    detail::Option<std::string> queue_name;
    detail::Option<std::chrono::milliseconds> backfill_interval{std::chrono::minutes(1)};
    detail::Option<CleanSource> clean_source{CleanSource::off};
    detail::Option<std::chrono::milliseconds> clean_source_retention{std::chrono::days(30)};
    detail::Option<std::string> move_destination;
    // Programs for Auto Loader give these three, and none can change what is loaded.
    detail::Option<std::optional<std::chrono::milliseconds>> max_file_age;
    detail::Option<std::string> use_incremental_listing;
    detail::Option<std::optional<bool>> validate_options;
  } loader;

  /// These tell what a write may do to a Delta table.
  struct Table {
    detail::Option<std::optional<bool>> merge_schema;
    detail::Option<std::optional<bool>> enable_type_widening;
    detail::Option<WidenBy> widen_by{WidenBy::metadata};
    detail::Option<std::optional<std::vector<std::string>>> partition_by;
    detail::Option<std::optional<std::vector<std::string>>> key;
    detail::Option<std::string> order_by;
    detail::Option<bool> allow_most_rescued;
    detail::Option<std::optional<detail::TextOrigin>> unknown_texts;
    detail::Option<bool> overwrite_schema;
    detail::Option<bool> checks_retention{true};
  } table;

  /// These lead to an object store, and hold its keys. No key is ever shown or stored.
  struct Store {
    detail::Option<std::string> s3_endpoint;
    detail::Option<std::string> s3_region;
    detail::Option<std::string> s3_access_key;
    detail::Option<std::string> s3_secret_key;
    detail::Option<std::string> s3_session_token;
    detail::Option<bool> s3_single_writer;
    std::string
        s3_customer_key;  ///< It is in base64. Only the ENCRYPTION of COPY INTO sets it, and only for the source.
    detail::Option<std::string> azure_account;
    detail::Option<std::string> azure_account_key;
    detail::Option<std::string> azure_sas_token;
    detail::Option<std::string> azure_connection_string;
    detail::Option<std::string> azure_endpoint;
    detail::Option<std::string> azure_queue_endpoint;
    detail::Option<std::chrono::milliseconds> azure_settle_time{std::chrono::seconds(3)};
    detail::Option<std::string> gcs_key_file;
    detail::Option<std::string> gcs_access_token;
    detail::Option<std::string> gcs_endpoint;
  } store;
};

/// Gives the adapters' options that travel with these, as in `adapter_options(options).loader.allow_overwrites = true`.
AdapterOptions& adapter_options(Options& options);

/// Gives the same for reading only. It changes nothing, so threads may share the options.
const AdapterOptions& adapter_options(const Options& options);

/// Reads what `to_json` makes of a recipe, and a file for `--config`, which is an object of options. A value is a
/// string, a whole number, a boolean or an array of those. `formatVersion` may be left out. `credentials` is an object
/// with an object of options for each name, and only `SqlSession::set` takes the settings that it gives.
Result<Recipe> parse_recipe(std::string_view json);

namespace detail {

using CleanSource = AdapterOptions::CleanSource;

}  // namespace detail

}}  // namespace widen
