// One query, in a database of its own that sees nothing but the inputs.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/duckdb/rounding_guard.hpp"
#include "widen/adapters/duckdb/vectors.hpp"
#include "widen/columns/cast.hpp"
#include "widen/rules/sql_tokens.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// DuckDB calls a column `CAST(t.a AS INT)` where Spark calls it `a`.
inline std::string spark_name(const std::string& name) {
  const Result<std::vector<SqlToken>> tokens = name.starts_with("CAST(") ? SqlLexer(name).tokens() : Error();
  for (std::size_t at = 2; tokens && at + 1 < tokens->size(); at += 2) {
    const SqlToken& part = (*tokens)[at];
    if (part.kind != SqlKind::word && name[part.begin] != '"') break;
    if ((*tokens)[at + 1].value == "AS") return part.value;
    if ((*tokens)[at + 1].value != ".") break;
  }
  return name;
}

class DuckQuery {
 public:
  static Result<Rows> run(const std::string& sql, std::vector<QueryInput> inputs) {
    for (const QueryInput& input : inputs) {
      const auto& columns = input.schema.fields;
      const auto cut = std::find_if(columns.begin(), columns.end(), has_nul_in_a_name);
      if (cut != columns.end())
        return input_error(errors::query_failed,
                           "The column " + cited(cut->name) + " has a name with the character NUL",
                           "Mend the name, or use `widen read` or `widen cat`");
    }
    const auto query = std::make_shared<DuckQuery>(std::move(inputs));
    WIDEN_TRY(query->connect());
    WIDEN_TRY(query->start(sql));
    return Rows{*query->schema_, [query] { return query->next(); }};
  }

  explicit DuckQuery(std::vector<QueryInput> inputs) : inputs_(std::move(inputs)) {}
  DuckQuery(const DuckQuery&) = delete;
  DuckQuery& operator=(const DuckQuery&) = delete;
  ~DuckQuery() { duckdb_destroy_result(&result_); }

 private:
  using Chunk = DuckOwner<duckdb_data_chunk, duckdb_destroy_data_chunk>;

  /// One pass over an input.
  struct Scan {
    const QueryInput* input;
    std::vector<idx_t> columns{};  ///< For each that the query asks for, its position in `schema`.
    Schema schema{};               ///< Of the rows that the input gives.
    BatchSource next{};
    Array rows{};
    std::size_t done = 0;
  };

  Status connect() {
    // With one thread the inputs are called only from the caller's, and rows keep their order.
    constexpr std::array<std::pair<const char*, const char*>, 6> settings{{{"threads", "1"},
                                                                           {"temp_directory", ""},
                                                                           {"enable_external_access", "false"},
                                                                           {"autoinstall_known_extensions", "false"},
                                                                           {"autoload_known_extensions", "false"},
                                                                           {"lock_configuration", "true"}}};
    duckdb_config config = nullptr;
    bool is_ready = duckdb_create_config(&config) == DuckDBSuccess;
    const DuckOwner<duckdb_config, duckdb_destroy_config> config_owner(config);
    for (const auto& [name, value] : settings)
      is_ready = is_ready && duckdb_set_config(config, name, value) == DuckDBSuccess;
    duckdb_database database = nullptr;
    duckdb_connection connection = nullptr;
    is_ready = is_ready && duckdb_open_ext(nullptr, &database, config, nullptr) == DuckDBSuccess &&
               duckdb_connect(database, &connection) == DuckDBSuccess;
    database_.reset(database);
    connection_.reset(connection);
    is_ready = is_ready && register_inputs() &&
               duckdb_query(connection, "CREATE MACRO to_date(x) AS x::TIMESTAMP::DATE", nullptr) == DuckDBSuccess;
    return is_ready ? Status() : failure("DuckDB does not start");
  }

