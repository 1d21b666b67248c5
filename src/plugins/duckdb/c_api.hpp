// The part of DuckDB 1.5's C API that widen calls. conda-forge has the library without its header, and the API is
// stable. Each function has a name of its own here and DuckDB's for the linker, so a program may include duckdb.h as
// well.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "widen/detail/base/config.hpp"
#include "widen/detail/columns/arrow_abi.h"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace duck {

using Count = std::uint64_t;
enum class State : unsigned { success, error };

// Only DuckDB looks behind a pointer to one of these.
struct ArrowOptions;
struct BindCall;
struct Chunk;
struct Config;
struct Connection;
struct ConvertedSchema;
struct Database;
struct ErrorData;
struct FunctionCall;
struct InitCall;
struct ScalarFunction;
struct Selection;
struct Statement;
struct TableFunction;
struct Type;
struct Value;
struct Vector;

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
State create_config(Config** config) asm("duckdb_create_config");
State set_config(Config* config, const char* name, const char* value) asm("duckdb_set_config");
void destroy_config(Config** config) asm("duckdb_destroy_config");
State open_ext(const char* path, Database** database, Config* config, char** error) asm("duckdb_open_ext");
void close(Database** database) asm("duckdb_close");
State connect(Database* database, Connection** connection) asm("duckdb_connect");
void disconnect(Connection** connection) asm("duckdb_disconnect");
void interrupt(Connection* connection) asm("duckdb_interrupt");

State query(Connection* connection, const char* sql, QueryResult* result) asm("duckdb_query");
State prepare(Connection* connection, const char* sql, Statement** statement) asm("duckdb_prepare");
const char* prepare_error(Statement* statement) asm("duckdb_prepare_error");
unsigned prepared_statement_type(Statement* statement) asm("duckdb_prepared_statement_type");
State execute_prepared(Statement* statement, QueryResult* result) asm("duckdb_execute_prepared");
State execute_prepared_streaming(Statement* statement, QueryResult* result) asm("duckdb_execute_prepared_streaming");
void destroy_prepare(Statement** statement) asm("duckdb_destroy_prepare");
const char* result_error(QueryResult* result) asm("duckdb_result_error");
Count column_count(QueryResult* result) asm("duckdb_column_count");
const char* column_name(QueryResult* result, Count column) asm("duckdb_column_name");
Type* column_logical_type(QueryResult* result, Count column) asm("duckdb_column_logical_type");
Chunk* fetch_chunk(QueryResult result) asm("duckdb_fetch_chunk");
void destroy_result(QueryResult* result) asm("duckdb_destroy_result");

Type* create_logical_type(TypeNumber number) asm("duckdb_create_logical_type");
TypeNumber get_type_id(Type* type) asm("duckdb_get_type_id");
Type* list_type_child_type(Type* type) asm("duckdb_list_type_child_type");
Count struct_type_child_count(Type* type) asm("duckdb_struct_type_child_count");
Type* struct_type_child_type(Type* type, Count field) asm("duckdb_struct_type_child_type");
void destroy_logical_type(Type** type) asm("duckdb_destroy_logical_type");
std::int64_t get_int64(Value* value) asm("duckdb_get_int64");
void destroy_value(Value** value) asm("duckdb_destroy_value");
Count vector_size() asm("duckdb_vector_size");
Vector* data_chunk_get_vector(Chunk* chunk, Count column) asm("duckdb_data_chunk_get_vector");
Count data_chunk_get_column_count(Chunk* chunk) asm("duckdb_data_chunk_get_column_count");
void data_chunk_set_size(Chunk* chunk, Count rows) asm("duckdb_data_chunk_set_size");
void destroy_data_chunk(Chunk** chunk) asm("duckdb_destroy_data_chunk");
Type* vector_get_column_type(Vector* vector) asm("duckdb_vector_get_column_type");
void vector_reference_vector(Vector* to, Vector* from) asm("duckdb_vector_reference_vector");

ArrowOptions* result_get_arrow_options(QueryResult* result) asm("duckdb_result_get_arrow_options");
void destroy_arrow_options(ArrowOptions** options) asm("duckdb_destroy_arrow_options");
ErrorData* to_arrow_schema(ArrowOptions* options, Type** types, const char** names, Count count, ArrowSchema* out) asm("duckdb_to_arrow_schema");
ErrorData* data_chunk_to_arrow(ArrowOptions* options, Chunk* chunk, ArrowArray* out) asm("duckdb_data_chunk_to_arrow");
ErrorData* schema_from_arrow(Connection* connection, ArrowSchema* schema, ConvertedSchema** out) asm("duckdb_schema_from_arrow");
ErrorData* data_chunk_from_arrow(Connection* connection, ArrowArray* rows, ConvertedSchema* schema, Chunk** out) asm("duckdb_data_chunk_from_arrow");
void destroy_arrow_converted_schema(ConvertedSchema** schema) asm("duckdb_destroy_arrow_converted_schema");
const char* error_data_message(ErrorData* error) asm("duckdb_error_data_message");
void destroy_error_data(ErrorData** error) asm("duckdb_destroy_error_data");

