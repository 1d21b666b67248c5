#include "plugins/duckdb/query.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "io/progress.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/rules/sql_text.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<Rows> DuckQuery::run(const Query& tree, std::vector<QueryInput> inputs, const QueryRules& rules,
                            const std::atomic<bool>* stop) {
  for (const QueryInput& input : inputs) {
    const auto& columns = input.schema.fields;
    const auto cut = std::find_if(columns.begin(), columns.end(), has_nul_in_a_name);
    if (cut != columns.end())
      return input_error(errors::query_failed, "The column " + cited(cut->name) + " has a name with the character NUL",
                         "Mend the name, or use `widen read` or `widen cat`");
  }
  const auto query = std::make_shared<DuckQuery>(std::move(inputs));
  WIDEN_TRY(query->connect());
  if (stop != nullptr) query->interrupter_.emplace(query->connection_.get(), query->stop_ = stop);
  const spark::EngineProbe probe = [&](const std::string& sql) { return query->probe(sql); };
  WIDEN_ASSIGN(spark::Translation translation, spark::translate(tree, query->inputs_, rules, probe));
  WIDEN_TRY(query->start(std::move(translation)));
  return Rows{*query->schema_, [query] { return query->next(); }};
}

Status DuckQuery::connect() {
  // With one thread the inputs are called only from the caller's, and rows keep their order.
  constexpr std::array<std::pair<const char*, const char*>, 5> settings{{{"threads", "1"},
                                                                         {"temp_directory", ""},
                                                                         {"enable_external_access", "false"},
                                                                         {"autoinstall_known_extensions", "false"},
                                                                         {"autoload_known_extensions", "false"}}};
  duck::Config* config = nullptr;
  bool is_ready = duck::create_config(&config) == duck::State::success;
  const duck::Owner<duck::Config> config_owner(config);
  for (const auto& [name, value] : settings)
    is_ready = is_ready && duck::set_config(config, name, value) == duck::State::success;
  duck::Database* database = nullptr;
  duck::Connection* connection = nullptr;
  is_ready = is_ready && duck::open_ext(nullptr, &database, config, nullptr) == duck::State::success &&
             duck::connect(database, &connection) == duck::State::success;
  database_.reset(database);
  connection_.reset(connection);
  // DuckDB would take its zone and its calendar from the machine.
  constexpr const char* session = R"(
      SET TimeZone = 'UTC'; SET Calendar = 'gregorian'; SET max_expression_depth = 2000;
      SET lock_configuration = true;
      CREATE MACRO widen_input(n) AS TABLE SELECT * EXCLUDE ("widen: no column") FROM widen_scan(n))";
  is_ready = is_ready && register_inputs() && duck::query(connection, session, nullptr) == duck::State::success;
  return is_ready ? Status() : failure("DuckDB does not start");
}

bool DuckQuery::register_inputs() {
  const duck::Owner<duck::TableFunction> function(duck::create_table_function());
  duck::table_function_set_name(function.get(), "widen_scan");
  duck::table_function_add_parameter(
      function.get(), duck::Owner<duck::Type>(duck::create_logical_type(duck::TypeNumber::bigint)).get());
  duck::table_function_set_extra_info(function.get(), this, nullptr);
  duck::table_function_set_bind(function.get(), bind);
  duck::table_function_set_init(function.get(), begin_scan);
  duck::table_function_set_function(function.get(), scan);
  duck::table_function_supports_projection_pushdown(function.get(), true);
  return duck::register_table_function(connection_.get(), function.get()) == duck::State::success;
}

