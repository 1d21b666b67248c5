// The options of the core: as typed fields, by their names, and as the recipe of a feed.
#pragma once

#include <any>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Lists the formats of files that the adapters read. Checkpoints store these numbers.
enum class FileFormat : std::uint8_t { csv, json, xml, parquet, avro, orc, text, binary_file };

/// Tells what becomes of a malformed record: its text is kept, it is counted and dropped, or it stops the read.
enum class ParseMode : std::uint8_t { permissive, drop_malformed, fail_fast };

/// Tells what new columns and wider values do to a schema. docs/schemas.md compares the five modes.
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

/// Stands for a set of defaults. docs/sniffing.md compares them.
enum class Preset : std::uint8_t {
  databricks,  ///< `--databricks` has the defaults of Auto Loader, which `Options` begins with.
  automatic,   ///< `--auto` takes text as it stands, gives it the tightest types, and widens them without a stop.
  sniff,       ///< `--sniff` also takes each reading that the input proves, and gives types room.
};

/// Holds an option by its name and its text, as `set_option` takes it.
struct Setting {
  std::string name;
  std::string value;

  /// Gives `name=value`, as the command's `-o` takes it.
  std::string to_string() const { return name + "=" + value; }

  friend bool operator==(const Setting&, const Setting&) = default;
};

/// Holds the options that tell how a feed is read. Sniffing finds them, and they are stored with the schema.
using Recipe = std::vector<Setting>;

namespace detail {

struct Kernels;

enum class JsonEngine : std::uint8_t { lane, simdjson };

/// The seconds that a zone is ahead of UTC at a local time (in seconds since 1970), or none if the clocks skipped it.
using ZoneOffset = std::function<std::optional<std::int64_t>(std::int64_t local_seconds)>;

/// The years that two digits can stand for.
struct YearRange {
  unsigned first = 2000;
  unsigned last = 2099;

  friend bool operator==(const YearRange&, const YearRange&) = default;
};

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
  Option() = default;
  explicit Option(T usual) : Base{std::move(usual)} {}

  Option& operator=(T value) {
    set(std::move(value), Origin::user);
    return *this;
  }

