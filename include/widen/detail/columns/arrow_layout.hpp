// Reads the schema of Arrow's C Data interface: how each column lies in memory, and which of widen's types it becomes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/columns/arrow_abi.h"
#include "widen/detail/values/print.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct ArrowLayout {
  enum class Form : std::uint8_t {
    nulls,
    bits,
    same,  ///< Values of a fixed width that widen stores just so.
    unsigned_integer,
    half_float,
    decimal,
    millisecond_date,
    time_of_day,
    timestamp,
    bytes,  ///< Each value has its offsets.
    byte_views,
    fixed_bytes,
    uuid,
    list,
    list_view,
    fixed_list,
    structure,
    dictionary,
    run_ends,
  };

  Form form = Form::nulls;
  Type type;
  /// The bytes of a value, an offset or an index; for a list of a fixed size, its items.
  std::size_t width = 0;
  std::int64_t unit_nanos = 0;       ///< A time counts units of this many nanoseconds.
  int scale = 0;                     ///< This is the scale of a decimal, whose type may be STRING.
  bool is_signed = true;             ///< This tells whether a dictionary's indexes have a sign.
  std::vector<ArrowLayout> parts{};  ///< Its children; of a dictionary, the values.
};

inline Error unsupported_type(const std::string& type) {
  return input_error(errors::unsupported_data_type, "The data has " + type + ", which widen does not read",
                     "Write that column in another type");
}

inline Error invalid_arrow(const std::string& problem) {
  return input_error(errors::invalid_arrow_data, "The Arrow data is not valid: " + problem,
                     "Check the program that made it");
}

/// The numbers behind the colon of a format such as `d:9,2`.
inline std::vector<std::int64_t> arrow_parameters(std::string_view format) {
  std::vector<std::int64_t> numbers;
  for (const std::string& part : split_text(format.substr(format.find(':') + 1), ','))
    numbers.push_back(std::clamp<long long>(std::strtoll(part.c_str(), nullptr, 10), INT32_MIN, INT32_MAX));
  numbers.resize(3);
  return numbers;
}

/// The metadata is a count, and then for each entry a key and a value, each with its length in front.
inline std::string_view arrow_extension_name(const char* metadata) {
  const auto next_text = [&metadata] {
    const std::string_view text(metadata + 4, load<std::uint32_t>(metadata));
    metadata += 4 + text.size();
    return text;
  };
  for (auto left = metadata == nullptr ? 0 : load<std::int32_t>(std::exchange(metadata, metadata + 4)); left > 0;
       --left) {
    const std::string_view key = next_text();
    if (const std::string_view value = next_text(); key == "ARROW:extension:name") return value;
  }
  return {};
}

inline Result<ArrowLayout> scalar_layout(std::string_view format) {
  using Form = ArrowLayout::Form;
  struct Known {
    std::string_view format;
    Form form;
    Scalar type;
    std::size_t width;
  };
  static constexpr std::array<Known, 21> known{{{"n", Form::nulls, void_type, 0},
                                                {"b", Form::bits, boolean, 0},
                                                {"c", Form::same, int8, 1},
                                                {"s", Form::same, int16, 2},
                                                {"i", Form::same, int32, 4},
                                                {"l", Form::same, int64, 8},
                                                {"C", Form::unsigned_integer, int16, 1},
                                                {"S", Form::unsigned_integer, int32, 2},
                                                {"I", Form::unsigned_integer, int64, 4},
                                                {"L", Form::unsigned_integer, decimal(20, 0), 8},
                                                {"e", Form::half_float, float32, 2},
                                                {"f", Form::same, float32, 4},
                                                {"g", Form::same, float64, 8},
                                                {"tdD", Form::same, date, 4},
                                                {"tdm", Form::millisecond_date, date, 8},
                                                {"u", Form::bytes, string, 4},
                                                {"U", Form::bytes, string, 8},
                                                {"z", Form::bytes, binary, 4},
                                                {"Z", Form::bytes, binary, 8},
                                                {"vu", Form::byte_views, string, 16},
                                                {"vz", Form::byte_views, binary, 16}}};
  for (const Known& row : known) {
    if (row.format == format) return ArrowLayout{row.form, row.type, row.width};
  }
  const std::vector<std::int64_t> numbers = arrow_parameters(format);
  if (format.starts_with("w:") && numbers[0] >= 0)
    return ArrowLayout{Form::fixed_bytes, binary, static_cast<std::size_t>(numbers[0])};
  if (const std::int64_t bits = numbers[2] == 0 ? 128 : numbers[2];
      format.starts_with("d:") && (bits == 32 || bits == 64 || bits == 128 || bits == 256)) {
    const auto scale = static_cast<int>(numbers[1]);
    const bool is_sparks = numbers[0] > 0 && numbers[0] <= max_decimal_precision && scale >= 0 && scale <= numbers[0];
    return ArrowLayout{Form::decimal, is_sparks ? decimal(static_cast<int>(numbers[0]), scale) : string,
                       static_cast<std::size_t>(bits / 8), 0, scale};
  }
  if (const std::size_t unit = format.size() < 3 ? 4 : std::string_view("nums").find(format[2]); unit < 4) {
    const auto nanos = static_cast<std::int64_t>(power_of_ten(3 * static_cast<std::int64_t>(unit)));
    if (format.starts_with("tD")) return ArrowLayout{Form::same, int64, 8};
    if (format.starts_with("tt")) return ArrowLayout{Form::time_of_day, string, unit < 2 ? 8U : 4U, nanos};
    if (format.starts_with("ts"))
      return ArrowLayout{Form::timestamp, format.size() > 4 ? timestamp : timestamp_ntz, 8, nanos};
  }
  const bool is_union = format.starts_with("+u");
  return unsupported_type(is_union                   ? "a union"
                          : format.starts_with("ti") ? "an interval"
                                                     : "the Arrow type " + cited(format));
}

