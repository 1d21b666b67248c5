// The options as typed fields. option_table.hpp sets them by their Databricks names.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "widen/base/bytes.hpp"
#include "widen/base/column_names.hpp"
#include "widen/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

enum class FileFormat : std::uint8_t { csv, json, xml, parquet, avro, orc, text, binary_file };
enum class CleanSource : std::uint8_t { off, move, remove };
enum class WidenBy : std::uint8_t { metadata, rewrite };
enum class JsonEngine : std::uint8_t { lane, simdjson };
enum class ParseMode : std::uint8_t { permissive, drop_malformed, fail_fast };
enum class EvolutionMode : std::uint8_t {
  add_new_columns,
  add_new_columns_with_type_widening,
  rescue,
  fail_on_new_columns,
  none,
};

/// The seconds that a zone is ahead of UTC at a local time (in seconds since 1970), or none if the clocks skipped it.
using ZoneOffset = std::function<std::optional<std::int64_t>(std::int64_t local_seconds)>;

/// An option by its name and its text, as `set_option` takes it.
struct Setting {
  std::string name;
  std::string value;

  /// `name=value`, as `-o` takes it.
  std::string to_string() const { return name + "=" + value; }

  friend bool operator==(const Setting&, const Setting&) = default;
};

/// The options that tell how a feed is read. Sniffing finds them, and they are stored with the schema.
using Recipe = std::vector<Setting>;

/// The years that two digits can stand for.
struct YearRange {
  unsigned first = 2000;
  unsigned last = 2099;

  friend bool operator==(const YearRange&, const YearRange&) = default;
};

namespace detail {

struct Kernels;

/// What a format does about the signs of another layout.
enum class Clues : std::uint8_t {
  ignored,
  gathered,
  surveyed,  ///< The pass gives no rows, so the format may leave unread what it could only read under a further option.
};

/// Settings that change how the work is done, never its result. Tests vary them to show that.
struct Tuning {
  const Kernels* kernels = nullptr;  ///< Null: the fastest that the program has and can run.
  std::size_t block_size = std::size_t{64} << 10U;
  std::size_t most_rows = SIZE_MAX;  ///< In a batch of JSON or XML, and roughly in one of CSV.
  std::size_t split_size = 0;        ///< The bytes of a file that one thread takes at a time; 0 picks it per pass.
  Clues clues = Clues::gathered;
};

}  // namespace detail

/// An unset optional field has a default that depends on other options; docs/options.md gives each.
struct Options {
  std::optional<FileFormat> format;
  std::string encoding;
  ParseMode mode = ParseMode::permissive;
  std::string corrupt_record_column = "_corrupt_record";
  std::optional<std::string> rescued_data_column;
  bool rescues_by_default = true;  ///< False: there is a rescue column only if it is named, as with a given schema.
  bool reader_case_sensitive = true;
  std::optional<bool> multi_line;
  bool either_json_layout = false;

  std::string schema_location;
  std::string schema_hints;
  std::optional<EvolutionMode> schema_evolution_mode;
  bool restart_on_evolve = false;
  bool infer_column_types = false;
  std::optional<bool> prefers_decimal;
  bool widen_dates = false;
  std::uint64_t sample_files = 1000;
  std::uint64_t sample_bytes = std::uint64_t{50} << 30U;
  std::optional<std::vector<std::string>> partition_columns;
  bool include_metadata = false;

  std::string null_value;
  std::string date_format;
  std::string timestamp_format;
  std::string time_zone;
  ZoneOffset zone_offset;  ///< For a named time_zone; `named_zone` makes one.
  char decimal_separator = '.';
  std::string thousands_separator;

  std::string separator;  ///< Empty: found in each file.
  char quote = '"';       ///< NUL: none.
  char escape = '"';
  char comment = '\0';
  std::optional<bool> header;
  std::uint64_t skip_rows = 0;
  std::string line_separator;
  bool ignore_leading_white_space = false;
  bool ignore_trailing_white_space = false;
  std::vector<std::string> column_names;  ///< Of a file without a header; empty gives _c0, _c1, ...

  bool primitives_as_string = false;
  bool infer_timestamp = false;
  bool drop_field_if_all_null = false;

  std::string row_tag;
  std::string attribute_prefix = "_";
  std::string value_tag = "_VALUE";
  bool exclude_attribute = false;
  bool ignore_namespace = false;
  bool ignore_surrounding_spaces = true;

  bool whole_text = false;

  std::string checkpoint_location;
  bool include_existing_files = true;
  bool allow_overwrites = false;
  std::uint64_t max_files_per_trigger = 1000;
  std::optional<std::uint64_t> max_bytes_per_trigger;
  std::string path_glob_filter;
  std::string modified_after;
  std::string modified_before;
  bool ignore_corrupt_files = false;
  bool ignore_missing_files = false;
  bool use_notifications = true;
  std::chrono::milliseconds backfill_interval = std::chrono::minutes(1);
  CleanSource clean_source = CleanSource::off;
  std::chrono::milliseconds clean_source_retention = std::chrono::days(30);
  std::string move_destination;

  bool merge_schema = false;
  bool overwrite_schema = false;
  std::optional<bool> enable_type_widening;
  bool new_tables_may_widen = false;
  WidenBy widen_by = WidenBy::metadata;
  std::optional<std::vector<std::string>> partition_by;

  std::string s3_endpoint;
  std::string s3_region;
  std::string s3_access_key;
  std::string s3_secret_key;
  std::string s3_session_token;
  bool s3_single_writer = false;

  std::uint64_t max_nesting_depth = 500;
  std::uint64_t max_columns = 20480;
  std::uint64_t max_record_size = std::uint64_t{256} << 20U;

  detail::Tuning tuning;