void DuckQuery::bind(duck::BindCall* call) {
  DuckQuery& query = *static_cast<DuckQuery*>(duck::bind_get_extra_info(call));
  std::vector<QueryInput>& inputs = query.inputs_;
  const duck::Owner<duck::Value> parameter(duck::bind_get_parameter(call, 0));
  const auto number = static_cast<std::size_t>(duck::get_int64(parameter.get()));
  if (number >= inputs.size() || inputs[number].schema.fields.empty())
    return duck::bind_set_error(call, "There is no such input, or it has no columns");
  const Schema& schema = inputs[number].schema;
  DuckInput converter;
  const Status opened = converter.open(query.connection_.get(), schema);
  const Result<std::vector<duck::Owner<duck::Type>>> types = opened ? converter.types_of(schema) : opened.error();
  if (!types) return duck::bind_set_error(call, types.error().message.c_str());
  // A query that only counts asks for the first column, and never looks at it. So that is one which costs nothing.
  duck::bind_add_result_column(call, "widen: no column",
                               duck::Owner<duck::Type>(duck::create_logical_type(duck::TypeNumber::boolean)).get());
  for (std::size_t i = 0; i < schema.fields.size(); ++i)
    duck::bind_add_result_column(call, schema.fields[i].name.c_str(), (*types)[i].get());
  duck::bind_set_cardinality(call, inputs[number].weight, false);
  duck::bind_set_bind_data(call, &inputs[number], nullptr);
}

void DuckQuery::begin_scan(duck::InitCall* call) {
  auto* const pass = new InputPass{static_cast<QueryInput*>(duck::init_get_bind_data(call))};
  duck::init_set_init_data(call, pass, [](void* done) { delete static_cast<InputPass*>(done); });
  for (duck::Count i = 0; i < duck::init_get_column_count(call); ++i)
    pass->columns.push_back(duck::init_get_column_index(call, i) - 1);
}

void DuckQuery::scan(duck::FunctionCall* call, duck::Chunk* out) {
  DuckQuery& query = *static_cast<DuckQuery*>(duck::function_get_extra_info(call));
  const Status status = query.fill(*static_cast<InputPass*>(duck::function_get_init_data(call)), out);
  if (status) return;
  query.input_error_ = status.error();
  duck::function_set_error(call, "An input failed");
}

Status DuckQuery::open_input(InputPass& pass) const {
  const std::vector<Field>& fields = pass.input->schema.fields;
  // The column for counting has become the largest position.
  std::set<duck::Count> asked(pass.columns.begin(), pass.columns.end());
  asked.erase(asked.lower_bound(fields.size()), asked.end());
  Schema wanted;
  for (const duck::Count column : asked) {
    pass.places[column] = wanted.fields.size();
    wanted.fields.push_back(fields[column]);
  }
  WIDEN_ASSIGN(Rows rows, pass.input->open_columns ? pass.input->open_columns(wanted) : pass.input->open());
  if (!are_alike(rows.schema.fields, pass.input->open_columns ? wanted.fields : fields))
    return input_error(errors::file_changed, "An input changed while the query ran", "Run again");
  pass.next = std::move(rows.next);
  return asked.empty() ? Status() : pass.converter.open(connection_.get(), wanted);
}

Status DuckQuery::fill(InputPass& pass, duck::Chunk* out) const {
  if (!pass.next) WIDEN_TRY(open_input(pass));
  while (pass.done == pass.rows.size()) {
    WIDEN_ASSIGN(std::optional<RecordBatch> batch, pass.next());
    if (!batch) return {};
    pass.rows = std::move(batch->arrays);
    pass.done = 0;
  }
  const std::size_t count = std::min<std::size_t>(duck::vector_size(), pass.rows.size() - pass.done);
  Array part(TypeId::structure, {});
  part.validity.append_ones(count);
  for (const auto& [column, place] : pass.places)
    part.children.push_back(pass.rows.children[pass.input->open_columns ? place : column].slice(pass.done, count));
  WIDEN_ASSIGN(duck::Chunk* const chunk, pass.places.empty() ? nullptr : pass.converter.convert(std::move(part)));
  for (std::size_t i = 0; i < pass.columns.size(); ++i) {
    if (const auto found = pass.places.find(pass.columns[i]); found != pass.places.end())
      duck::vector_reference_vector(duck::data_chunk_get_vector(out, i),
                                    duck::data_chunk_get_vector(chunk, found->second));
  }
  duck::data_chunk_set_size(out, count);
  pass.done += count;
  return {};
}