  bool register_inputs() {
    const DuckOwner<duckdb_table_function, duckdb_destroy_table_function> function(duckdb_create_table_function());
    duckdb_table_function_set_name(function.get(), "widen_input");
    duckdb_table_function_add_parameter(function.get(), duck_type(int64).get());
    duckdb_table_function_set_extra_info(function.get(), this, nullptr);
    duckdb_table_function_set_bind(function.get(), bind);
    duckdb_table_function_set_init(function.get(), begin_scan);
    duckdb_table_function_set_function(function.get(), scan);
    duckdb_table_function_supports_projection_pushdown(function.get(), true);
    return duckdb_register_table_function(connection_.get(), function.get()) == DuckDBSuccess;
  }

  static void bind(duckdb_bind_info call) {
    std::vector<QueryInput>& inputs = static_cast<DuckQuery*>(duckdb_bind_get_extra_info(call))->inputs_;
    const DuckOwner<duckdb_value, duckdb_destroy_value> parameter(duckdb_bind_get_parameter(call, 0));
    const auto number = static_cast<std::size_t>(duckdb_get_int64(parameter.get()));
    if (number >= inputs.size() || inputs[number].schema.fields.empty())
      return duckdb_bind_set_error(call, "There is no such input, or it has no columns");
    for (const Field& field : inputs[number].schema.fields)
      duckdb_bind_add_result_column(call, field.name.c_str(), duck_type(field.type).get());
    duckdb_bind_set_cardinality(call, inputs[number].weight, false);
    duckdb_bind_set_bind_data(call, &inputs[number], nullptr);
  }

  static void begin_scan(duckdb_init_info call) {
    auto* const pass = new Scan{static_cast<QueryInput*>(duckdb_init_get_bind_data(call))};
    duckdb_init_set_init_data(call, pass, [](void* done) { delete static_cast<Scan*>(done); });
    for (idx_t i = 0; i < duckdb_init_get_column_count(call); ++i)
      pass->columns.push_back(duckdb_init_get_column_index(call, i));
  }

  static void scan(duckdb_function_info call, duckdb_data_chunk out) {
    const Status status = fill(*static_cast<Scan*>(duckdb_function_get_init_data(call)), out);
    if (status) return;
    static_cast<DuckQuery*>(duckdb_function_get_extra_info(call))->input_error_ = status.error();
    duckdb_function_set_error(call, "An input failed");
  }

