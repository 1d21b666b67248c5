// The part of DuckDB 1.5's C API that widen calls. conda-forge has the library without its header, and the API is
// stable. Each function has a name of its own here and DuckDB's for the linker, so a program may include duckdb.h as
// well.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "widen/base/config.hpp"
#include "widen/columns/arrow_abi.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace duck {

using Count = std::uint64_t;
enum class State : unsigned { success, error };

/// A pointer that only DuckDB looks behind.
using Handle = void*;

/// Only DuckDB reads its members.
struct QueryResult {
  std::array<std::uint64_t, 3> counts;
  std::array<void*, 3> pointers;
};

enum class TypeNumber : unsigned {
  boolean = 1,
  bigint = 5,
  timestamp = 12,
  date = 13,
  hugeint = 16,
  varchar = 17,
  blob = 18,
  decimal = 19,
  list = 24,
  structure = 25,
  map = 26,
  float32 = 10,
  timestamp_tz = 31,
  any = 34,
  null = 36
};
inline constexpr unsigned select_statement = 1;

// clang-format off
State create_config(Handle* config) asm("duckdb_create_config");
State set_config(Handle config, const char* name, const char* value) asm("duckdb_set_config");
void destroy_config(Handle* config) asm("duckdb_destroy_config");
State open_ext(const char* path, Handle* database, Handle config, char** error) asm("duckdb_open_ext");
void close(Handle* database) asm("duckdb_close");
State connect(Handle database, Handle* connection) asm("duckdb_connect");
void disconnect(Handle* connection) asm("duckdb_disconnect");
void interrupt(Handle connection) asm("duckdb_interrupt");

State query(Handle connection, const char* sql, QueryResult* result) asm("duckdb_query");
State prepare(Handle connection, const char* sql, Handle* statement) asm("duckdb_prepare");
const char* prepare_error(Handle statement) asm("duckdb_prepare_error");
unsigned prepared_statement_type(Handle statement) asm("duckdb_prepared_statement_type");
State execute_prepared_streaming(Handle statement, QueryResult* result) asm("duckdb_execute_prepared_streaming");
void destroy_prepare(Handle* statement) asm("duckdb_destroy_prepare");
const char* result_error(QueryResult* result) asm("duckdb_result_error");
Count column_count(QueryResult* result) asm("duckdb_column_count");
const char* column_name(QueryResult* result, Count column) asm("duckdb_column_name");
Handle column_logical_type(QueryResult* result, Count column) asm("duckdb_column_logical_type");
Handle fetch_chunk(QueryResult result) asm("duckdb_fetch_chunk");
void destroy_result(QueryResult* result) asm("duckdb_destroy_result");

Handle create_logical_type(TypeNumber number) asm("duckdb_create_logical_type");
TypeNumber get_type_id(Handle type) asm("duckdb_get_type_id");
Handle list_type_child_type(Handle type) asm("duckdb_list_type_child_type");
Count struct_type_child_count(Handle type) asm("duckdb_struct_type_child_count");
Handle struct_type_child_type(Handle type, Count field) asm("duckdb_struct_type_child_type");
void destroy_logical_type(Handle* type) asm("duckdb_destroy_logical_type");
std::int64_t get_int64(Handle value) asm("duckdb_get_int64");
void destroy_value(Handle* value) asm("duckdb_destroy_value");
Count vector_size() asm("duckdb_vector_size");
Handle data_chunk_get_vector(Handle chunk, Count column) asm("duckdb_data_chunk_get_vector");
void data_chunk_set_size(Handle chunk, Count rows) asm("duckdb_data_chunk_set_size");
void destroy_data_chunk(Handle* chunk) asm("duckdb_destroy_data_chunk");
Handle vector_get_column_type(Handle vector) asm("duckdb_vector_get_column_type");
void vector_reference_vector(Handle to, Handle from) asm("duckdb_vector_reference_vector");

Handle result_get_arrow_options(QueryResult* result) asm("duckdb_result_get_arrow_options");
void destroy_arrow_options(Handle* options) asm("duckdb_destroy_arrow_options");
Handle to_arrow_schema(Handle options, Handle* types, const char** names, Count count, ArrowSchema* out) asm("duckdb_to_arrow_schema");
Handle data_chunk_to_arrow(Handle options, Handle chunk, ArrowArray* out) asm("duckdb_data_chunk_to_arrow");
Handle schema_from_arrow(Handle connection, ArrowSchema* schema, Handle* out) asm("duckdb_schema_from_arrow");
Handle data_chunk_from_arrow(Handle connection, ArrowArray* rows, Handle schema, Handle* out) asm("duckdb_data_chunk_from_arrow");
void destroy_arrow_converted_schema(Handle* schema) asm("duckdb_destroy_arrow_converted_schema");
const char* error_data_message(Handle error) asm("duckdb_error_data_message");
void destroy_error_data(Handle* error) asm("duckdb_destroy_error_data");

