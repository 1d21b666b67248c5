// The one table of options. It drives parsing, the command's help and docs/options.md.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "widen/base/escape.hpp"
#include "widen/base/option_values.hpp"
#include "widen/base/options.hpp"
#include "widen/base/result.hpp"
#include "widen/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {
namespace detail {

struct OptionRow {
  std::string_view group;
  std::string_view name;
  std::string_view alias;
  std::string_view default_text;
  std::string_view help;
  Expectation (*set)(Options&, std::string_view);
};

// clang-format off
inline constexpr std::array option_table{
  OptionRow{"Input", "format", "", "by extension", "csv, json, xml, parquet, avro, orc, text or binaryFile.", set_field<&Options::format>},
  OptionRow{"Input", "encoding", "charset", "UTF-8", "Any name that iconv knows. Unset, XML follows its declaration. Never guessed.", set_field<&Options::encoding>},
  OptionRow{"Input", "mode", "", "PERMISSIVE", "For a malformed record: PERMISSIVE keeps its text, DROPMALFORMED counts and drops it, FAILFAST stops.", set_field<&Options::mode>},
  OptionRow{"Input", "multiLine", "", "CSV true, JSON false", "Whether a record may span lines. Unset, --auto and infer take either layout of JSON.", set_field<&Options::multi_line>},
  OptionRow{"Input", "partitionColumns", "", "found", "The key=value folders to read as columns, separated by commas. Empty reads none.", set_field<&Options::partition_columns>},
  OptionRow{"Input", "includeMetadata", "", "false", "Adds the _metadata column: each row's file path, name, size and modification time.", set_field<&Options::include_metadata>},

  OptionRow{"Schema", "schemaLocation", "", "", "The folder in which the schema is kept and evolves from call to call.", set_field<&Options::schema_location>},
  OptionRow{"Schema", "inferColumnTypes", "inferSchema", "false", "Infers types. Otherwise every top-level column is STRING.", set_field<&Options::infer_column_types>},
  OptionRow{"Schema", "schemaHints", "", "", "Declares types, as DDL with paths: id BIGINT, user.born DATE, tags.element STRING.", set_field<&Options::schema_hints>},
  OptionRow{"Schema", "schemaEvolutionMode", "", "addNewColumns; none with a given schema", "addNewColumns, addNewColumnsWithTypeWidening, rescue, failOnNewColumns or none.", set_field<&Options::schema_evolution_mode>},
  OptionRow{"Schema", "restartOnEvolve", "", "false", "Saves an evolved schema and goes on, instead of stopping.", set_field<&Options::restart_on_evolve>},
  OptionRow{"Schema", "prefersDecimal", "", "false; true when widening", "Infers DECIMAL rather than DOUBLE, unless a value has an exponent.", set_field<&Options::prefers_decimal>},
  OptionRow{"Schema", "widenDates", "", "false", "Lets DATE widen to TIMESTAMP_NTZ, as it always may in Parquet.", set_field<&Options::widen_dates>},
  OptionRow{"Schema", "rescuedDataColumn", "", "_rescued_data; none under none", "The column for values that fit no other.", set_field<&Options::rescued_data_column>},
  OptionRow{"Schema", "columnNameOfCorruptRecord", "", "_corrupt_record", "The column for the text of malformed records.", set_field<&Options::corrupt_record_column>},
  OptionRow{"Schema", "readerCaseSensitive", "", "true", "Rescues a name that is spelled in another letter case than its column.", set_field<&Options::reader_case_sensitive>},
  OptionRow{"Schema", "schemaInference.sampleSize.numFiles", "sampleSize.numFiles", "1000", "The first schema comes from at most this many files, the newest.", set_field<&Options::sample_files>},
  OptionRow{"Schema", "schemaInference.sampleSize.numBytes", "sampleSize.numBytes", "50g", "No further file joins that sample once it has this size.", set_field<&Options::sample_bytes>},

  OptionRow{"Values", "nullValue", "", "", "CSV and XML text that means null, beside the empty text.", set_field<&Options::null_value>},
  OptionRow{"Values", "dateFormat", "", "yyyy-MM-dd", "A further spelling of dates, such as dd.MM.yyyy.", set_field<&Options::date_format>},
  OptionRow{"Values", "timestampFormat", "timestampNTZFormat", "ISO 8601", "A further spelling of timestamps, such as M/d/yy H:mm.", set_field<&Options::timestamp_format>},
  OptionRow{"Values", "timeZone", "", "", "The zone of times that name none, which then are TIMESTAMP: UTC, +02:00, Europe/Oslo.", set_field<&Options::time_zone>},
  OptionRow{"Values", "decimalSeparator", "", ".", "A point or a comma, in CSV and XML.", set_field<&Options::decimal_separator>},
  OptionRow{"Values", "thousandsSeparator", "", "", "What may stand between groups of three digits, in CSV and XML.", set_field<&Options::thousands_separator>},

  OptionRow{"CSV", "sep", "delimiter", "found", "One or more characters. Unset, it is found among comma, semicolon, tab and bar, and title lines are skipped.", set_delimiter<&Options::separator>},
  OptionRow{"CSV", "quote", "", "\"", "The quote character. Empty turns quoting off.", set_field<&Options::quote>},
  OptionRow{"CSV", "escape", "", "the quote", "What stands before a quote inside quotes. A doubled quote is always read.", set_field<&Options::escape>},
  OptionRow{"CSV", "comment", "", "", "Lines that begin with this character are skipped.", set_field<&Options::comment>},
  OptionRow{"CSV", "header", "", "true; false with a given schema", "Whether the first row holds the names.", set_field<&Options::header>},
  OptionRow{"CSV", "skipRows", "", "0", "Lines to skip at the top of each file, blank ones included.", set_field<&Options::skip_rows>},
  OptionRow{"CSV", "lineSep", "", "LF, CRLF or CR", "What ends a row, in the text format too.", set_delimiter<&Options::line_separator>},
  OptionRow{"CSV", "ignoreLeadingWhiteSpace", "", "false", "Drops the spaces before a cell.", set_field<&Options::ignore_leading_white_space>},
  OptionRow{"CSV", "ignoreTrailingWhiteSpace", "", "false", "Drops the spaces after a cell.", set_field<&Options::ignore_trailing_white_space>},

  OptionRow{"JSON", "inferTimestamp", "", "false", "Infers dates and timestamps from strings.", set_field<&Options::infer_timestamp>},
  OptionRow{"JSON", "primitivesAsString", "", "false", "Infers STRING for every scalar, and keeps the nesting.", set_field<&Options::primitives_as_string>},
  OptionRow{"JSON", "dropFieldIfAllNull", "", "false", "Leaves out fields that hold only null, [] or {}, until they have a value.", set_field<&Options::drop_field_if_all_null>},

  OptionRow{"XML", "rowTag", "", "required", "The element that is a row.", set_field<&Options::row_tag>},
  OptionRow{"XML", "attributePrefix", "", "_", "What stands before an attribute's name.", set_field<&Options::attribute_prefix>},
  OptionRow{"XML", "valueTag", "", "_VALUE", "The field for text beside attributes or children.", set_field<&Options::value_tag>},
  OptionRow{"XML", "excludeAttribute", "", "false", "Leaves attributes out, and counts them as dropped.", set_field<&Options::exclude_attribute>},
  OptionRow{"XML", "ignoreNamespace", "", "false", "Takes the prefixes off names.", set_field<&Options::ignore_namespace>},
  OptionRow{"XML", "ignoreSurroundingSpaces", "", "true", "Drops the spaces around text.", set_field<&Options::ignore_surrounding_spaces>},

  OptionRow{"Text", "wholeText", "", "false", "A row for each file, instead of each line.", set_field<&Options::whole_text>},

  OptionRow{"Loader", "checkpointLocation", "", "_widen/checkpoint in the table", "The local folder that remembers which files were loaded.", set_field<&Options::checkpoint_location>},
  OptionRow{"Loader", "includeExistingFiles", "", "true", "Whether the files that a new checkpoint finds at its first start are loaded.", set_field<&Options::include_existing_files>},
  OptionRow{"Loader", "allowOverwrites", "", "false", "Loads a file again, whole, when its size or time has changed.", set_field<&Options::allow_overwrites>},
  OptionRow{"Loader", "maxFilesPerTrigger", "", "1000", "The most files in one micro-batch.", set_field<&Options::max_files_per_trigger>},
  OptionRow{"Loader", "maxBytesPerTrigger", "", "", "No further file joins a micro-batch once it has this size.", set_field<&Options::max_bytes_per_trigger>},
  OptionRow{"Loader", "pathGlobFilter", "fileNamePattern", "", "Takes only files whose name matches, such as *.{csv,tsv}.", set_field<&Options::path_glob_filter>},
  OptionRow{"Loader", "modifiedAfter", "", "", "Takes only files changed after this ISO 8601 time; without a zone it is in timeZone, or UTC.", set_field<&Options::modified_after>},
  OptionRow{"Loader", "modifiedBefore", "", "", "Takes only files changed before this time.", set_field<&Options::modified_before>},
  OptionRow{"Loader", "ignoreCorruptFiles", "", "false", "Skips and reports a file that cannot be read. None of its rows is loaded.", set_field<&Options::ignore_corrupt_files>},
  OptionRow{"Loader", "ignoreMissingFiles", "", "false", "Skips and reports a file that is gone when its turn comes.", set_field<&Options::ignore_missing_files>},
  OptionRow{"Loader", "useNotifications", "", "true", "Whether --watch uses inotify on a local folder. Otherwise it lists the source.", set_field<&Options::use_notifications>},
  OptionRow{"Loader", "backfillInterval", "", "1 minute", "How often a watched folder is listed all the same.", set_field<&Options::backfill_interval>},
  OptionRow{"Loader", "cleanSource", "", "OFF", "MOVE or DELETE takes loaded files out of the source.", set_field<&Options::clean_source>},
  OptionRow{"Loader", "cleanSource.retentionDuration", "", "30 days", "How long after its commit a file stays. DELETE needs over 7 days.", set_field<&Options::clean_source_retention>},
  OptionRow{"Loader", "cleanSource.moveDestination", "", "", "A folder outside the source, on the same file system or in the same bucket.", set_field<&Options::move_destination>},

  OptionRow{"Table", "mergeSchema", "", "false", "Lets a write change the table's schema.", set_field<&Options::merge_schema>},
  OptionRow{"Table", "delta.enableTypeWidening", "", "as the table has it; true if --auto makes it", "Lets such a write widen types too. The table keeps the setting.", set_field<&Options::enable_type_widening>},
  OptionRow{"Table", "widenBy", "", "metadata", "metadata widens with the typeWidening feature, and rewrite by writing the old files again.", set_field<&Options::widen_by>},
  OptionRow{"Table", "partitionBy", "", "", "The columns that a new table is partitioned by, separated by commas.", set_field<&Options::partition_by>},

  OptionRow{"SQL", "overwriteSchema", "", "false", "Lets an overwrite replace the table's columns and partitioning.", set_field<&Options::overwrite_schema>},

  OptionRow{"S3", "s3.endpoint", "", "Amazon's", "The URL of another S3 service.", set_field<&Options::s3_endpoint>},
  OptionRow{"S3", "s3.region", "", "us-east-1", "The bucket's region.", set_field<&Options::s3_region>},
  OptionRow{"S3", "s3.accessKey", "", "AWS's own variables and files", "With s3.secretKey. Neither is ever shown or stored.", set_field<&Options::s3_access_key>},
  OptionRow{"S3", "s3.secretKey", "", "", "Other users of the machine can see a command line; AWS_SECRET_ACCESS_KEY avoids that.", set_field<&Options::s3_secret_key>},
  OptionRow{"S3", "s3.sessionToken", "", "", "For temporary keys.", set_field<&Options::s3_session_token>},
  OptionRow{"S3", "s3.singleWriter", "", "false", "Your word that nothing else writes to the table, without which none in S3 is written.", set_field<&Options::s3_single_writer>},

  OptionRow{"Limits", "maxNestingDepth", "", "500", "Levels of nesting; at most 1000.", set_field<&Options::max_nesting_depth>},
  OptionRow{"Limits", "maxColumns", "", "20480", "Fields in a schema, at all levels together.", set_field<&Options::max_columns>},
  OptionRow{"Limits", "maxRecordSize", "", "256m", "Bytes in one record; at most 1g.", set_field<&Options::max_record_size>},
};
// clang-format on

/// Options of Databricks that widen lacks. They get their own message, since a suggestion would mislead.
inline constexpr std::string_view unsupported_options =
    "allowBackslashEscapingAnyCharacter,allowComments,allowNonNumericNumbers,allowNumericLeadingZeros,"
    "allowSingleQuotes,allowUnquotedControlChars,allowUnquotedFieldNames,avroSchema,badRecordsPath,"
    "charToEscapeQuoteEscaping,datetimeRebaseMode,emptyValue,enforceSchema,failOnUnknownFields,failOnWidenedFields,"
    "ignoredPathSegmentRegex,int96RebaseMode,locale,maxCharsPerColumn,maxFileAge,maxNumLen,nanValue,negativeInf,"
    "positiveInf,preferDate,recursiveFileLookup,rowValidationXSDPath,samplingRatio,singleVariantColumn,"
    "unescapedQuoteHandling,useStrictGlobber,validateOptions";

inline Error unknown_option(std::string_view name) {
  for (const std::string& known : split_text(unsupported_options, ',')) {
    if (equal_ignoring_case(name, known)) {
      return usage_error(errors::unsupported_option, "widen does not support the option " + known, "Leave it out");
    }
  }
  std::vector<std::string> names;
  names.reserve(option_table.size());
  for (const OptionRow& row : option_table) names.emplace_back(row.name);
  return usage_error(errors::cf_unknown_option_keys_error, "There is no option " + cited(name),
                     "The nearest is " + nearest(name, names));
}

inline Result<const OptionRow*> find_option(std::string_view name) {
  for (const std::string_view prefix : {"spark.databricks.", "cloudFiles."}) {
    if (equal_ignoring_case(name.substr(0, prefix.size()), prefix)) name.remove_prefix(prefix.size());
  }
  for (const OptionRow& row : option_table) {
    if (equal_ignoring_case(name, row.name) || (!name.empty() && equal_ignoring_case(name, row.alias))) return &row;
  }
  return unknown_option(name);
}

}  // namespace detail