  static Status open_input(Scan& pass) {
    const std::vector<Field>& fields = pass.input->schema.fields;
    std::vector<bool> is_read(fields.size(), !pass.input->open_columns);
    // A query that only counts asks for a row id, which is past the columns, and never looks at it.
    for (const idx_t column : pass.columns) {
      if (column < fields.size()) is_read[column] = true;
    }
    std::vector<idx_t> positions;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      positions.push_back(pass.schema.fields.size());
      if (is_read[i]) pass.schema.fields.push_back(fields[i]);
    }
    for (idx_t& column : pass.columns) column = column < fields.size() ? positions[column] : column;
    Result<Rows> rows = pass.input->open_columns ? pass.input->open_columns(pass.schema) : pass.input->open();
    WIDEN_TRY(rows);
    if (!are_alike(Type::structure(rows->schema.fields), Type::structure(pass.schema.fields)))
      return input_error(errors::file_changed, "An input changed while the query ran", "Run again");
    pass.next = std::move(rows->next);
    return {};
  }

  static Status fill(Scan& pass, duckdb_data_chunk out) {
    if (!pass.next) WIDEN_TRY(open_input(pass));
    while (pass.done == pass.rows.size()) {
      Result<std::optional<RecordBatch>> batch = pass.next();
      WIDEN_TRY(batch);
      if (!*batch) return {};
      pass.rows = std::move((*batch)->columns);
      pass.done = 0;
    }
    const std::vector<Field>& fields = pass.schema.fields;
    const std::size_t count = std::min<std::size_t>(duckdb_vector_size(), pass.rows.size() - pass.done);
    for (std::size_t i = 0; i < pass.columns.size(); ++i) {
      const idx_t column = pass.columns[i];
      if (column < fields.size())
        fill_vector(fields[column].type, pass.rows.children[column], pass.done, count,
                    duckdb_data_chunk_get_vector(out, i));
    }
    duckdb_data_chunk_set_size(out, count);
    pass.done += count;
    return {};
  }

  Error failure(const char* message) const {
    if (input_error_) return *input_error_;
    std::string text = message == nullptr ? "The query failed" : message;
    // The rest cites the query as it was handed on, which its author would not recognise.
    text.resize(std::min(text.size(), text.find("\nLINE ")));
    std::replace(text.begin(), text.end(), '\n', ' ');
    if (text.starts_with("Parser Error")) return usage_error(errors::parse_syntax_error, text, "");
    const bool is_unresolved =
        text.starts_with("Binder Error") && text.find(" column") != std::string::npos &&
        (text.find("not found") != std::string::npos || text.find("not have") != std::string::npos);
    return input_error(is_unresolved                          ? errors::unresolved_column_with_suggestion
                       : text.starts_with("Conversion Error") ? errors::cast_invalid_input
                                                              : errors::query_failed,
                       text, "");
  }

  Status start(const std::string& sql) {
    if (sql.find('\0') != std::string::npos) return failure("A name has the character NUL");
    if (has_guard(sql) && duckdb_query(connection_.get(), guard_macros, nullptr) != DuckDBSuccess)
      return failure("DuckDB does not start");
    duckdb_prepared_statement statement = nullptr;
    const duckdb_state prepared = duckdb_prepare(connection_.get(), sql.c_str(), &statement);
    const DuckOwner<duckdb_prepared_statement, duckdb_destroy_prepare> owner(statement);
    if (prepared != DuckDBSuccess) return failure(duckdb_prepare_error(statement));
    if (duckdb_prepared_statement_type(statement) != DUCKDB_STATEMENT_TYPE_SELECT) return failure("It is no query");
    if (duckdb_execute_prepared_streaming(statement, &result_) != DuckDBSuccess)
      return failure(duckdb_result_error(&result_));
    Schema schema;
    UniqueNames names;
    for (idx_t i = 0; i < duckdb_column_count(&result_); ++i) {
      Result<Type> type = type_from_duck(DuckType(duckdb_column_logical_type(&result_, i)));
      WIDEN_TRY(type);
      const std::string name = duckdb_column_name(&result_, i);
      schema.fields.push_back({names.take(spark_name(has_guard(sql) ? without_guards(name) : name)), *std::move(type)});
    }
    schema_ = std::make_shared<const Schema>(std::move(schema));
    return {};
  }

  Result<std::optional<RecordBatch>> next() {
    constexpr std::size_t batch_bytes = std::size_t{4} << 20U;
    RecordBatch batch{schema_, {}, {}, {TypeId::structure, schema_->fields}};
    while (!is_done_ && batch.columns.bytes() < batch_bytes) {
      const Chunk chunk(duckdb_result_is_streaming(result_) ? duckdb_stream_fetch_chunk(result_)
                                                            : duckdb_result_get_chunk(result_, chunks_++));
      if (input_error_ || duckdb_result_error(&result_) != nullptr) return failure(duckdb_result_error(&result_));
      const std::size_t count = chunk ? duckdb_data_chunk_get_size(chunk.get()) : 0;
      is_done_ = count == 0;
      for (std::size_t i = 0; i < schema_->fields.size() && !is_done_; ++i) {
        WIDEN_TRY(append_vector(schema_->fields[i].type, duckdb_data_chunk_get_vector(chunk.get(), i), 0, count,
                                batch.columns.children[i]));
      }
      batch.columns.validity.append_ones(count);
      WIDEN_TRY(check_offsets(batch.columns));
    }
    batch.summary.rows = batch.rows();
    return batch.rows() == 0 ? std::nullopt : std::optional(std::move(batch));
  }

  std::vector<QueryInput> inputs_;
  std::optional<Error> input_error_;
  DuckOwner<duckdb_database, duckdb_close> database_;
  DuckOwner<duckdb_connection, duckdb_disconnect> connection_;
  duckdb_result result_{};
  std::shared_ptr<const Schema> schema_;
  idx_t chunks_ = 0;
  bool is_done_ = false;
};

}}}  // namespace widen