TableFunction* create_table_function() asm("duckdb_create_table_function");
void table_function_set_name(TableFunction* function, const char* name) asm("duckdb_table_function_set_name");
void table_function_add_parameter(TableFunction* function, Type* type) asm("duckdb_table_function_add_parameter");
void table_function_set_extra_info(TableFunction* function, void* info, void (*destroy)(void*)) asm("duckdb_table_function_set_extra_info");
void table_function_set_bind(TableFunction* function, void (*bind)(BindCall*)) asm("duckdb_table_function_set_bind");
void table_function_set_init(TableFunction* function, void (*init)(InitCall*)) asm("duckdb_table_function_set_init");
void table_function_set_function(TableFunction* function, void (*scan)(FunctionCall*, Chunk*)) asm("duckdb_table_function_set_function");
void table_function_supports_projection_pushdown(TableFunction* function, bool supports) asm("duckdb_table_function_supports_projection_pushdown");
State register_table_function(Connection* connection, TableFunction* function) asm("duckdb_register_table_function");
void destroy_table_function(TableFunction** function) asm("duckdb_destroy_table_function");
void* bind_get_extra_info(BindCall* call) asm("duckdb_bind_get_extra_info");
Value* bind_get_parameter(BindCall* call, Count position) asm("duckdb_bind_get_parameter");
void bind_add_result_column(BindCall* call, const char* name, Type* type) asm("duckdb_bind_add_result_column");
void bind_set_cardinality(BindCall* call, Count rows, bool is_exact) asm("duckdb_bind_set_cardinality");
void bind_set_bind_data(BindCall* call, void* data, void (*destroy)(void*)) asm("duckdb_bind_set_bind_data");
void bind_set_error(BindCall* call, const char* message) asm("duckdb_bind_set_error");
void* init_get_bind_data(InitCall* call) asm("duckdb_init_get_bind_data");
void init_set_init_data(InitCall* call, void* data, void (*destroy)(void*)) asm("duckdb_init_set_init_data");
Count init_get_column_count(InitCall* call) asm("duckdb_init_get_column_count");
Count init_get_column_index(InitCall* call, Count position) asm("duckdb_init_get_column_index");
void* function_get_extra_info(FunctionCall* call) asm("duckdb_function_get_extra_info");
void* function_get_init_data(FunctionCall* call) asm("duckdb_function_get_init_data");
void function_set_error(FunctionCall* call, const char* message) asm("duckdb_function_set_error");

ScalarFunction* create_scalar_function() asm("duckdb_create_scalar_function");
void scalar_function_set_name(ScalarFunction* function, const char* name) asm("duckdb_scalar_function_set_name");
void scalar_function_set_varargs(ScalarFunction* function, Type* type) asm("duckdb_scalar_function_set_varargs");
void scalar_function_set_return_type(ScalarFunction* function, Type* type) asm("duckdb_scalar_function_set_return_type");
void scalar_function_set_special_handling(ScalarFunction* function) asm("duckdb_scalar_function_set_special_handling");
void scalar_function_set_volatile(ScalarFunction* function) asm("duckdb_scalar_function_set_volatile");
void scalar_function_set_extra_info(ScalarFunction* function, void* info, void (*destroy)(void*)) asm("duckdb_scalar_function_set_extra_info");
void scalar_function_set_function(ScalarFunction* function, void (*run)(FunctionCall*, Chunk*, Vector*)) asm("duckdb_scalar_function_set_function");
State register_scalar_function(Connection* connection, ScalarFunction* function) asm("duckdb_register_scalar_function");
void destroy_scalar_function(ScalarFunction** function) asm("duckdb_destroy_scalar_function");
void* scalar_function_get_extra_info(FunctionCall* call) asm("duckdb_scalar_function_get_extra_info");
void scalar_function_set_error(FunctionCall* call, const char* message) asm("duckdb_scalar_function_set_error");
void connection_get_arrow_options(Connection* connection, ArrowOptions** options) asm("duckdb_connection_get_arrow_options");
Selection* create_selection_vector(Count size) asm("duckdb_create_selection_vector");
std::uint32_t* selection_vector_get_data_ptr(Selection* selection) asm("duckdb_selection_vector_get_data_ptr");
void destroy_selection_vector(Selection* selection) asm("duckdb_destroy_selection_vector");
void vector_copy_sel(Vector* from, Vector* to, Selection* selection, Count count, Count from_offset, Count to_offset) asm("duckdb_vector_copy_sel");
// clang-format on

/// Hands each kind of object back to DuckDB by its own function.
struct Deleter {
  void operator()(ArrowOptions* owned) const { destroy_arrow_options(&owned); }
  void operator()(Chunk* owned) const { destroy_data_chunk(&owned); }
  void operator()(Config* owned) const { destroy_config(&owned); }
  void operator()(Connection* owned) const { disconnect(&owned); }
  void operator()(ConvertedSchema* owned) const { destroy_arrow_converted_schema(&owned); }
  void operator()(Database* owned) const { close(&owned); }
  void operator()(ErrorData* owned) const { destroy_error_data(&owned); }
  void operator()(ScalarFunction* owned) const { destroy_scalar_function(&owned); }
  void operator()(Statement* owned) const { destroy_prepare(&owned); }
  void operator()(TableFunction* owned) const { destroy_table_function(&owned); }
  void operator()(Type* owned) const { destroy_logical_type(&owned); }
  void operator()(Value* owned) const { destroy_value(&owned); }
  void operator()(Selection* owned) const { destroy_selection_vector(owned); }
};

template <class T>
using Owner = std::unique_ptr<T, Deleter>;

}}}}  // namespace widen
