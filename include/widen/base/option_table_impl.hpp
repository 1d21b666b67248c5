// The table of the core's options. It drives parsing, the command's help and docs/options.md.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/base/escape.hpp"
#include "widen/base/option_table.hpp"
#include "widen/base/option_values.hpp"
#include "widen/base/options.hpp"
#include "widen/base/result.hpp"
#include "widen/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {
namespace detail {

// clang-format off
inline constexpr std::array option_table{
  OptionInfo{"Input", "format", "", "by extension", "csv, json, xml, parquet, avro, orc, text or binaryFile.", set_field<&Options::format>},
  OptionInfo{"Input", "sniff", "", "false; true under --sniff", "Takes each reading that the input proves, and stores it with the schema.", set_field<&Options::sniff>},
  OptionInfo{"Input", "encoding", "charset", "UTF-8", "Any name that iconv knows. Unset, XML follows its declaration. Never guessed.", set_field<&Options::encoding>},
  OptionInfo{"Input", "mode", "", "PERMISSIVE", "For a malformed record: PERMISSIVE keeps its text, DROPMALFORMED counts and drops it, FAILFAST stops.", set_field<&Options::mode>},
  OptionInfo{"Input", "multiLine", "", "CSV true, JSON false", "Whether a record may span lines. Unset, --auto and infer take either layout of JSON.", set_field<&Options::multi_line>},
  OptionInfo{"Input", "partitionColumns", "", "found", "The key=value folders to read as columns, separated by commas. Empty reads none.", set_field<&Options::partition_columns>},
  OptionInfo{"Input", "includeMetadata", "", "false", "Adds the _metadata column: each row's file path, name, size and modification time.", set_field<&Options::include_metadata>},

  OptionInfo{"Schema", "schemaLocation", "", "", "The folder in which the schema is kept and evolves from call to call.", set_field<&Options::schema_location>},
  OptionInfo{"Schema", "inferColumnTypes", "inferSchema", "false", "Infers types. Otherwise every top-level column is STRING.", set_field<&Options::infer_column_types>},
  OptionInfo{"Schema", "schemaHints", "", "", "Declares types, as DDL with paths: id BIGINT, user.born DATE, tags.element STRING.", set_field<&Options::schema_hints>},
  OptionInfo{"Schema", "schemaEvolutionMode", "", "addNewColumns; none with a given schema", "addNewColumns, addNewColumnsWithTypeWidening, rescue, failOnNewColumns or none.", set_field<&Options::schema_evolution_mode>},
  OptionInfo{"Schema", "restartOnEvolve", "", "false", "Saves an evolved schema and goes on, instead of stopping.", set_field<&Options::restart_on_evolve>},
  OptionInfo{"Schema", "prefersDecimal", "", "false; true when widening", "Infers DECIMAL rather than DOUBLE, unless a value has an exponent.", set_field<&Options::prefers_decimal>},
  OptionInfo{"Schema", "widenDates", "", "false", "Lets DATE widen to TIMESTAMP_NTZ, as it always may in Parquet.", set_field<&Options::widen_dates>},
  OptionInfo{"Schema", "headroom", "", "as sniff", "Infers types with room: BIGINT, DECIMAL(18,s) or DOUBLE. A nested field waits for its first value.", set_field<&Options::headroom>},
  OptionInfo{"Schema", "cleanNames", "", "as sniff", "Replaces what Delta refuses in a name, and reads names that differ only in punctuation as one.", set_field<&Options::clean_names>},
  OptionInfo{"Schema", "rename", "", "", "rename[old]=new sends an input name to another column.", needs_a_column},
  OptionInfo{"Schema", "rescuedDataColumn", "", "_rescued_data; none under none", "The column for values that fit no other.", set_field<&Options::rescued_data_column>},
  OptionInfo{"Schema", "columnNameOfCorruptRecord", "", "_corrupt_record", "The column for the text of malformed records.", set_field<&Options::corrupt_record_column>},
  OptionInfo{"Schema", "readerCaseSensitive", "", "true", "Rescues a name that is spelled in another letter case than its column.", set_field<&Options::reader_case_sensitive>},
  OptionInfo{"Schema", "schemaInference.sampleSize.numFiles", "sampleSize.numFiles", "1000", "The first schema comes from at most this many files, the newest.", set_field<&Options::sample_files>},
  OptionInfo{"Schema", "schemaInference.sampleSize.numBytes", "sampleSize.numBytes", "50g", "No further file joins that sample once it has this size.", set_field<&Options::sample_bytes>},

  OptionInfo{"Values", "nullValue", "", "", "CSV and XML text that means null, beside the empty text.", set_field<&Options::null_value>},
  OptionInfo{"Values", "dateFormat", "", "yyyy-MM-dd", "A further spelling of dates, such as dd.MM.yyyy.", set_field<&Options::date_format>},
  OptionInfo{"Values", "timestampFormat", "timestampNTZFormat", "ISO 8601", "A further spelling of timestamps, such as M/d/yy H:mm; or epochSeconds, epochMillis or epochMicros.", set_field<&Options::timestamp_format>},
  OptionInfo{"Values", "timeZone", "", "", "The zone of times that name none, which then are TIMESTAMP: UTC, +02:00, Europe/Oslo.", set_field<&Options::time_zone>},
  OptionInfo{"Values", "decimalSeparator", "", ".", "A point or a comma, in CSV and XML. For one column it may be empty, so that no text is a fraction.", set_field<&Options::decimal_separator>},
  OptionInfo{"Values", "thousandsSeparator", "", "", "What may stand between groups of three digits, in CSV and XML.", set_field<&Options::thousands_separator>},
  OptionInfo{"Values", "accountingNumbers", "", "false", "Reads (18.00), 18.00- and the minus sign U+2212 as negative, and +18.00 as a number.", set_field<&Options::accounting_numbers>},
  OptionInfo{"Values", "currencySymbol", "", "", "What may stand before or after a number. The field keeps it as metadata.", set_field<&Options::currency_symbol>},
  OptionInfo{"Values", "trueValue", "", "", "A further word for true, in any letter case.", set_field<&Options::true_value>},
  OptionInfo{"Values", "falseValue", "", "", "A further word for false.", set_field<&Options::false_value>},
  OptionInfo{"Values", "twoDigitYears", "", "2000-2099", "The years that yy can mean. Any other is no date.", set_field<&Options::two_digit_years>},

  OptionInfo{"CSV", "sep", "delimiter", "found", "One or more characters. Unset, it is found among comma, semicolon, tab and bar, and title lines are skipped.", set_delimiter<&Options::separator>},
  OptionInfo{"CSV", "quote", "", "\"", "The quote character. Empty turns quoting off.", set_field<&Options::quote>},
  OptionInfo{"CSV", "escape", "", "the quote", "What stands before a quote inside quotes. A doubled quote is always read.", set_field<&Options::escape>},
  OptionInfo{"CSV", "comment", "", "", "Lines that begin with this character are skipped.", set_field<&Options::comment>},
  OptionInfo{"CSV", "header", "", "true; false with a given schema", "Whether the first row holds the names.", set_field<&Options::header>},
  OptionInfo{"CSV", "skipRows", "", "0; auto under sniff", "Lines to skip at the top of each file, blank ones included. auto finds the header.", set_line_count<&Options::skip_rows, &Options::finds_lines_above>},
  OptionInfo{"CSV", "skipAfterHeader", "", "0", "Rows to pass over below the header, such as one of units.", set_field<&Options::skip_after_header>},
  OptionInfo{"CSV", "skipFooter", "", "0; auto under sniff", "Rows to pass over at the end of each file. auto takes the lines below the table.", set_line_count<&Options::skip_footer, &Options::finds_lines_below>},
  OptionInfo{"CSV", "skipFillerRows", "", "true under sniff or skipFooter=auto", "Passes over rulers of dashes, the header again, and rows of only empty cells.", set_field<&Options::skip_filler_rows>},
  OptionInfo{"CSV", "trailingSeparator", "", "as sniff", "A separator at the end of the header, or of every row, makes no column.", set_field<&Options::trailing_separator>},
  OptionInfo{"CSV", "lineSep", "", "LF, CRLF or CR", "What ends a row, in the text format too.", set_delimiter<&Options::line_separator>},
  OptionInfo{"CSV", "ignoreLeadingWhiteSpace", "", "false", "Drops the spaces before a cell.", set_field<&Options::ignore_leading_white_space>},
  OptionInfo{"CSV", "ignoreTrailingWhiteSpace", "", "false", "Drops the spaces after a cell.", set_field<&Options::ignore_trailing_white_space>},

  OptionInfo{"JSON", "inferTimestamp", "", "false", "Infers dates and timestamps from strings.", set_field<&Options::infer_timestamp>},
  OptionInfo{"JSON", "primitivesAsString", "", "false", "Infers STRING for every scalar, and keeps the nesting.", set_field<&Options::primitives_as_string>},
  OptionInfo{"JSON", "dropFieldIfAllNull", "", "false", "Leaves out fields that hold only null, [] or {}, until they have a value.", set_field<&Options::drop_field_if_all_null>},
  OptionInfo{"JSON", "rowPath", "", "", "The array whose items are the rows, such as data.items; $ is the whole file. Items that are arrays have a header.", set_field<&Options::row_path>},
  OptionInfo{"JSON", "jsonEngine", "", "lane", "lane reads the records that it can finish, and leaves the others to simdjson's On-Demand API; simdjson reads all. The rows are the same.", set_field<&Options::json_engine>},

  OptionInfo{"XML", "rowTag", "", "required; found under sniff", "The element that is a row.", set_field<&Options::row_tag>},
  OptionInfo{"XML", "includeAncestors", "", "false", "Adds the attributes of the elements around a row, as columns named tag_attribute.", set_field<&Options::include_ancestors>},
  OptionInfo{"XML", "attributePrefix", "", "_", "What stands before an attribute's name.", set_field<&Options::attribute_prefix>},
  OptionInfo{"XML", "valueTag", "", "_VALUE", "The field for text beside attributes or children.", set_field<&Options::value_tag>},
  OptionInfo{"XML", "excludeAttribute", "", "false", "Leaves attributes out, and counts them as dropped.", set_field<&Options::exclude_attribute>},
  OptionInfo{"XML", "ignoreNamespace", "", "false", "Takes the prefixes off names.", set_field<&Options::ignore_namespace>},
  OptionInfo{"XML", "ignoreSurroundingSpaces", "", "true", "Drops the spaces around text.", set_field<&Options::ignore_surrounding_spaces>},

  OptionInfo{"Text", "wholeText", "", "false", "A row for each file, instead of each line.", set_field<&Options::whole_text>},

  OptionInfo{"Files", "pathGlobFilter", "fileNamePattern", "", "Takes only files whose name matches, such as *.{csv,tsv}.", set_field<&Options::path_glob_filter>},
  OptionInfo{"Files", "modifiedAfter", "", "", "Takes only files changed after this ISO 8601 time; without a zone it is in timeZone, or UTC.", set_field<&Options::modified_after>},
  OptionInfo{"Files", "modifiedBefore", "", "", "Takes only files changed before this time.", set_field<&Options::modified_before>},
  OptionInfo{"Loader", "checkpointLocation", "", "_widen/checkpoint in the table", "The folder that remembers which files were loaded, local or in an object store.", set_field<&Options::checkpoint_location>},
  OptionInfo{"Loader", "includeExistingFiles", "", "true", "Whether the files that a new checkpoint finds at its first start are loaded.", set_field<&Options::include_existing_files>},
  OptionInfo{"Loader", "allowOverwrites", "", "false", "Loads a file again, whole, when its size or time has changed.", set_field<&Options::allow_overwrites>},
  OptionInfo{"Loader", "maxFilesPerTrigger", "", "1000", "The most files in one micro-batch.", set_field<&Options::max_files_per_trigger>},
  OptionInfo{"Loader", "maxBytesPerTrigger", "", "", "No further file joins a micro-batch once it has this size.", set_field<&Options::max_bytes_per_trigger>},
  OptionInfo{"Loader", "ignoreCorruptFiles", "", "false", "Skips and reports a file that cannot be read. None of its rows is loaded.", set_field<&Options::ignore_corrupt_files>},
  OptionInfo{"Loader", "ignoreMissingFiles", "", "false", "Skips and reports a file that is gone when its turn comes.", set_field<&Options::ignore_missing_files>},
  OptionInfo{"Loader", "useNotifications", "", "true", "Whether a queue is read, and --watch uses inotify on a local folder. Otherwise the source is listed.", set_field<&Options::use_notifications>},
  OptionInfo{"Loader", "backfillInterval", "", "1 minute; 1 day with a queue", "How often a source with notifications is listed all the same.", set_field<&Options::backfill_interval>},
  OptionInfo{"Loader", "cleanSource", "", "OFF", "MOVE or DELETE takes loaded files out of the source.", set_field<&Options::clean_source>},
  OptionInfo{"Loader", "cleanSource.retentionDuration", "", "30 days", "How long after its commit a file stays. DELETE needs over 7 days.", set_field<&Options::clean_source_retention>},
  OptionInfo{"Loader", "cleanSource.moveDestination", "", "", "A folder outside the source, on the same file system or in the same bucket.", set_field<&Options::move_destination>},

  OptionInfo{"Table", "mergeSchema", "", "false", "Lets a write change the table's schema.", set_field<&Options::merge_schema>},
  OptionInfo{"Table", "delta.enableTypeWidening", "", "as the table has it; true if --auto makes it", "Lets such a write widen types too. The table keeps the setting.", set_field<&Options::enable_type_widening>},
  OptionInfo{"Table", "widenBy", "", "metadata", "metadata widens with the typeWidening feature, and rewrite by writing the old files again.", set_field<&Options::widen_by>},
  OptionInfo{"Table", "partitionBy", "", "", "The columns that a new table is partitioned by, separated by commas.", set_field<&Options::partition_by>},

  OptionInfo{"SQL", "overwriteSchema", "", "false", "Lets an overwrite replace the table's columns and partitioning.", set_field<&Options::overwrite_schema>},

  OptionInfo{"S3", "s3.endpoint", "", "AWS_ENDPOINT_URL, or Amazon's", "The URL of another S3 service.", set_field<&Options::s3_endpoint>},
  OptionInfo{"S3", "s3.region", "", "AWS_REGION, or us-east-1", "Where the bucket is looked for first. If it is in another, widen follows.", set_field<&Options::s3_region>},
  OptionInfo{"S3", "s3.accessKey", "", "AWS's own variables and files", "With s3.secretKey. Neither is ever shown or stored.", set_field<&Options::s3_access_key>},
  OptionInfo{"S3", "s3.secretKey", "", "", "Other users of the machine can see a command line; AWS_SECRET_ACCESS_KEY avoids that.", set_field<&Options::s3_secret_key>},
  OptionInfo{"S3", "s3.sessionToken", "", "", "For temporary keys.", set_field<&Options::s3_session_token>},
  OptionInfo{"S3", "s3.singleWriter", "", "false", "Your word that nothing else writes to the table, for a store without conditional writes.", set_field<&Options::s3_single_writer>},

  OptionInfo{"Limits", "maxNestingDepth", "", "500", "Levels of nesting; at most 1000.", set_field<&Options::max_nesting_depth>},
  OptionInfo{"Limits", "maxColumns", "", "20480", "Fields in a schema, at all levels together.", set_field<&Options::max_columns>},
  OptionInfo{"Limits", "maxRecordSize", "", "256m", "Bytes in one record; at most 1g.", set_field<&Options::max_record_size>},
};
// clang-format on

/// These get a message of their own, since the suggestion of a similar name would mislead.
inline constexpr std::string_view unsupported_options =
    "allowBackslashEscapingAnyCharacter,allowComments,allowNonNumericNumbers,allowNumericLeadingZeros,"
    "allowSingleQuotes,allowUnquotedControlChars,allowUnquotedFieldNames,avroSchema,badRecordsPath,"
    "charToEscapeQuoteEscaping,datetimeRebaseMode,emptyValue,enforceSchema,failOnUnknownFields,failOnWidenedFields,"
    "ignoredPathSegmentRegex,int96RebaseMode,locale,maxCharsPerColumn,maxFileAge,maxNumLen,nanValue,negativeInf,"
    "positiveInf,preferDate,recursiveFileLookup,rowValidationXSDPath,samplingRatio,singleVariantColumn,"
    "unescapedQuoteHandling,useStrictGlobber,validateOptions";

inline const OptionInfo* find_option(std::string_view name, std::span<const OptionInfo> table) {
  const auto found = std::find_if(table.begin(), table.end(), [name](const OptionInfo& row) {
    return equal_ignoring_case(name, row.name) || (!name.empty() && equal_ignoring_case(name, row.alias));
  });
  return found == table.end() ? nullptr : &*found;
}

inline std::string_view without_prefixes(std::string_view name) {
  for (const std::string_view prefix : {"spark.databricks.", "cloudFiles."}) {
    if (equal_ignoring_case(name.substr(0, prefix.size()), prefix)) name.remove_prefix(prefix.size());
  }
  return name;
}

inline bool is_value_option(const OptionInfo& row) { return row.group == "Values" && row.name != "timeZone"; }

inline Status set_column_option(Options& options, const OptionInfo& row, const std::string& column,
                                std::string_view value) {
  const bool renames = row.name == "rename";
  if (!renames && !is_value_option(row))
    return usage_error(errors::unsupported_option, std::string(row.name) + " holds for all columns",
                       "Leave out the brackets");
  Setting setting{option_for(row.name, column), std::string(value)};
  Options alone;
  Expectation expected = renames ? Expectation(value.empty() ? "a name" : "") : row.set(alone, value);
  if (valid_utf8_prefix(column) != column.size()) expected = "the column's name in UTF-8";
  if (alone.decimal_separator != '.' && alone.decimal_separator != ',' && !value.empty())
    expected = "a point, a comma or nothing";
  if (alone.thousands_separator.find_first_of("0123456789eE+-") != std::string::npos)
    expected = "what is no part of a number";
  if (!expected.empty()) return invalid_value(printable(setting.name), cited(value), expected);

  Recipe& own = options.column_options[column_key(column)];
  const bool is_single =
      renames || row.name == "decimalSeparator" || row.name == "accountingNumbers" || row.name == "twoDigitYears";
  const auto same = std::find_if(own.begin(), own.end(), [&](const Setting& old) {
    return plain_option(old.name) == row.name && (is_single || old.value == value);
  });
  (same == own.end() ? own.emplace_back() : *same) = std::move(setting);
  return {};
}

inline Error refusal_of_option(std::string_view name, std::span<const OptionInfo> taken) {
  if (const OptionInfo* const row = find_option(name, option_table))
    return usage_error(errors::unsupported_option, "There is no use for " + std::string(row->name) + " here",
                       "Leave it out");
  for (const std::string& known : refused_options()) {
    if (equal_ignoring_case(name, known))
      return usage_error(errors::unsupported_option, "widen does not support the option " + known, "Leave it out");
  }
  std::vector<std::string> names;
  for (const std::span<const OptionInfo> table : {core_options(), taken}) {
    for (const OptionInfo& row : table) names.emplace_back(row.name);
  }
  const std::string shown = shown_option_name(name, taken);
  return usage_error(errors::cf_unknown_option_keys_error, "There is no option " + cited(shown),
                     "The nearest is " + nearest(shown.substr(0, shown.find("...")), names));
}

}  // namespace detail

