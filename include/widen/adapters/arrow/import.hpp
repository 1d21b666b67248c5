// Arrow C++'s arrays as widen's. Each type goes to the nearest of Spark's that changes no value.
#pragma once

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/scalar.h>
#include <arrow/type.h>
#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/io/libraries.hpp"
#include "widen/columns/json_lines.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct TypedArray {
  Type type;
  Array array;
};

class ArrowImporter {
 public:
  /// `instants` tells, for each leaf in order, whether its times are in UTC although Arrow gives them no zone.
  explicit ArrowImporter(std::vector<bool> instants) : instants_(std::move(instants)) {}

  Result<TypedArray> take(const arrow::Array& in) {
    Result<TypedArray> out = take_unchecked(in);
    if (out) WIDEN_TRY(check_offsets(out->array));
    return out;
  }

 private:
  Result<TypedArray> take_unchecked(const arrow::Array& in) {
    switch (in.type_id()) {
      case arrow::Type::STRUCT:
        return take_struct(as<arrow::StructArray>(in));
      case arrow::Type::LIST:
      case arrow::Type::MAP:
        return take_list(as<arrow::ListArray>(in));
      case arrow::Type::LARGE_LIST:
        return take_list(as<arrow::LargeListArray>(in));
      case arrow::Type::FIXED_SIZE_LIST:
        return take_list(as<arrow::FixedSizeListArray>(in));
      case arrow::Type::DICTIONARY:
        return take_dictionary(as<arrow::DictionaryArray>(in));
      case arrow::Type::EXTENSION:
        return take_extension(as<arrow::ExtensionArray>(in));
      default:
        ++leaves_;
        return take_leaf(in);
    }
  }

  template <class T>
  static const T& as(const arrow::Array& in) {
    return static_cast<const T&>(in);
  }

  template <class Append>
  static TypedArray by_rows(const arrow::Array& in, const Type& type, Append append) {
    TypedArray out{type, Array(type)};
    const std::int64_t nulls = in.null_count();
    // Past 2 GiB the offsets are of no use, and `take` refuses the array.
    for (std::int64_t row = 0;
         row < in.length() && (!has_offsets(type.id()) || out.array.values.size() <= INT32_MAX);) {
      const std::int64_t first = row;
      if (nulls == in.length()) row = nulls;
      while (nulls != 0 && row < in.length() && in.IsNull(row)) ++row;
      if (row != first) out.array.append_nulls(static_cast<std::size_t>(row - first));
      if (row < in.length()) append(out.array, row++);
    }
    return out;
  }

  template <class From, class To = From>
  static TypedArray numbers(const arrow::Array& in, Scalar type) {
    const From* const values = in.data()->GetValues<From>(1);
    return by_rows(in, type, [values](Array& out, std::int64_t row) { out.append_value(To{values[row]}); });
  }

  /// Text that is not UTF-8 stays BINARY, and so is rescued.
  template <class T>
  static TypedArray bytes(const arrow::Array& in, bool is_text) {
    TypedArray out = by_rows(in, binary, [&](Array& texts, std::int64_t row) {
      const std::string_view text = as<T>(in).GetView(row);
      is_text = is_text && valid_utf8_prefix(text) == text.size();
      texts.append_text(text);
    });
    if (is_text) out.array.id = out.type.scalar.id = TypeId::string;
    return out;
  }

  static TypedArray decimals(const arrow::FixedSizeBinaryArray& in) {
    const auto& type = static_cast<const arrow::DecimalType&>(*in.type());
    const auto width = std::min(static_cast<std::size_t>(type.byte_width()), sizeof(Int128));
    const auto as_text = [&](Array& out, std::int64_t row) {
      out.append_text(in.GetScalar(row).ValueOrDie()->ToString());
    };
    if (type.precision() > max_decimal_precision || type.scale() < 0 || type.scale() > type.precision())
      return by_rows(in, string, as_text);
    return by_rows(in, decimal(type.precision(), type.scale()), [&](Array& out, std::int64_t row) {
      Int128 units = (in.GetValue(row)[width - 1] & 0x80U) != 0 ? -1 : 0;
      std::memcpy(&units, in.GetValue(row), width);
      out.append_units(units);
    });
  }

  static std::int64_t nanos_in(arrow::TimeUnit::type unit) {
    return static_cast<std::int64_t>(power_of_ten(9 - 3 * static_cast<int>(unit)));
  }

  template <class Stored>
  static TypedArray times_of_day(const arrow::Array& in) {
    const std::int64_t unit = nanos_in(static_cast<const arrow::TimeType&>(*in.type()).unit());
    return by_rows(in, string, [&](Array& out, std::int64_t row) {
      out.append_text(nanosecond_text(in.data()->GetValues<Stored>(1)[row] * unit, false));
    });
  }

  /// Where microseconds cannot hold a value the batch carries text, of which all that fits still reaches its column.
  Result<TypedArray> timestamps(const arrow::TimestampArray& in) const {
    const auto& type = static_cast<const arrow::TimestampType&>(*in.type());
    const bool is_zoned = !type.timezone().empty() || (leaves_ <= instants_.size() && instants_[leaves_ - 1]);
    bool is_exact = true;
    TypedArray out = by_rows(in, is_zoned ? timestamp : timestamp_ntz, [&](Array& micros, std::int64_t row) {
      const Int128 nanos = Int128{in.Value(row)} * nanos_in(type.unit());
      const auto value =
          type.unit() == arrow::TimeUnit::MICRO ? in.Value(row) : static_cast<std::int64_t>(nanos / 1000);
      is_exact = is_exact && Int128{value} * 1000 == nanos;
      micros.append_value(value);
    });
    if (is_exact) return out;
    if (type.unit() != arrow::TimeUnit::NANO)
      return unsupported_type("a " + type.ToString() + " past the year 294,000");
    return by_rows(in, string, [&](Array& texts, std::int64_t row) {
      texts.append_text(nanosecond_text(in.Value(row), true) + (is_zoned ? "Z" : ""));
    });
  }

