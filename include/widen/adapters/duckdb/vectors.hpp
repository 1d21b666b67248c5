// widen's arrays as DuckDB's vectors, and back.
#pragma once

#include <duckdb.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "widen/adapters/io/libraries.hpp"
#include "widen/values/number.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

template <auto Destroy>
struct DuckDeleter {
  template <class Handle>
  void operator()(Handle handle) const {
    Destroy(&handle);
  }
};
template <class Handle, auto Destroy>
using DuckOwner = std::unique_ptr<std::remove_pointer_t<Handle>, DuckDeleter<Destroy>>;
using DuckType = DuckOwner<duckdb_logical_type, duckdb_destroy_logical_type>;

/// DuckDB's own bare NULL is an INTEGER too.
inline constexpr std::array<std::pair<duckdb_type, Scalar>, 13> duck_scalars{{{DUCKDB_TYPE_BOOLEAN, boolean},
                                                                              {DUCKDB_TYPE_TINYINT, int8},
                                                                              {DUCKDB_TYPE_SMALLINT, int16},
                                                                              {DUCKDB_TYPE_INTEGER, int32},
                                                                              {DUCKDB_TYPE_BIGINT, int64},
                                                                              {DUCKDB_TYPE_FLOAT, float32},
                                                                              {DUCKDB_TYPE_DOUBLE, float64},
                                                                              {DUCKDB_TYPE_DATE, date},
                                                                              {DUCKDB_TYPE_TIMESTAMP_TZ, timestamp},
                                                                              {DUCKDB_TYPE_TIMESTAMP, timestamp_ntz},
                                                                              {DUCKDB_TYPE_VARCHAR, string},
                                                                              {DUCKDB_TYPE_BLOB, binary},
                                                                              {DUCKDB_TYPE_INTEGER, void_type}}};

inline DuckType duck_type(const Type& type) {
  std::vector<DuckType> owners;
  std::vector<duckdb_logical_type> parts;
  std::vector<const char*> names;
  for (const Field& field : type.fields) {
    parts.push_back(owners.emplace_back(duck_type(field.type)).get());
    names.push_back(field.name.c_str());
  }
  if (type.id() == TypeId::array) return DuckType(duckdb_create_list_type(parts[0]));
  if (type.id() == TypeId::map) return DuckType(duckdb_create_map_type(parts[0], parts[1]));
  if (type.is_nested()) return DuckType(duckdb_create_struct_type(parts.data(), names.data(), parts.size()));
  if (type.id() == TypeId::decimal)
    return DuckType(duckdb_create_decimal_type(type.scalar.precision, type.scalar.scale));
  const auto* const found = std::find_if(duck_scalars.begin(), duck_scalars.end(),
                                         [&](const auto& known) { return known.second == type.scalar; });
  return DuckType(duckdb_create_logical_type(found->first));
}

inline Error unsupported_result(const std::string& what) {
  return input_error(errors::unsupported_data_type, "The query gives " + what,
                     "Cast it to a type of Spark, such as STRING");
}

inline Result<Type> type_from_duck(const DuckType& owner) {
  auto* const type = owner.get();
  const duckdb_type id = duckdb_get_type_id(type);
  if (id == DUCKDB_TYPE_DECIMAL) return Type(decimal(duckdb_decimal_width(type), duckdb_decimal_scale(type)));
  if (id == DUCKDB_TYPE_HUGEINT) return Type(decimal(max_decimal_precision, 0));
  if (id == DUCKDB_TYPE_LIST || id == DUCKDB_TYPE_MAP) {
    Result<Type> item = type_from_duck(DuckType(duckdb_list_type_child_type(type)));
    WIDEN_TRY(item);
    return id == DUCKDB_TYPE_LIST ? Type::array(*item) : Type::map(item->fields[0].type, item->fields[1].type);
  }
  if (id == DUCKDB_TYPE_STRUCT) {
    std::vector<Field> fields;
    for (idx_t i = 0; i < duckdb_struct_type_child_count(type); ++i) {
      const std::unique_ptr<char, decltype(&duckdb_free)> name(duckdb_struct_type_child_name(type, i), duckdb_free);
      if (*name == '\0') return unsupported_result("a struct without names; named_struct gives them");
      Result<Type> part = type_from_duck(DuckType(duckdb_struct_type_child_type(type, i)));
      WIDEN_TRY(part);
      fields.push_back({name.get(), *std::move(part)});
    }
    return Type::structure(std::move(fields));
  }
  for (const auto& [known, scalar] : duck_scalars) {
    if (known == id) return Type(scalar);
  }
  return unsupported_result("a type that a table cannot have, such as INTERVAL, TIME, UUID or an unsigned integer");
}