WIDEN_API std::string shown_option_name(std::string_view text, std::span<const OptionInfo> taken) {
  // Digits end a name too, but for that of S3: they are rare in a mistyped name, and common in a key.
  std::size_t end = detail::equal_ignoring_case(text.substr(0, 2), "s3") ? 2 : 0;
  while (end < text.size() &&
         (detail::is_letter(text[end]) || std::string_view("._- ").find(text[end]) != std::string_view::npos))
    ++end;
  std::size_t known = 0;
  for (const std::span<const OptionInfo> table : {core_options(), taken}) {
    for (const OptionInfo& row : table) {
      if (detail::equal_ignoring_case(text.substr(0, row.name.size()), row.name))
        known = std::max(known, row.name.size());
    }
  }
  // Behind a whole name, more than a few letters are its value.
  constexpr std::size_t longest_slip = 6;
  constexpr std::size_t longest_name = 40;
  if (known != 0 && (end != text.size() || end > known + longest_slip)) {
    end = known;
  } else if (end != text.size() || end > longest_name) {
    end = std::min({end, text.find(' '), text.find('.') < end ? longest_name : longest_slip});
  }
  return std::string(text.substr(0, end)) + (end == text.size() ? "" : "...");
}

WIDEN_API std::span<const OptionInfo> core_options() { return detail::option_table; }