  Result<TypedArray> take_leaf(const arrow::Array& in) const {
    using Id = arrow::Type;
    const Id::type id = in.type_id();
    if (id == Id::NA) return by_rows(in, void_type, [](Array& out, std::int64_t) { out.append_nulls(1); });
    if (id == Id::BOOL)
      return by_rows(in, boolean,
                     [&](Array& out, std::int64_t row) { out.append_truth(as<arrow::BooleanArray>(in).Value(row)); });
    if (id == Id::INT8) return numbers<std::int8_t>(in, int8);
    if (id == Id::INT16) return numbers<std::int16_t>(in, int16);
    if (id == Id::INT32) return numbers<std::int32_t>(in, int32);
    if (id == Id::INT64 || id == Id::DURATION) return numbers<std::int64_t>(in, int64);
    if (id == Id::UINT8) return numbers<std::uint8_t, std::int16_t>(in, int16);
    if (id == Id::UINT16) return numbers<std::uint16_t, std::int32_t>(in, int32);
    if (id == Id::UINT32) return numbers<std::uint32_t, std::int64_t>(in, int64);
    if (id == Id::UINT64) return numbers<std::uint64_t, Int128>(in, decimal(20, 0));
    if (id == Id::FLOAT) return numbers<float>(in, float32);
    if (id == Id::DOUBLE) return numbers<double>(in, float64);
    if (id == Id::HALF_FLOAT) {
      return by_rows(in, float32, [&](Array& out, std::int64_t row) {
        out.append_value(arrow::util::Float16::FromBits(as<arrow::HalfFloatArray>(in).Value(row)).ToFloat());
      });
    }
    if (arrow::is_decimal(id)) return decimals(as<arrow::FixedSizeBinaryArray>(in));
    if (id == Id::DATE32) return numbers<std::int32_t>(in, date);
    if (id == Id::TIME32) return times_of_day<std::int32_t>(in);
    if (id == Id::TIME64) return times_of_day<std::int64_t>(in);
    if (id == Id::TIMESTAMP) return timestamps(as<arrow::TimestampArray>(in));
    if (arrow::is_binary_like(id)) return bytes<arrow::BinaryArray>(in, id == Id::STRING);
    if (arrow::is_large_binary_like(id)) return bytes<arrow::LargeBinaryArray>(in, id == Id::LARGE_STRING);
    if (arrow::is_binary_view_like(id)) return bytes<arrow::BinaryViewArray>(in, id == Id::STRING_VIEW);
    if (id == Id::FIXED_SIZE_BINARY) return bytes<arrow::FixedSizeBinaryArray>(in, false);
    return unsupported_type("the type " + cited(in.type()->ToString()));
  }

  Result<TypedArray> take_struct(const arrow::StructArray& in) {
    TypedArray out = by_rows(in, Type::structure({}), [](Array& rows, std::int64_t) { rows.validity.append(1, 1); });
    for (int i = 0; i < in.num_fields(); ++i) {
      // Flattened, a field is null wherever its struct is.
      Result<TypedArray> part = take(*in.GetFlattenedField(i).ValueOrDie());
      WIDEN_TRY(part);
      out.type.fields.push_back({spell_out(in.type()->field(i)->name(), false), std::move(part->type)});
      out.array.children.push_back(std::move(part->array));
    }
    return out;
  }

  template <class List>
  Result<TypedArray> take_list(const List& in) {
    const Result<TypedArray> items = take(*in.values());
    WIDEN_TRY(items);
    const bool is_map = in.type_id() == arrow::Type::MAP;
    const Type type =
        is_map ? Type::map(items->type.fields[0].type, items->type.fields[1].type) : Type::array(items->type);
    return by_rows(in, type, [&](Array& out, std::int64_t row) {
      for (std::size_t i = 0; i < out.children.size(); ++i) {
        out.children[i].append_rows(is_map ? items->array.children[i] : items->array,
                                    static_cast<std::size_t>(in.value_offset(row)),
                                    static_cast<std::size_t>(in.value_length(row)));
      }
      out.end_list();
    });
  }

  Result<TypedArray> take_dictionary(const arrow::DictionaryArray& in) {
    const Result<TypedArray> words = take(*in.dictionary());
    WIDEN_TRY(words);
    return by_rows(in, words->type, [&](Array& out, std::int64_t row) {
      out.append_rows(words->array, static_cast<std::size_t>(in.GetValueIndex(row)), 1);
    });
  }

  Result<TypedArray> take_extension(const arrow::ExtensionArray& in) {
    Result<TypedArray> stored = take(*in.storage());
    if (!stored || in.extension_type()->extension_name() != "arrow.uuid") return stored;
    return by_rows(in, string, [&](Array& out, std::int64_t row) {
      out.append_text(uuid_text(stored->array.text(static_cast<std::size_t>(row))));
    });
  }

  std::vector<bool> instants_;
  std::size_t leaves_ = 0;
};

}}}  // namespace widen