Handle create_table_function() asm("duckdb_create_table_function");
void table_function_set_name(Handle function, const char* name) asm("duckdb_table_function_set_name");
void table_function_add_parameter(Handle function, Handle type) asm("duckdb_table_function_add_parameter");
void table_function_set_extra_info(Handle function, void* info, void (*destroy)(void*)) asm("duckdb_table_function_set_extra_info");
void table_function_set_bind(Handle function, void (*bind)(Handle)) asm("duckdb_table_function_set_bind");
void table_function_set_init(Handle function, void (*init)(Handle)) asm("duckdb_table_function_set_init");
void table_function_set_function(Handle function, void (*scan)(Handle, Handle)) asm("duckdb_table_function_set_function");
void table_function_supports_projection_pushdown(Handle function, bool supports) asm("duckdb_table_function_supports_projection_pushdown");
State register_table_function(Handle connection, Handle function) asm("duckdb_register_table_function");
void destroy_table_function(Handle* function) asm("duckdb_destroy_table_function");
void* bind_get_extra_info(Handle call) asm("duckdb_bind_get_extra_info");
Handle bind_get_parameter(Handle call, Count position) asm("duckdb_bind_get_parameter");
void bind_add_result_column(Handle call, const char* name, Handle type) asm("duckdb_bind_add_result_column");
void bind_set_cardinality(Handle call, Count rows, bool is_exact) asm("duckdb_bind_set_cardinality");
void bind_set_bind_data(Handle call, void* data, void (*destroy)(void*)) asm("duckdb_bind_set_bind_data");
void bind_set_error(Handle call, const char* message) asm("duckdb_bind_set_error");
void* init_get_bind_data(Handle call) asm("duckdb_init_get_bind_data");
void init_set_init_data(Handle call, void* data, void (*destroy)(void*)) asm("duckdb_init_set_init_data");
Count init_get_column_count(Handle call) asm("duckdb_init_get_column_count");
Count init_get_column_index(Handle call, Count position) asm("duckdb_init_get_column_index");
void* function_get_extra_info(Handle call) asm("duckdb_function_get_extra_info");
void* function_get_init_data(Handle call) asm("duckdb_function_get_init_data");
void function_set_error(Handle call, const char* message) asm("duckdb_function_set_error");

Handle create_scalar_function() asm("duckdb_create_scalar_function");
void scalar_function_set_name(Handle function, const char* name) asm("duckdb_scalar_function_set_name");
void scalar_function_add_parameter(Handle function, Handle type) asm("duckdb_scalar_function_add_parameter");
void scalar_function_set_return_type(Handle function, Handle type) asm("duckdb_scalar_function_set_return_type");
void scalar_function_set_special_handling(Handle function) asm("duckdb_scalar_function_set_special_handling");
void scalar_function_set_extra_info(Handle function, void* info, void (*destroy)(void*)) asm("duckdb_scalar_function_set_extra_info");
void scalar_function_set_function(Handle function, void (*run)(Handle, Handle, Handle)) asm("duckdb_scalar_function_set_function");
State register_scalar_function(Handle connection, Handle function) asm("duckdb_register_scalar_function");
void destroy_scalar_function(Handle* function) asm("duckdb_destroy_scalar_function");
void* scalar_function_get_extra_info(Handle call) asm("duckdb_scalar_function_get_extra_info");
void scalar_function_set_error(Handle call, const char* message) asm("duckdb_scalar_function_set_error");
void connection_get_arrow_options(Handle connection, Handle* options) asm("duckdb_connection_get_arrow_options");
Handle create_selection_vector(Count size) asm("duckdb_create_selection_vector");
std::uint32_t* selection_vector_get_data_ptr(Handle selection) asm("duckdb_selection_vector_get_data_ptr");
void destroy_selection_vector(Handle selection) asm("duckdb_destroy_selection_vector");
void vector_copy_sel(Handle from, Handle to, Handle selection, Count count, Count from_offset, Count to_offset) asm("duckdb_vector_copy_sel");
// clang-format on

template <void (*Destroy)(Handle*)>
struct Deleter {
  void operator()(Handle handle) const { Destroy(&handle); }
};

template <void (*Destroy)(Handle*)>
using Owner = std::unique_ptr<void, Deleter<Destroy>>;
using LogicalType = Owner<destroy_logical_type>;
using Chunk = Owner<destroy_data_chunk>;

}  // namespace duck

}}}  // namespace widen
