// The sink that makes rows.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "widen/base/source.hpp"
#include "widen/columns/record_batch.hpp"
#include "widen/parse/tokenizer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

class RowBuilder;

}  // namespace detail

/// The schema of the rows that `schema` gives: with `_metadata` if asked for, and the rescue column last.
WIDEN_API Schema row_schema(const Schema& schema, const Options& options);

/// A Sink that converts one input, whose batches come in order.
class Converter {
 public:
  Converter(const Schema& schema, const Options& options, Source source = {});
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter();

  /// Whether RecordBatch::rescued is filled. The rescue column and the summary do not need it.
  bool lists_rescued_values = true;

  Status consume(const Batch& batch);

  /// The rows since the last call.
  RecordBatch take();

  /// How much `take` would give now.
  std::size_t pending_rows() const;
  std::size_t pending_bytes() const;

  /// Makes room for this many rows like the pending ones, so that the columns need not be copied as they grow.
  void reserve(std::size_t rows);

 private:
  std::unique_ptr<detail::RowBuilder> builder_;
};

/// A whole input as one batch.
template <Format F>
Result<RecordBatch> convert(std::string_view bytes, const Schema& schema, const Options& options = Options::automatic(),
                            Source source = {}) {
  const std::string name = source.name;
  Converter converter(schema, options, std::move(source));
  WIDEN_TRY(detail::in_file(name, tokenize<F>(bytes, options, converter)));
  return converter.take();
}

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/convert/row_builder.hpp"
#endif