inline Result<ArrowLayout> layout_of(const ArrowSchema& schema, std::size_t depth = 0) {
  using Form = ArrowLayout::Form;
  if (schema.release == nullptr || schema.format == nullptr) return invalid_arrow("its schema was released");
  if (depth > 2 * deepest_nesting) return unsupported_type("over " + std::to_string(2 * deepest_nesting) + " levels");
  const std::string_view format = schema.format;
  ArrowLayout nested{Form::structure, Type::structure({})};
  for (const ArrowSchema* child : schema.dictionary != nullptr
                                      ? std::span(&schema.dictionary, 1)
                                      : std::span(schema.children, static_cast<std::size_t>(schema.n_children))) {
    WIDEN_ASSIGN(ArrowLayout part, layout_of(*child, depth + 1));
    nested.type.fields.push_back({spell_out(child->name == nullptr ? "" : child->name, false), part.type});
    nested.parts.push_back(std::move(part));
  }
  if (format == "+s") return nested;
  const auto around = [&](Form form, Type type, std::size_t width, bool is_signed = true) {
    return ArrowLayout{form, std::move(type), width, 0, 0, is_signed, std::move(nested.parts)};
  };
  if (format == "+r" && nested.parts.size() == 2 && is_integer(nested.parts[0].type.scalar))
    return around(Form::run_ends, nested.parts[1].type, nested.parts[0].width);
  if (nested.parts.size() == 1 && schema.dictionary == nullptr) {
    const Type& item = nested.parts[0].type;
    const std::size_t width = format.ends_with('L') ? 8 : 4;
    if (format == "+l" || format == "+L") return around(Form::list, Type::array(item), width);
    if (format == "+vl" || format == "+vL") return around(Form::list_view, Type::array(item), width);
    if (const std::int64_t items = arrow_parameters(format)[0]; format.starts_with("+w:") && items >= 0)
      return around(Form::fixed_list, Type::array(item), static_cast<std::size_t>(items));
    if (format == "+m" && nested.parts[0].form == Form::structure && item.fields.size() == 2)
      return around(Form::list, Type::map(item.fields[0].type, item.fields[1].type), 4);
  }
  Result<ArrowLayout> scalar = scalar_layout(format);
  WIDEN_TRY(scalar);
  if (schema.dictionary != nullptr) {
    if (format.find_first_of("cCsSiIlL") != 0) return invalid_arrow("the indexes of a dictionary are no integers");
    return around(Form::dictionary, nested.parts[0].type, scalar->width, scalar->form == Form::same);
  }
  if (format == "w:16" && arrow_extension_name(schema.metadata) == "arrow.uuid")
    return ArrowLayout{Form::uuid, string, 16};
  return scalar;
}

}}}  // namespace widen
