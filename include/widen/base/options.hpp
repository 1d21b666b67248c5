// The options as typed fields. option_table.hpp sets them by their Databricks names.
#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "widen/base/bytes.hpp"
#include "widen/base/column_names.hpp"
#include "widen/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

enum class FileFormat : std::uint8_t { csv, json, xml, parquet, avro, orc, text, binary_file };
enum class JsonEngine : std::uint8_t { lane, simdjson };
enum class ParseMode : std::uint8_t { permissive, drop_malformed, fail_fast };
enum class EvolutionMode : std::uint8_t {
  add_new_columns,
  add_new_columns_with_type_widening,
  rescue,
  fail_on_new_columns,
  none,
};

/// Tells who has given an option its value.
enum class Origin : std::uint8_t {
  by_default,
  preset,   ///< A preset has, or a task that has defaults of its own.
  recipe,   ///< It comes from the stored recipe of a feed.
  sniffed,  ///< The input has proved it, or has ruled out another value.
  user,     ///< It was set by its name or through its field.
};

/// A set of defaults. docs/sniffing.md compares them.
enum class Preset : std::uint8_t {
  none,       ///< The defaults are those of Databricks.
  automatic,  ///< `--auto` takes text as it stands, gives it the tightest types, and widens them without a stop.
  sniff,      ///< `--sniff` also takes each reading that the input proves, and gives types room.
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

/// Lets a number, a truth value or an enumerator be the base of a class.
template <class T>
struct Plain {
  T held{};
  operator const T&() const { return held; }
};

/// Holds the value of an option, and knows who set it. It is read and assigned as a T is, and an assignment counts as
/// the user's. So a field behaves exactly as `set_option` does.
template <class T>
class Option : public std::conditional_t<std::is_class_v<T>, T, Plain<T>> {
  using Base = std::conditional_t<std::is_class_v<T>, T, Plain<T>>;

 public:
  using Value = T;

  Option() = default;
  explicit Option(T usual) : Base{std::move(usual)} {}

  Option& operator=(T value) {
    set(std::move(value), Origin::user);
    return *this;
  }

  const T& get() const { return *this; }
  Origin origin() const { return origin_; }

  /// Tells whether the user, a recipe or sniffing has set it. Such a value is left alone, even if it is the default.
  bool is_chosen() const { return origin_ != Origin::by_default && origin_ != Origin::preset; }

  void set(T value, Origin origin) {
    static_cast<Base&>(*this) = Base{std::move(value)};
    origin_ = origin;
  }

  /// Sets it as a preset does, which is only if nobody has chosen it.
  void suggest(T value) {
    if (!is_chosen()) set(std::move(value), Origin::preset);
  }

 private:
  Origin origin_ = Origin::by_default;
};

/// A count of lines, or `auto`, under which they are found in each file.
struct LineCount {
  LineCount(std::uint64_t lines = 0) : count(lines) {}

  std::uint64_t count;
  bool is_auto = false;
};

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

/// Tells how bytes become rows. docs/options.md explains each option, and gives the default of those that are unset
/// here. A field is read and assigned as the type in its brackets is, and its `origin()` tells who has set it.
struct Options {
  detail::Option<std::optional<FileFormat>> format;
  detail::Option<bool> sniff;
  detail::Option<std::string> encoding;
  detail::Option<ParseMode> mode{ParseMode::permissive};
  detail::Option<std::optional<bool>> multi_line;
  detail::Option<std::optional<std::vector<std::string>>> partition_columns;
  detail::Option<bool> include_metadata;

  detail::Option<bool> infer_column_types;
  detail::Option<std::string> schema_hints;
  detail::Option<std::optional<EvolutionMode>> schema_evolution_mode;
  detail::Option<bool> restart_on_evolve;
  detail::Option<std::optional<bool>> prefers_decimal;
  detail::Option<bool> widen_dates;
  detail::Option<std::optional<bool>> headroom;
  detail::Option<std::optional<bool>> clean_names;
  detail::Option<std::optional<std::string>> rescued_data_column;
  detail::Option<std::string> corrupt_record_column{"_corrupt_record"};
  detail::Option<bool> reader_case_sensitive{true};