  template <std::same_as<std::string_view> Text>
  Option& operator=(Text text) {
    set(T(text), Origin::user);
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

/// Tells what a format does about the signs of another layout.
enum class Clues : std::uint8_t {
  ignored,
  gathered,
  surveyed,  ///< The pass gives no rows, so the format may leave unread what it could only read under a further option.
};

/// Holds a value that stands around the rows of a JSON or XML document, and the name of its column. In JSON the text
/// is the value's token.
struct OuterValue {
  std::string name;
  std::string text;

  friend bool operator==(const OuterValue&, const OuterValue&) = default;
};

/// Holds the values that stand behind the first row of a file, by the offset of the object or element that has them. A
/// format meets them too late for the earlier rows, so the first pass hands them to the second.
using LateValues = std::map<std::uint64_t, std::vector<OuterValue>>;

/// Settings that change how the work is done, never its result. Tests vary them to show that.
struct Tuning {
  /// If this is null, the tokenizer takes the fastest that the program has and can run.
  const Kernels* kernels = nullptr;
  std::size_t block_size = std::size_t{64} << 10U;
  std::size_t most_rows = SIZE_MAX;  ///< This limits the rows in a batch of JSON or XML, and roughly in one of CSV.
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
  detail::Option<bool> allow_foreign_files;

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
  detail::Option<bool> first_table;
  detail::Option<std::string> line_separator;
  detail::Option<bool> ignore_leading_white_space;
  detail::Option<bool> ignore_trailing_white_space;

  detail::Option<bool> infer_timestamp;
  detail::Option<bool> primitives_as_string;
  detail::Option<bool> drop_field_if_all_null;
  detail::Option<std::string> row_path;
  detail::Option<detail::JsonEngine> json_engine{detail::JsonEngine::lane};

  detail::Option<std::string> row_tag;
  detail::Option<std::optional<bool>> include_ancestors;
  detail::Option<std::string> attribute_prefix{"_"};
  detail::Option<std::string> value_tag{"_VALUE"};
  detail::Option<bool> exclude_attribute;
  detail::Option<bool> ignore_namespace;
  detail::Option<bool> ignore_surrounding_spaces{true};

  detail::Option<std::string> null_value;
  detail::Option<std::string> date_format;
  detail::Option<std::string> timestamp_format;
  detail::Option<std::string> time_zone;
  detail::Option<detail::YearRange> two_digit_years;
  detail::Option<char> decimal_separator{'.'};
  detail::Option<std::string> thousands_separator;
  detail::Option<bool> separator_tells_point{true};
  detail::Option<bool> accounting_numbers;
  detail::Option<std::string> currency_symbol;
  detail::Option<bool> percentages;
  detail::Option<bool> cut_nanoseconds;
  detail::Option<std::string> true_value;
  detail::Option<std::string> false_value;

  detail::Option<std::uint64_t> max_nesting_depth{500};
  detail::Option<std::uint64_t> max_columns{20480};
  detail::Option<std::uint64_t> max_record_size{std::uint64_t{256} << 20U};

  /// These are the options that name a column, such as `nullValue[age]`, by a key made of that name. `set_option` fills
  /// it.
  std::map<std::string, Recipe> column_options;
  /// These are the options `encoding[GLOB]`. The last that matches a file holds for it.
  Recipe file_encodings;
  /// This has the text of each option that a format of your own declares, by its name.
  std::map<std::string, std::string> extra;
  /// A named `time_zone` needs this. The adapters set it from the system's database.
  detail::ZoneOffset zone_offset;

  // The next members are no options. A task sets them for the steps that it calls.
  Preset preset = Preset::databricks;
  /// This is set while nobody has asked for the preset, so that a feed which exists keeps its own. It is the preset of
  /// a feed that has stored none.
  std::optional<Preset> preset_of_old_feeds;
  /// Sniffing finds these for each file, by its `Source::order`. `file_order` picks one if there are several.
  std::shared_ptr<const std::map<std::uint64_t, detail::LateValues>> late_values;
  std::optional<std::uint64_t> file_order;
  bool either_json_layout = false;      ///< Unless `multi_line` is set, a JSON record may span lines or not.
  bool rescues_by_default = true;       ///< Without this there is a rescue column only if it is named.
  bool rounds_to_declared_type = true;  ///< Without this a declared FLOAT or DOUBLE takes only a number that it holds.
  std::vector<std::string> column_names;  ///< A file without a header has these, or else _c0, _c1 and so on.
  std::vector<std::string> only_columns;  ///< If it names any, the other columns are profiled, and converted to nulls.
  std::any adapters;                      ///< The core only carries this. `adapter_options` gives the options in it.
  detail::Tuning tuning;

  /// Takes the defaults of a preset. Options that were chosen, before or after this call, win over it.
  void apply(Preset wanted);

  /// Gives the options of a call without flags: those of `--sniff`, unless the files belong to a feed that has another
  /// preset. A feed from before presets were stored gets `of_old_feeds`.
  static Options usual(Preset of_old_feeds = Preset::automatic);

  /// Gives the options of `--auto`.
  static Options automatic();

  /// Gives the options of `--sniff`, which are for files as people export them.
  static Options sniffing();
};

namespace detail {

/// Tells what the table says of an option beside its field.
enum OptionTraits : std::uint8_t {
  in_recipe = 1,              ///< It holds for a whole feed, and so is stored with the schema.
  of_a_column = 2,            ///< It may name a column, as in `nullValue[age]`.
  adds_up = 4 | of_a_column,  ///< One column may have several values of it.
  not_in_digest = 8,          ///< It has no say in whether a file can be read, or it is secret.
  not_taken = 16,             ///< The task at hand has no use for it. The row is there so that a message can say so.
  shapes_table = 32,          ///< A loader remembers it, since leaving it out once would change the table.
};

struct OptionState {
  std::optional<std::string> text;  ///< An option that is unset has none.
  bool is_chosen = false;
};

struct OptionField {
  /// Takes the text and gives the empty string, or else gives what it expected.
  std::string (*set)(Options&, std::string_view, Origin) = nullptr;
  OptionState (*look)(const Options&) = nullptr;
  unsigned traits = 0;
};

}  // namespace detail

/// Describes an option, as a row of the table from which the help and the manual are made. For an option of your own,
/// give the five texts. `set_option` then puts its value into `Options::extra`.
struct OptionInfo {
  std::string_view group;
  std::string_view name;
  std::string_view alias;
  std::string_view default_text;
  std::string_view help;
  detail::OptionField field{};

  bool has(detail::OptionTraits trait) const { return (field.traits & trait) == trait; }
};

namespace detail {

/// The options that have a field in Options.
WIDEN_API std::span<const OptionInfo> core_options();

/// Options of Databricks that widen lacks, and refuses by name.
WIDEN_API std::vector<std::string> refused_options();

}  // namespace detail

/// Sets one of the options in `taken`, and refuses any other. They may include options of your own.
WIDEN_API Status set_option(Options& options, std::string_view name, std::string_view value,
                            std::span<const OptionInfo> taken);

/// Sets an option by its name in docs/options.md, in any letter case and with or without `cloudFiles.`. A
/// spelling of values may name a column, as in `nullValue[age]`, and such values add up.
///
/// A program that links an adapter sets the adapters' options too, whichever headers it includes.
#ifdef WIDEN_WITH_ADAPTERS
Status set_option(Options& options, std::string_view name, std::string_view value);
#else
template <class = void>  // As a template it has another symbol than the adapters' function.
Status set_option(Options& options, std::string_view name, std::string_view value) {
  return set_option(options, name, value, detail::core_options());
}
#endif

namespace detail {

WIDEN_API Status set_option_as(Origin origin, Options& options, std::string_view name, std::string_view value,
                               std::span<const OptionInfo> taken);

/// Tells whether the user, a recipe or sniffing has set the option of the core that has this name.
WIDEN_API bool is_chosen(const Options& options, std::string_view name);

/// Gives those options of the rows that were chosen or differ from their defaults, and then those that name a column.
WIDEN_API Recipe settings_in(const Options& options, std::span<const OptionInfo> rows,
                             bool (*is_wanted)(const OptionInfo&));

/// Sets each in turn. Gives a warning for a spelling of values, such as `nullValue`, that a later one replaces.
WIDEN_API Result<std::vector<std::string>> set_options(Options& options, const Recipe& settings,
                                                       std::span<const OptionInfo> taken);

/// Gives what a message may show of a text that was meant to begin with an option's name. After a slip such as `:` for
/// `=`, the rest may be a key, and so becomes `...`.
WIDEN_API std::string shown_option_name(std::string_view text, std::span<const OptionInfo> taken);

}  // namespace detail

/// Gives those of the options that hold for a whole feed: the spellings of values, the names and the layout. Counts of
/// lines are left out, since they differ from file to file.
WIDEN_API Recipe recipe_of(const Options& options);

/// Sets what the recipe has, but leaves alone the options that are set already.
WIDEN_API Status apply_recipe(Options& options, const Recipe& recipe);

/// Prints a recipe as one JSON object with a format version, as `--config` reads it. An option with several values has
/// an array.
WIDEN_API std::string to_json(const Recipe& recipe);

namespace detail {

/// Gives the recipe with the late values, which is all that another pass over the same files needs.
WIDEN_API Recipe recipe_for_same_files(const Options& options);

/// Gives the recipe without what holds only for the files at hand: their late values, that a column's points are in
/// doubt, or that a reading has failed.
WIDEN_API Recipe lasting_part(Recipe recipe);

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/options-inl.hpp"
#endif