/// Sets an option by its Databricks name, in any letter case, with or without `cloudFiles.`.
inline Status set_option(Options& options, std::string_view name, std::string_view value) {
  const Result<const detail::OptionRow*> found = detail::find_option(name);
  WIDEN_TRY(found);
  const detail::OptionRow& row = **found;
  const detail::Expectation expected =
      detail::valid_utf8_prefix(value) == value.size() ? row.set(options, value) : "UTF-8 text";
  if (expected.empty()) return {};
  return detail::usage_error(errors::invalid_option_value, std::string(row.name) + " cannot be " + detail::cited(value),
                             "Give " + expected);
}

namespace detail {

/// Names of options and of their groups. "Reading" stands for every group that tells how files are read.
using OptionNames = std::initializer_list<std::string_view>;

/// Refuses an option that the caller would ignore.
inline Status set_option_of(Options& options, std::string_view name, std::string_view value, OptionNames taken,
                            OptionNames refused = {}) {
  const Result<const OptionRow*> found = find_option(name);
  WIDEN_TRY(found);
  const OptionRow& row = **found;
  const bool is_of_reading = row.group != "Loader" && row.group != "Table" && row.group != "SQL" && row.group != "S3";
  const auto lists = [&](OptionNames names) {
    return std::any_of(names.begin(), names.end(), [&](std::string_view listed) {
      return listed == row.name || listed == (is_of_reading ? "Reading" : row.group);
    });
  };
  if (lists(taken) && !lists(refused)) return set_option(options, name, value);
  return usage_error(errors::unsupported_option, "There is no use for " + std::string(row.name) + " here",
                     "Leave it out");
}

}  // namespace detail
}}  // namespace widen