  detail::Option<std::string> separator;
  detail::Option<std::optional<bool>> header;
  detail::Option<std::optional<bool>> trailing_separator;
  detail::Option<std::optional<bool>> skip_filler_rows;
  detail::Option<char> quote{'"'};
  detail::Option<char> escape{'"'};
  detail::Option<char> comment;
  detail::Option<detail::LineCount> skip_rows;
  detail::Option<std::uint64_t> skip_after_header;
  detail::Option<detail::LineCount> skip_footer;
  detail::Option<std::string> line_separator;
  detail::Option<bool> ignore_leading_white_space;
  detail::Option<bool> ignore_trailing_white_space;

  detail::Option<bool> infer_timestamp;
  detail::Option<bool> primitives_as_string;
  detail::Option<bool> drop_field_if_all_null;
  detail::Option<std::string> row_path;
  detail::Option<JsonEngine> json_engine{JsonEngine::lane};

  detail::Option<std::string> row_tag;
  detail::Option<bool> include_ancestors;
  detail::Option<std::string> attribute_prefix{"_"};
  detail::Option<std::string> value_tag{"_VALUE"};
  detail::Option<bool> exclude_attribute;
  detail::Option<bool> ignore_namespace;
  detail::Option<bool> ignore_surrounding_spaces{true};

  detail::Option<std::string> null_value;
  detail::Option<std::string> date_format;
  detail::Option<std::string> timestamp_format;
  detail::Option<std::string> time_zone;
  detail::Option<YearRange> two_digit_years;
  detail::Option<char> decimal_separator{'.'};
  detail::Option<std::string> thousands_separator;
  detail::Option<bool> accounting_numbers;
  detail::Option<std::string> currency_symbol;
  detail::Option<std::string> true_value;
  detail::Option<std::string> false_value;

  detail::Option<std::uint64_t> max_nesting_depth{500};
  detail::Option<std::uint64_t> max_columns{20480};
  detail::Option<std::uint64_t> max_record_size{std::uint64_t{256} << 20U};

  /// These are the options that name a column, such as `nullValue[age]`, by a key made of that name. `set_option` fills
  /// it.
  std::map<std::string, Recipe> column_options;
  /// This has the text of each option that a format of your own declares, by its name.
  std::map<std::string, std::string> extra;
  /// A named `time_zone` needs this. The adapters set it from the system's database.
  ZoneOffset zone_offset;

  // The next members are no options. A task sets them for the steps that it calls.
  Preset preset = Preset::none;
  bool either_json_layout = false;      ///< Unless `multi_line` is set, a JSON record may span lines or not.
  bool rescues_by_default = true;       ///< Without this there is a rescue column only if it is named.
  bool rounds_to_declared_type = true;  ///< Without this a declared FLOAT or DOUBLE takes only a number that it holds.
  std::vector<std::string> column_names;  ///< A file without a header has these, or else _c0, _c1 and so on.
  std::any adapters;                      ///< The core only carries this. `adapter_options` gives the options in it.
  detail::Tuning tuning;

  /// Takes the defaults of a preset. Options that were chosen, before or after this call, win over it.
  void apply(Preset wanted);

  /// Gives the options of `--auto`.
  static Options automatic();

  /// Gives the options of `--sniff`, which are for files as people export them.
  static Options sniffing();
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

inline bool finds_lines(const Option<LineCount>& lines, const Options& options) {
  return lines.is_auto || (options.sniff && !lines.is_chosen());
}
inline bool finds_lines_above(const Options& options) { return finds_lines(options.skip_rows, options); }
inline bool finds_lines_below(const Options& options) { return finds_lines(options.skip_footer, options); }

/// Gives the preset that the options amount to. `sniff` can be set and unset by itself.
inline Preset preset_of(const Options& options) {
  return options.sniff ? Preset::sniff : options.preset == Preset::none ? Preset::none : Preset::automatic;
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

WIDEN_API void Options::apply(Preset wanted) {
  if (wanted == Preset::none) return;
  preset = wanted;
  if (wanted == Preset::sniff) sniff.suggest(true);
  infer_column_types.suggest(true);
  infer_timestamp.suggest(true);
  schema_evolution_mode.suggest(EvolutionMode::add_new_columns_with_type_widening);
  restart_on_evolve.suggest(true);
  widen_dates.suggest(true);
  reader_case_sensitive.suggest(false);
  either_json_layout = true;
}

WIDEN_API Options Options::automatic() {
  Options options;
  options.apply(Preset::automatic);
  return options;
}

WIDEN_API Options Options::sniffing() {
  Options options;
  options.apply(Preset::sniff);
  return options;
}
#endif

}}  // namespace widen
