#include "io/option_rows.hpp"

#include <array>
#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

#include "io/compression.hpp"
#include "io/durations.hpp"
#include "io/option_layers.hpp"
#include "widen/detail/base/option_fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

using Duration = std::chrono::milliseconds;

inline constexpr std::array<std::string_view, 3> clean_source_names{"OFF", "MOVE", "DELETE"};
inline constexpr std::array<std::string_view, 3> formula_names{"stop", "guard", "keep"};
inline constexpr std::array<std::string_view, 2> on_bad_file_names{"fail", "hold"};
inline constexpr std::array<std::string_view, 2> widen_by_names{"metadata", "rewrite"};
inline constexpr std::array<std::string_view, 2> text_origin_names{"printed", "input"};

template <class Choice, const auto& Names>
struct ChoiceText {
  static Expectation read(std::string_view text, Choice& value) { return read_choice(text, Names, value); }
  static std::string print(Choice value) { return std::string(Names.at(static_cast<std::size_t>(value))); }
};

template <>
struct OptionText<Compression> : ChoiceText<Compression, compression_names> {};
template <>
struct OptionText<CleanSource> : ChoiceText<CleanSource, clean_source_names> {};
template <>
struct OptionText<Formulas> : ChoiceText<Formulas, formula_names> {};
template <>
struct OptionText<OnBadFile> : ChoiceText<OnBadFile, on_bad_file_names> {};
template <>
struct OptionText<WidenBy> : ChoiceText<WidenBy, widen_by_names> {};
template <>
struct OptionText<TextOrigin> : ChoiceText<TextOrigin, text_origin_names> {};

template <>
struct OptionText<Duration> {
  static Expectation read(std::string_view text, std::chrono::milliseconds& value) {
    return read_duration(text, value);
  }
  static std::string print(std::chrono::milliseconds value) { return std::to_string(value.count()) + "ms"; }
};

