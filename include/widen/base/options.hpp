// The options as typed fields. option_table.hpp sets them by their Databricks names.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "widen/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

enum class FileFormat : std::uint8_t { csv, json, xml, parquet, avro, orc, text, binary_file };
enum class CleanSource : std::uint8_t { off, move, remove };
enum class WidenBy : std::uint8_t { metadata, rewrite };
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

namespace detail {

struct Kernels;

/// Settings that change how the work is done, never its result. Tests vary them to show that.
struct Tuning {
  const Kernels* kernels = nullptr;  ///< Null: the fastest that the program has and can run.
  std::size_t block_size = std::size_t{64} << 10U;
  std::size_t most_rows = SIZE_MAX;  ///< In a batch of JSON or XML, and roughly in one of CSV.
  std::size_t split_size = 0;        ///< The bytes of a file that one thread takes at a time; 0 picks it per pass.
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

  /// The recommended preset, `--auto` on the command line.
  static Options automatic();
  static Options automatic(Options options);
};

namespace detail {

inline constexpr const char* default_rescue_column = "_rescued_data";
inline constexpr const char* file_path_key = "_file_path";
inline constexpr const char* metadata_column = "_metadata";

/// Whether the format's files bring their own schema.
constexpr bool is_typed(FileFormat format) { return format > FileFormat::xml; }

inline EvolutionMode evolution_mode(const Options& options) {
  return options.schema_evolution_mode.value_or(EvolutionMode::add_new_columns);
}

inline bool widens_types(const Options& options) {
  return evolution_mode(options) == EvolutionMode::add_new_columns_with_type_widening;
}

inline bool adds_columns(const Options& options) {
  return evolution_mode(options) == EvolutionMode::add_new_columns || widens_types(options);
}

/// Empty when misfits are dropped and counted.
inline std::string rescue_column(const Options& options) {
  const bool by_default = options.rescues_by_default && evolution_mode(options) != EvolutionMode::none;
  return options.rescued_data_column.value_or(by_default ? default_rescue_column : "");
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

#endif

}}  // namespace widen