WIDEN_API std::vector<std::string> refused_options() { return detail::split_text(detail::unsupported_options, ','); }

WIDEN_API Status set_option(Options& options, std::string_view name, std::string_view value) {
  return set_option(options, name, value, core_options());
}

WIDEN_API Status set_option(Options& options, std::string_view name, std::string_view value,
                            std::span<const OptionInfo> taken) {
  const std::optional<std::string> column = detail::column_of(name);
  name = detail::without_prefixes(column ? detail::plain_option(name) : name);
  const OptionInfo* const row = detail::find_option(name, taken);
  if (row == nullptr) return detail::refusal_of_option(name, taken);
  const bool is_text = detail::valid_utf8_prefix(value) == value.size();
  if (column && is_text) return detail::set_column_option(options, *row, *column, value);
  const detail::Expectation expected = !is_text ? "UTF-8 text" : row->set != nullptr ? row->set(options, value) : "";
  if (!expected.empty()) return detail::invalid_value(std::string(row->name), detail::cited(value), expected);
  if (row->set == nullptr) options.extra[std::string(row->name)] = value;
  options.named.emplace(row->name);
  return {};
}

WIDEN_API Result<std::vector<std::string>> set_options(Options& options, const Recipe& settings,
                                                       std::span<const OptionInfo> taken) {
  std::vector<std::string> warnings;
  std::map<std::string_view, std::string_view> earlier;
  for (const auto& [name, value] : settings) {
    WIDEN_TRY(set_option(options, name, value, taken));
    const OptionInfo* const row = detail::find_option(detail::without_prefixes(name), taken);
    if (row == nullptr || !detail::is_value_option(*row)) continue;
    const std::string_view replaced = std::exchange(earlier.try_emplace(row->name, value).first->second, value);
    if (replaced == value) continue;
    warnings.push_back(std::string(row->name) + " is " + detail::cited(value) + ", and no longer " +
                       detail::cited(replaced) + "; values add up only for one column, as in " +
                       detail::option_for(row->name, "name"));
  }
  return warnings;
}

WIDEN_API Result<std::chrono::milliseconds> parse_duration(std::string_view text) {
  std::chrono::milliseconds length{};
  const detail::Expectation expected = detail::read_value(text, length);
  if (expected.empty()) return length;
  return detail::invalid_value("The duration", detail::cited(text), expected);
}

}}  // namespace widen
