#include "plugins/duckdb/function.hpp"

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status DuckFunction::register_as(const std::string& name) {
  WIDEN_TRY(results_.open(connection_, input_.schema));
  WIDEN_ASSIGN(const std::vector<duck::Owner<duck::Type>> types, results_.types_of(input_.schema));
  const duck::Owner<duck::ScalarFunction> function(duck::create_scalar_function());
  duck::scalar_function_set_name(function.get(), name.c_str());
  duck::scalar_function_add_parameter(function.get(),
                                      duck::Owner<duck::Type>(duck::create_logical_type(duck::TypeNumber::any)).get());
  duck::scalar_function_set_return_type(function.get(), types.front().get());
  // Otherwise the result for a null has no type.
  duck::scalar_function_set_special_handling(function.get());
  duck::scalar_function_set_extra_info(function.get(), this, nullptr);
  duck::scalar_function_set_function(function.get(), call);
  if (duck::register_scalar_function(connection_, function.get()) == duck::State::success) return {};
  return input_error(errors::query_failed,
                     "DuckDB takes no function that gives " + to_ddl(input_.schema.fields[0].type), "");
}

void DuckFunction::call(duck::FunctionCall* info, duck::Chunk* arguments, duck::Vector* out) {
  DuckFunction& function = *static_cast<DuckFunction*>(duck::scalar_function_get_extra_info(info));
  const Status status = function.run(arguments, out);
  if (status) return;
  function.failure_ = status.error();
  duck::scalar_function_set_error(info, "A function failed");
}

Status DuckFunction::run(duck::Chunk* arguments, duck::Vector* out) {
  std::vector<duck::Owner<duck::Type>> types;
  types.emplace_back(duck::vector_get_column_type(duck::data_chunk_get_vector(arguments, 0)));
  duck::ArrowOptions* options = nullptr;
  duck::connection_get_arrow_options(connection_, &options);
  DuckOutput importer;
  WIDEN_ASSIGN(const Schema schema, importer.open(options, types, {"argument"}));
  WIDEN_ASSIGN(Array rows, importer.convert(arguments));
  WIDEN_ASSIGN(Array values, input_.compute(schema.fields[0].type, rows.children[0]));
  const std::size_t count = rows.size();
  rows.children[0] = std::move(values);
  WIDEN_ASSIGN(duck::Chunk* const chunk, results_.convert(std::move(rows)));
  // A copy, since the query may still need these values after the next call.
  const duck::Owner<duck::Selection> all(duck::create_selection_vector(count));
  std::uint32_t* const positions = duck::selection_vector_get_data_ptr(all.get());
  std::iota(positions, positions + count, 0U);
  duck::vector_copy_sel(duck::data_chunk_get_vector(chunk, 0), out, all.get(), count, 0, 0);
  return {};
}

}}}  // namespace widen