namespace {

/// Gives the member of whichever layer has it. `all` may be const or not.
template <class All, class T, class Layer>
auto& member_of_layer(All& all, T Layer::*member) {
  if constexpr (std::is_same_v<Layer, FileOptions>) return all.files.*member;
  if constexpr (std::is_same_v<Layer, LoaderOptions>) return all.loader.*member;
  if constexpr (std::is_same_v<Layer, TableOptions>) return all.table.*member;
  if constexpr (std::is_same_v<Layer, StoreOptions>) return all.store.*member;
}

template <auto Member>
constexpr OptionField in_layer(unsigned traits = 0) {
  return {[](Options& options, std::string_view text, Origin origin) {
            return set_from_text(member_of_layer(adapter_options(options), Member), text, origin);
          },
          [](const Options& options) { return state_of(member_of_layer(adapter_options(options), Member)); }, traits};
}

// clang-format off
constexpr OptionInfo adapter_rows[] = {
    {"Input", "compression", "", "by extension",
     "none, gzip, zstd, bzip2, xz or zip, for files whose names do not tell it. A workbook is a zip.",
     in_layer<&FileOptions::compression>()},
    {"Input", "sheet", "", "the only one with cells",
     "The sheet of a workbook, by its name or by its number from 1.",
     in_layer<&FileOptions::sheet>(shapes_table)},
    {"Limits", "maxUnpackRatio", "", "200",
     "A workbook, or an archive of several files, may unpack to this many times its size, and always to 64 MiB.",
     in_layer<&FileOptions::max_unpack_ratio>()},
    {"Schema", "schemaLocation", "", "",
     "The folder in which the schema is kept and evolves from call to call.",
     in_layer<&FileOptions::schema_location>(not_in_digest)},
    {"Schema", "schemaInference.sampleSize.numFiles", "sampleSize.numFiles", "1000",
     "The first schema comes from at most this many files, the newest.",
     in_layer<&FileOptions::sample_files>()},
    {"Schema", "schemaInference.sampleSize.numBytes", "sampleSize.numBytes", "50g",
     "No further file joins that sample once it has this size.",
     in_layer<&FileOptions::sample_bytes>()},
    {"Text", "wholeText", "", "false",
     "A row for each file, instead of each line.",
     in_layer<&FileOptions::whole_text>()},
    {"Files", "maxBufferedBytes", "", "64m; 1g in Python",
     "The memory for rows that are converted before their schema is proved. With 0, text is read twice.",
     in_layer<&FileOptions::max_buffered_bytes>(not_in_digest)},
    {"Files", "pathGlobFilter", "fileNamePattern", "",
     "Takes only files whose name matches, such as *.{csv,tsv}.",
     in_layer<&FileOptions::path_glob_filter>()},
    {"Files", "modifiedAfter", "", "",
     "Takes only files changed after this ISO 8601 time; without a zone it is in timeZone, or UTC.",
     in_layer<&FileOptions::modified_after>()},
    {"Files", "modifiedBefore", "", "",
     "Takes only files changed before this time.",
     in_layer<&FileOptions::modified_before>()},
    {"Files", "recursiveFileLookup", "", "false",
     "With true, key=value folders give no columns. Folders are searched to any depth either way.",
     in_layer<&FileOptions::recursive_file_lookup>()},
    {"Loader", "ignoreCorruptFiles", "", "false",
     "Skips and reports a file that cannot be read. None of its rows is loaded.",
     in_layer<&FileOptions::ignore_corrupt_files>()},
    {"Loader", "ignoreMissingFiles", "", "false",
     "Skips and reports a file that is gone when its turn comes.",
     in_layer<&FileOptions::ignore_missing_files>()},
    {"Loader", "checkpointLocation", "", "_widen/checkpoint in the table",
     "The folder that remembers which files were loaded, local or in an object store.",
     in_layer<&LoaderOptions::checkpoint_location>(not_in_digest)},
    {"Loader", "checkpointLease", "", "15 seconds",
     "How long a checkpoint in an object store stays locked after its loader was killed; at least a second.",
     in_layer<&LoaderOptions::checkpoint_lease>()},
    {"Loader", "includeExistingFiles", "", "true",
     "Whether the files that a new checkpoint finds at its first start are loaded.",
     in_layer<&LoaderOptions::include_existing_files>()},
    {"Loader", "allowOverwrites", "", "false",
     "Loads a file again, whole, when its size or time has changed.",
     in_layer<&LoaderOptions::allow_overwrites>()},
    {"Loader", "onBadFile", "", "fail; hold under sniff",
     "hold marks a file that cannot be loaded as FAILED and goes on, until it or the options change.",
     in_layer<&LoaderOptions::on_bad_file>()},
    {"Loader", "maxFilesPerTrigger", "", "1000",
     "The most files in one micro-batch.",
     in_layer<&LoaderOptions::max_files_per_trigger>()},
    {"Loader", "maxBytesPerTrigger", "", "",
     "No further file joins a micro-batch once it has this size.",
     in_layer<&LoaderOptions::max_bytes_per_trigger>()},
    {"Loader", "useNotifications", "", "true",
     "Whether a queue is read, and --watch uses inotify on a local folder. Otherwise the source is listed.",
     in_layer<&LoaderOptions::use_notifications>()},
    {"Loader", "queueUrl", "", "",
     "An SQS queue that gets the events of a source in S3.",
     in_layer<&LoaderOptions::queue_url>(not_in_digest)},
    {"Loader", "queueName", "", "",
     "A queue in the source's Azure account that gets its events from Event Grid.",
     in_layer<&LoaderOptions::queue_name>(not_in_digest)},
    {"Loader", "backfillInterval", "", "1 minute; 1 day with a queue",
     "How often a source with notifications is listed all the same.",
     in_layer<&LoaderOptions::backfill_interval>()},
    {"Loader", "maxFileAge", "", "",
     "Has no effect: a file is remembered for good, and loaded however old it is.",
     in_layer<&LoaderOptions::max_file_age>(not_in_digest)},
    {"Loader", "useIncrementalListing", "", "",
     "Has no effect: each listing is whole.",
     in_layer<&LoaderOptions::use_incremental_listing>(not_in_digest)},
    {"Loader", "validateOptions", "", "",
     "Has no effect: an unknown option is always an error.",
     in_layer<&LoaderOptions::validate_options>(not_in_digest)},
    {"Loader", "cleanSource", "", "OFF",
     "MOVE or DELETE takes loaded files out of the source.",
     in_layer<&LoaderOptions::clean_source>()},
    {"Loader", "cleanSource.retentionDuration", "", "30 days",
     "How long after its commit a file stays. DELETE needs over 7 days.",
     in_layer<&LoaderOptions::clean_source_retention>()},
    {"Loader", "cleanSource.moveDestination", "", "",
     "A folder outside the source, on the same file system or in the same bucket.",
     in_layer<&LoaderOptions::move_destination>()},
    {"Table", "mergeSchema", "", "false; true under a preset",
     "Lets a write change the table's schema.",
     in_layer<&TableOptions::merge_schema>()},
    {"Table", "delta.enableTypeWidening", "", "as the table has it; true if --auto makes it",
     "Lets such a write widen types too. The table keeps the setting.",
     in_layer<&TableOptions::enable_type_widening>()},
    {"Table", "widenBy", "", "metadata; under sniff rewrite, unless the table allows widening",
     "metadata widens with the typeWidening feature, and rewrite by writing the old files again.",
     in_layer<&TableOptions::widen_by>(shapes_table)},
    {"Table", "partitionBy", "", "",
     "The columns that a new table is partitioned by, separated by commas.",
     in_layer<&TableOptions::partition_by>()},
    {"Table", "key", "", "as the table has it",
     "The columns, separated by commas, for whose values a load keeps one row. The table remembers them, and the "
     "empty text ends that.",
     in_layer<&TableOptions::key>()},
    {"Table", "orderBy", "", "the order of files and rows",
     "The column whose greatest value marks the row to keep for a key. It is remembered with the key.",
     in_layer<&TableOptions::order_by>()},
    {"Output", "formulas", "", "stop",
     "What --to csv does at a text that a spreadsheet would run: stop, guard it with an apostrophe, or keep it.",
     in_layer<&FileOptions::formulas>(not_in_digest)},
    {"Retype", "allowMostRescued", "", "false",
     "Goes on although most of a column's values would be rescued.",
     in_layer<&TableOptions::allow_most_rescued>()},
    {"Retype", "unknownTexts", "", "",
     "printed or input: whose spelling a text has that an earlier retype may have printed, where that is not "
     "recorded.",
     in_layer<&TableOptions::unknown_texts>()},
    {"SQL", "overwriteSchema", "", "false",
     "Lets an overwrite replace the table's columns and partitioning.",
     in_layer<&TableOptions::overwrite_schema>()},
    {"SQL", "delta.retentionDurationCheck.enabled", "", "true",
     "Refuses a VACUUM that retains less than the table does.",
     in_layer<&TableOptions::checks_retention>()},
    {"S3", "s3.endpoint", "", "AWS_ENDPOINT_URL, or Amazon's",
     "The URL of another S3 service.",
     in_layer<&StoreOptions::s3_endpoint>(not_in_digest)},
    {"S3", "s3.region", "region", "AWS_REGION, or us-east-1",
     "Where the bucket is looked for first. If it is in another, widen follows.",
     in_layer<&StoreOptions::s3_region>(not_in_digest)},
    {"S3", "s3.accessKey", "", "AWS's own variables and files",
     "With s3.secretKey. Neither is ever shown or stored.",
     in_layer<&StoreOptions::s3_access_key>(not_in_digest)},
    {"S3", "s3.secretKey", "", "",
     "Other users of the machine can see a command line; AWS_SECRET_ACCESS_KEY avoids that.",
     in_layer<&StoreOptions::s3_secret_key>(not_in_digest)},
    {"S3", "s3.sessionToken", "", "",
     "For temporary keys.",
     in_layer<&StoreOptions::s3_session_token>(not_in_digest)},
    {"S3", "s3.singleWriter", "", "false",
     "Your word that nothing else writes to the table, for a store without conditional writes.",
     in_layer<&StoreOptions::s3_single_writer>(not_in_digest)},
    {"Azure", "azure.account", "", "AZURE_STORAGE_ACCOUNT",
     "For a URL that names none, as az:// does.",
     in_layer<&StoreOptions::azure_account>(not_in_digest)},
    {"Azure", "azure.accountKey", "", "AZURE_STORAGE_KEY",
     "A key of the account.",
     in_layer<&StoreOptions::azure_account_key>(not_in_digest)},
    {"Azure", "azure.sasToken", "", "AZURE_STORAGE_SAS_TOKEN",
     "A shared access signature.",
     in_layer<&StoreOptions::azure_sas_token>(not_in_digest)},
    {"Azure", "azure.connectionString", "connectionString", "AZURE_STORAGE_CONNECTION_STRING",
     "Account, key or token, and endpoints in one. The other options win over its parts.",
     in_layer<&StoreOptions::azure_connection_string>(not_in_digest)},
    {"Azure", "azure.endpoint", "", "the account's",
     "The URL of its blobs, such as http://127.0.0.1:10000/devstoreaccount1.",
     in_layer<&StoreOptions::azure_endpoint>(not_in_digest)},
    {"Azure", "azure.queueEndpoint", "", "the account's",
     "The URL of its queues.",
     in_layer<&StoreOptions::azure_queue_endpoint>(not_in_digest)},
    {"Azure", "azure.settleTime", "", "3 seconds",
     "How long a blob must stay as it is before it is loaded, since Azure can show one that is being written.",
     in_layer<&StoreOptions::azure_settle_time>(not_in_digest)},
    {"GCS", "gcs.keyFile", "", "Google's default credentials",
     "The JSON key of a service account.",
     in_layer<&StoreOptions::gcs_key_file>(not_in_digest)},
    {"GCS", "gcs.accessToken", "", "",
     "An OAuth token, which is not renewed.",
     in_layer<&StoreOptions::gcs_access_token>(not_in_digest)},
    {"GCS", "gcs.endpoint", "", "Google's",
     "The URL of another GCS service. One in http:// gets no default credentials.",
     in_layer<&StoreOptions::gcs_endpoint>(not_in_digest)},
};

}  // namespace

std::span<const OptionInfo> rows_of_adapters() { return adapter_rows; }

}}}  // namespace widen