/// DuckDB keeps a decimal in the least integer that holds it.
constexpr std::size_t duck_width(Scalar type) {
  if (type.id != TypeId::decimal) return value_width(type.id);
  return type.precision <= 4 ? 2 : type.precision <= 9 ? 4 : type.precision <= 18 ? 8 : 16;
}

/// The vector that holds one of a nested type's fields.
inline duckdb_vector duck_part(duckdb_vector vector, TypeId id, std::size_t field) {
  if (id != TypeId::structure) vector = duckdb_list_vector_get_child(vector);
  return id == TypeId::array ? vector : duckdb_struct_vector_get_child(vector, field);
}

inline void fill_vector(const Type& type, const Array& in, std::size_t first, std::size_t count, duckdb_vector out) {
  const bool is_list = type.is_nested() && type.id() != TypeId::structure;
  const std::size_t width = duck_width(type.scalar);
  auto* const data = static_cast<char*>(duckdb_vector_get_data(out));
  for (std::size_t at = 0, row = first; at < count; ++at, ++row) {
    if (is_list)
      store(data + at * sizeof(duckdb_list_entry),
            duckdb_list_entry{in.offset(row) - in.offset(first), in.offset(row + 1) - in.offset(row)});
    if (!in.validity[row]) {
      duckdb_vector_ensure_validity_writable(out);
      duckdb_validity_set_row_invalid(duckdb_vector_get_validity(out), at);
    } else if (type == boolean) {
      data[at] = in.truths[row] ? 1 : 0;
    } else if (width != 0) {
      std::memcpy(data + at * width, in.bytes_at(row).data(), width);  // Little-endian.
    } else if (!type.is_nested()) {
      duckdb_vector_assign_string_element_len(out, at, in.text(row).data(), in.text(row).size());
    }
  }
  if (is_list) {
    count = in.offset(first + count) - in.offset(first);
    first = in.offset(first);
    duckdb_list_vector_reserve(out, count);
    duckdb_list_vector_set_size(out, count);
  }
  for (std::size_t i = 0; i < type.fields.size(); ++i)
    fill_vector(type.fields[i].type, in.children[i], first, count, duck_part(out, type.id(), i));
}

inline Status append_duck_number(Scalar type, const char* bytes, Array& out) {
  const std::size_t width = duck_width(type);
  Int128 units = (static_cast<unsigned char>(bytes[width - 1]) & 0x80U) != 0 ? -1 : 0;
  std::memcpy(&units, bytes, width);
  const Int128 size = units < 0 ? ~units : units - 1;  // One less than its magnitude.
  if (type.id == TypeId::decimal && size >= static_cast<Int128>(power_of_ten(type.precision)) - 1)
    return unsupported_result("an integer of over 38 digits");
  if (is_temporal(type) && size == (type == date ? INT32_MAX : INT64_MAX) - 1)
    return unsupported_result("an infinite date or time");
  out.append_units(units);
  return {};
}

inline Status append_vector(const Type& type, duckdb_vector in, std::size_t first, std::size_t count, Array& out) {
  const auto* const data = static_cast<const char*>(duckdb_vector_get_data(in));
  std::uint64_t* const validity = duckdb_vector_get_validity(in);
  for (std::size_t row = first; row < first + count; ++row) {
    if (!duckdb_validity_row_is_valid(validity, row)) {
      out.append_nulls(1);
    } else if (type == boolean) {
      out.append_truth(data[row] != 0);
    } else if (value_width(type.id()) != 0) {
      WIDEN_TRY(append_duck_number(type.scalar, data + row * duck_width(type.scalar), out));
    } else if (!type.is_nested()) {
      const auto text = load<duckdb_string_t>(data + row * sizeof(duckdb_string_t));
      out.append_text({duckdb_string_is_inlined(text) ? text.value.inlined.inlined : text.value.pointer.ptr,
                       text.value.inlined.length});
    } else {
      const bool is_struct = type.id() == TypeId::structure;
      const auto items =
          is_struct ? duckdb_list_entry{row, 1} : load<duckdb_list_entry>(data + row * sizeof(duckdb_list_entry));
      for (std::size_t i = 0; i < type.fields.size(); ++i) {
        WIDEN_TRY(append_vector(type.fields[i].type, duck_part(in, type.id(), i), items.offset, items.length,
                                out.children[i]));
      }
      is_struct ? out.validity.append(1, 1) : out.end_list();
    }
  }
  return {};
}

}}}  // namespace widen
