// Rows go into DuckDB and come out of it as Arrow, through the C Data interface.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugins/duckdb/c_api.hpp"
#include "widen/detail/columns/array.hpp"
#include "widen/detail/columns/released.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// DuckDB's conversions return an error, or null.
Status outcome_of(duck::ErrorData* returned);

/// Hands DuckDB one chunk of rows after the other.
class DuckInput {
 public:
  Status open(duck::Connection* connection, const Schema& schema);

  /// The chunk's vectors point into the rows, and hold until the next call.
  Result<duck::Chunk*> convert(Array rows);

  /// DuckDB tells which of its types stand for Arrow's only by converting a row.
  Result<std::vector<duck::Owner<duck::Type>>> types_of(const Schema& schema);

 private:
  duck::Connection* connection_ = nullptr;
  duck::Owner<duck::ConvertedSchema> schema_;
  std::optional<Released<ArrowArray>> exported_;
  duck::Owner<duck::Chunk> chunk_;
};

/// Takes the chunks of a query's result.
class DuckOutput {
 public:
  /// The columns have DuckDB's names.
  Result<Schema> open(duck::QueryResult& result);

  /// It takes the options over.
  Result<Schema> open(duck::ArrowOptions* options, const std::vector<duck::Owner<duck::Type>>& owners,
                      const std::vector<std::string>& names);

  Result<Array> convert(duck::Chunk* chunk) const;

 private:
  duck::Owner<duck::ArrowOptions> options_;
  Released<ArrowSchema> exported_;
  Result<Schema> schema_ = Schema();
};

}}}  // namespace widen