  /// The text of each option that has no field above, by its name. An adapter or a format of your own declares such an
  /// option as an OptionInfo, so that this struct need not change for it.
  std::map<std::string, std::string> extra{};

  bool sniff = false;  ///< Readers take each reading that the input proves. The next six default to it.
  std::optional<bool> headroom{};
  std::optional<bool> clean_names{};
  std::optional<bool> trailing_separator{};
  std::optional<bool> finds_lines_above{};  ///< `skipRows=auto`
  std::optional<bool> finds_lines_below{};  ///< `skipFooter=auto`
  std::optional<bool> skip_filler_rows{};
  std::uint64_t skip_footer = 0;
  std::uint64_t skip_after_header = 0;
  std::string row_path{};
  bool include_ancestors = false;

  std::string true_value{};
  std::string false_value{};
  std::string currency_symbol{};
  bool accounting_numbers = false;
  YearRange two_digit_years{};

  /// The options that name a column, such as `nullValue[age]`, by a key made of that name. `set_option` fills it.
  std::map<std::string, Recipe> column_options{};
  /// The options that `set_option` has set. Sniffing leaves them alone, even where they have their default.
  std::set<std::string, std::less<>> named{};
  bool rounds_to_declared_type = true;  ///< False: a declared FLOAT or DOUBLE takes only a number that it holds.
  JsonEngine json_engine = JsonEngine::lane;

  /// The recommended preset, `--auto` on the command line.
  static Options automatic();
  static Options automatic(Options options);

  /// The preset for files as people export them, `--sniff` on the command line.
  static Options sniffing();
  static Options sniffing(Options options);
};

namespace detail {

inline constexpr const char* default_rescue_column = "_rescued_data";
inline constexpr const char* file_path_key = "_file_path";
inline constexpr const char* metadata_column = "_metadata";

/// Whether the format's files bring their own schema.
constexpr bool is_typed(FileFormat format) {
  return !is_among(format, FileFormat::csv, FileFormat::json, FileFormat::xml);
}

inline EvolutionMode evolution_mode(const Options& options) {
  return options.schema_evolution_mode.value_or(EvolutionMode::add_new_columns);
}

inline bool widens_types(const Options& options) {
  return evolution_mode(options) == EvolutionMode::add_new_columns_with_type_widening;
}

inline bool adds_columns(const Options& options) {
  return evolution_mode(options) == EvolutionMode::add_new_columns || widens_types(options);
}

inline bool has_headroom(const Options& options) { return options.headroom.value_or(options.sniff); }

inline bool cleans_names(const Options& options) { return options.clean_names.value_or(options.sniff); }

inline bool drops_trailing_separator(const Options& options) {
  return options.trailing_separator.value_or(options.sniff);
}

inline bool finds_lines_above(const Options& options) {
  return options.skip_rows == 0 && options.finds_lines_above.value_or(options.sniff);
}

inline bool finds_lines_below(const Options& options) {
  return options.skip_footer == 0 && options.finds_lines_below.value_or(options.sniff);
}

inline bool skips_filler_rows(const Options& options) {
  return options.skip_filler_rows.value_or(options.sniff || finds_lines_below(options));
}

/// For a pass of sniffing. A malformed record does not stop it, since it may be the evidence of another reading.
inline Options for_a_survey(Options options) {
  if (options.mode == ParseMode::fail_fast) options.mode = ParseMode::permissive;
  options.tuning.clues = Clues::surveyed;
  return options;
}

/// The options that name this column; null if there are none.
inline const Recipe* options_of_column(const Options& options, const std::string& dotted_name) {
  if (options.column_options.empty()) return nullptr;
  const auto found = options.column_options.find(column_key(dotted_name));
  return found == options.column_options.end() ? nullptr : &found->second;
}

/// The dotted name of a field, as far as any option needs it.
inline std::string dotted(const std::optional<std::string>& parent, std::string_view name, const Options& options) {
  return options.column_options.empty() ? "" : dotted(parent, name);
}

/// What some settings give one option, in their order.
inline std::vector<std::string> values_of(const Recipe* settings, std::string_view option) {
  std::vector<std::string> values;
  if (settings == nullptr) return values;
  for (const Setting& setting : *settings) {
    if (plain_option(setting.name) == option) values.push_back(setting.value);
  }
  return values;
}

/// Empty when misfits are dropped and counted.
inline std::string rescue_column(const Options& options) {
  const bool by_default = options.rescues_by_default && evolution_mode(options) != EvolutionMode::none;
  return options.rescued_data_column.value_or(by_default ? default_rescue_column : "");
}

/// The rescue column of rows that are retyped, which always have one.
inline std::string retype_rescue_column(const Options& options) {
  return options.rescued_data_column.value_or(default_rescue_column);
}

/// Without a rescue column another spelling would be lost, so it is read.
inline bool matches_case(const Options& options) {
  return options.reader_case_sensitive && !rescue_column(options).empty();
}

}  // namespace detail

#ifdef WIDEN_HAS_DEFINITIONS

WIDEN_API Options Options::automatic() { return automatic(Options()); }

WIDEN_API Options Options::automatic(Options options) {
  options.infer_column_types = true;
  options.schema_evolution_mode = EvolutionMode::add_new_columns_with_type_widening;
  options.restart_on_evolve = true;
  options.infer_timestamp = true;
  options.widen_dates = true;
  options.reader_case_sensitive = false;
  options.either_json_layout = true;
  options.merge_schema = true;
  options.new_tables_may_widen = true;
  return options;
}

WIDEN_API Options Options::sniffing() { return sniffing(Options()); }

WIDEN_API Options Options::sniffing(Options options) {
  options.sniff = true;
  return automatic(std::move(options));
}

#endif

}}  // namespace widen
