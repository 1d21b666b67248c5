#include "plugins/duckdb/function.hpp"

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status DuckFunction::register_as(const std::string& name) {
  const Schema result{{{"result", function_.result}}};
  WIDEN_TRY(results_.open(connection_, result));
  WIDEN_ASSIGN(const std::vector<duck::Owner<duck::Type>> types, results_.types_of(result));
  const duck::Owner<duck::ScalarFunction> function(duck::create_scalar_function());
  duck::scalar_function_set_name(function.get(), name.c_str());
  duck::scalar_function_set_varargs(function.get(),
                                    duck::Owner<duck::Type>(duck::create_logical_type(duck::TypeNumber::any)).get());
  duck::scalar_function_set_return_type(function.get(), types.front().get());
  // Otherwise the result for a null has no type.
  duck::scalar_function_set_special_handling(function.get());
  if (function_.always_fails) duck::scalar_function_set_volatile(function.get());
  duck::scalar_function_set_extra_info(function.get(), this, nullptr);
  duck::scalar_function_set_function(function.get(), call);
  if (duck::register_scalar_function(connection_, function.get()) == duck::State::success) return {};
  return input_error(errors::query_failed, "DuckDB takes no function that gives " + to_ddl(function_.result), "");
}

void DuckFunction::call(duck::FunctionCall* info, duck::Chunk* arguments, duck::Vector* out) {
  DuckFunction& function = *static_cast<DuckFunction*>(duck::scalar_function_get_extra_info(info));
  const Status status = function.run(arguments, out);
  if (status) return;
  function.failure_ = status.error();
  duck::scalar_function_set_error(info, failure_mark);
}

Status DuckFunction::run(duck::Chunk* arguments, duck::Vector* out) {
  std::vector<duck::Owner<duck::Type>> types;
  std::vector<std::string> names;
  while (types.size() < duck::data_chunk_get_column_count(arguments)) {
    names.push_back(std::to_string(types.size()));
    types.emplace_back(duck::vector_get_column_type(duck::data_chunk_get_vector(arguments, types.size())));
  }
  duck::ArrowOptions* options = nullptr;
  duck::connection_get_arrow_options(connection_, &options);
  DuckOutput importer;
  WIDEN_TRY(importer.open(options, types, names));
  WIDEN_ASSIGN(Array rows, importer.convert(arguments));
  WIDEN_ASSIGN(Array values, function_.compute(rows.children));
  const std::size_t count = rows.size();
  rows.children.resize(1);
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