Error DuckQuery::failure(const char* message) const {
  // The engine tries a function on constants as it plans, and passes over a failure there. So one counts only if it is
  // cited.
  const bool is_of_function =
      message != nullptr && std::string_view(message).find(DuckFunction::failure_mark) != std::string_view::npos;
  if (input_error_ || (is_of_function && function_error_)) return input_error_ ? *input_error_ : *function_error_;
  if (const Status going = check_stop(stop_); !going) return going.error();
  std::string text = message == nullptr ? "The query failed" : message;
  // The rest cites the query as it was handed on, which its author would not recognise.
  text.resize(std::min(text.size(), text.find("\nLINE ")));
  std::replace(text.begin(), text.end(), '\n', ' ');
  const bool overflows = text.starts_with("Out of Range Error: Overflow") ||
                         text.find("is out of range for the destination") != std::string::npos;
  return input_error(overflows                              ? errors::arithmetic_overflow
                     : text.starts_with("Conversion Error") ? errors::cast_invalid_input
                                                            : errors::query_failed,
                     text, overflows ? "Cast the operands to a wider type" : "");
}

Status DuckQuery::execute(const std::string& sql, Execution way, duck::QueryResult& result) const {
  if (sql.find('\0') != std::string::npos) return failure("A name has the character NUL");
  duck::Statement* statement = nullptr;
  const duck::State prepared = duck::prepare(connection_.get(), sql.c_str(), &statement);
  const duck::Owner<duck::Statement> owner(statement);
  if (prepared != duck::State::success) return failure(duck::prepare_error(statement));
  if (duck::prepared_statement_type(statement) != duck::select_statement) return failure("It is no query");
  return way(statement, &result) == duck::State::success ? Status() : failure(duck::result_error(&result));
}

Result<RecordBatch> DuckQuery::probe(const std::string& sql) const {
  duck::QueryResult result{};
  const std::unique_ptr<duck::QueryResult, void (*)(duck::QueryResult*)> owner(&result, duck::destroy_result);
  // A result that streams would keep its transaction open, and undo what is registered after it.
  WIDEN_TRY(execute(sql, duck::execute_prepared, result));
  DuckOutput output;
  WIDEN_ASSIGN(const Schema schema, output.open(result));
  const duck::Owner<duck::Chunk> chunk(duck::fetch_chunk(result));
  if (duck::result_error(&result) != nullptr) return failure(duck::result_error(&result));
  WIDEN_ASSIGN(Array rows, chunk ? output.convert(chunk.get()) : Array(TypeId::structure, schema.fields));
  return RecordBatch{std::make_shared<const Schema>(schema), {}, {}, std::move(rows)};
}

Status DuckQuery::start(spark::Translation translation) {
  for (spark::OwnFunction& function : translation.functions) {
    const std::string name = sql_function(functions_.size());
    WIDEN_TRY(functions_.emplace_back(connection_.get(), std::move(function), function_error_).register_as(name));
  }
  WIDEN_TRY(execute(translation.table.sql, duck::execute_prepared_streaming, result_));
  WIDEN_ASSIGN(Schema schema, output_.open(result_));
  UniqueNames names;
  for (std::size_t i = 0; i < schema.fields.size(); ++i)
    schema.fields[i].name = names.take(translation.table.columns[i].name);
  schema_ = std::make_shared<const Schema>(std::move(schema));
  return {};
}

Result<std::optional<RecordBatch>> DuckQuery::next() {
  constexpr std::size_t batch_bytes = std::size_t{4} << 20U;
  RecordBatch batch;
  batch.schema = schema_;
  batch.arrays = Array(TypeId::structure, schema_->fields);
  for (Array& rows = batch.arrays; !is_done_ && rows.bytes() < batch_bytes;) {
    const duck::Owner<duck::Chunk> chunk(duck::fetch_chunk(result_));
    if (input_error_ || duck::result_error(&result_) != nullptr) return failure(duck::result_error(&result_));
    is_done_ = !chunk;
    if (is_done_) break;
    WIDEN_ASSIGN(const Array more, output_.convert(chunk.get()));
    rows.append_rows(more, 0, more.size());
    if (rows.overflows_offsets())
      return input_error(errors::batch_too_large, "A few rows of one column hold more than 2 GiB",
                         "Leave out the largest values");
  }
  batch.summary.rows = batch.rows();
  return batch.rows() == 0 ? std::nullopt : std::optional(std::move(batch));
}

}}}  // namespace widen
