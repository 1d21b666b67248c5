#include "plugins/duckdb/exchange.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "widen/detail/base/errors.hpp"
#include "widen/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

Error unsupported_result(const std::string& what) {
  return input_error(errors::unsupported_data_type, "The query gives " + what,
                     "Cast it to a type of Spark, such as STRING");
}

/// On its way to Arrow, another type could lose its zone or its sign, or become opaque bytes.
bool is_type_of_spark(duck::Type* type) {
  using duck::TypeNumber;
  const TypeNumber number = duck::get_type_id(type);
  if (number == TypeNumber::list || number == TypeNumber::map)
    return is_type_of_spark(duck::Owner<duck::Type>(duck::list_type_child_type(type)).get());
  for (duck::Count i = 0; number == TypeNumber::structure && i < duck::struct_type_child_count(type); ++i) {
    if (!is_type_of_spark(duck::Owner<duck::Type>(duck::struct_type_child_type(type, i)).get())) return false;
  }
  const auto is_within = [number](TypeNumber first, TypeNumber last) { return number >= first && number <= last; };
  return is_within(TypeNumber::boolean, TypeNumber::bigint) || is_within(TypeNumber::float32, TypeNumber::date) ||
         is_within(TypeNumber::hugeint, TypeNumber::decimal) || number == TypeNumber::structure ||
         number == TypeNumber::timestamp_tz || number == TypeNumber::null;
}

bool has_nameless_field(const Field& field) {
  return std::any_of(field.type.fields.begin(), field.type.fields.end(),
                     [](const Field& part) { return part.name.empty() || has_nameless_field(part); });
}

/// DuckDB has the largest date or time, and its negative, stand for infinity.
bool has_infinite_time(const Array& column) {
  const Int128 infinity = column.id == TypeId::date ? INT32_MAX : INT64_MAX;
  for (std::size_t row = 0; is_temporal({column.id}) && row < column.size(); ++row) {
    if (column.units(row) == infinity || column.units(row) == -infinity) return true;
  }
  return std::any_of(column.children.begin(), column.children.end(), has_infinite_time);
}

}  // namespace

Status outcome_of(duck::ErrorData* returned) {
  const duck::Owner<duck::ErrorData> error(returned);
  return error ? input_error(errors::query_failed, duck::error_data_message(returned), "") : Status();
}

Status DuckInput::open(duck::Connection* connection, const Schema& schema) {
  connection_ = connection;
  Released<ArrowSchema> exported;
  export_schema(schema, &exported.value);
  duck::ConvertedSchema* converted = nullptr;
  WIDEN_TRY(outcome_of(duck::schema_from_arrow(connection, &exported.value, &converted)));
  schema_.reset(converted);
  return {};
}

Result<duck::Chunk*> DuckInput::convert(Array rows) {
  chunk_.reset();
  export_array(std::move(rows), exported_.emplace().value);
  // DuckDB would release the array with its first column, even while the others still point into it.
  ArrowArray borrowed = exported_->value;
  borrowed.release = nullptr;
  duck::Chunk* chunk = nullptr;
  WIDEN_TRY(outcome_of(duck::data_chunk_from_arrow(connection_, &borrowed, schema_.get(), &chunk)));
  chunk_.reset(chunk);
  return chunk;
}

Result<std::vector<duck::Owner<duck::Type>>> DuckInput::types_of(const Schema& schema) {
  Array nulls(TypeId::structure, schema.fields);
  nulls.validity.append_ones(1);
  for (Array& column : nulls.children) column.append_nulls(1);
  WIDEN_ASSIGN(duck::Chunk* const sample, convert(std::move(nulls)));
  std::vector<duck::Owner<duck::Type>> types;
  for (std::size_t i = 0; i < schema.fields.size(); ++i)
    types.emplace_back(duck::vector_get_column_type(duck::data_chunk_get_vector(sample, i)));
  return types;
}

Result<Schema> DuckOutput::open(duck::QueryResult& result) {
  std::vector<duck::Owner<duck::Type>> types;
  std::vector<std::string> names;
  for (duck::Count i = 0; i < duck::column_count(&result); ++i) {
    types.emplace_back(duck::column_logical_type(&result, i));
    names.emplace_back(duck::column_name(&result, i));
  }
  return open(duck::result_get_arrow_options(&result), types, names);
}

Result<Schema> DuckOutput::open(duck::ArrowOptions* options, const std::vector<duck::Owner<duck::Type>>& owners,
                                const std::vector<std::string>& names) {
  options_.reset(options);
  std::vector<duck::Type*> types;
  std::vector<const char*> texts;
  for (const duck::Owner<duck::Type>& type : owners) {
    texts.push_back(names[types.size()].c_str());
    if (!is_type_of_spark(types.emplace_back(type.get())))
      return unsupported_result("a type that a table cannot have, such as INTERVAL, TIME, UUID or an unsigned integer");
  }
  WIDEN_TRY(
      outcome_of(duck::to_arrow_schema(options_.get(), types.data(), texts.data(), types.size(), &exported_.value)));
  WIDEN_TRY(schema_ = import_schema(&exported_.value));
  if (std::any_of(schema_->fields.begin(), schema_->fields.end(), has_nameless_field))
    return unsupported_result("a struct without names; named_struct gives them");
  return schema_;
}

Result<Array> DuckOutput::convert(duck::Chunk* chunk) const {
  Released<ArrowArray> columns;
  WIDEN_TRY(outcome_of(duck::data_chunk_to_arrow(options_.get(), chunk, &columns.value)));
  WIDEN_ASSIGN(RecordBatch batch, import_columns(&exported_.value, &columns.value));
  // A HUGEINT comes as DECIMAL(38,0), and the import falls back to text where that is too little.
  if (!are_alike(batch.schema->fields, schema_->fields)) return unsupported_result("an integer of over 38 digits");
  if (has_infinite_time(batch.arrays)) return unsupported_result("an infinite date or time");
  return std::move(batch.arrays);
}

}}}  // namespace widen
