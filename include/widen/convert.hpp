// Brings text, or rows that have types already, under a schema. What fits no column is rescued.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "widen/parse/tokenizer.hpp"
#include "widen/rows.hpp"
#include "widen/source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

class RowBuilder;

/// The schema of the rows that `schema` gives: with `_metadata` if asked for, and the rescue column last.
WIDEN_API Schema row_schema(const Schema& schema, const Options& options);

}  // namespace detail

/// Converts one input, whose batches come in order, into rows under a schema. It is a Sink.
class Converter {
 public:
  Converter(const Schema& schema, const Options& options, Source source = {});
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter();

  /// Without this `RecordBatch::rescued` stays empty, which saves time. The rescue column and the summary do not need
  /// it.
  bool lists_rescued_values = true;

  Status consume(const Batch& batch);

  /// Gives the rows since the last call.
  RecordBatch take();

  /// These two tell how much `take` would give now.
  std::size_t pending_rows() const;
  std::size_t pending_bytes() const;

  /// Makes room for this many rows like the pending ones, so that the columns need not be copied as they grow.
  void reserve(std::size_t rows);

 private:
  std::unique_ptr<detail::RowBuilder> builder_;
};

/// Converts a whole input of the format F into one batch. Each value is in its column or in the rescued data, or the
/// call fails.
template <Format F>
Result<RecordBatch> convert(std::string_view bytes, const Schema& schema, const Options& options = Options::automatic(),
                            Source source = {}) {
  const std::string name = source.name;
  Converter converter(schema, options, std::move(source));
  WIDEN_TRY(detail::in_file(name, detail::tokenize<F>(bytes, options, converter)));
  return converter.take();
}

/// Does with typed rows what `convert` does with text: each value goes into its column if it keeps its meaning there,
/// and else into the rescued data. Columns match by name, and a value fits if it would in a JSON file. But a STRUCT is
/// no MAP, nor a MAP a STRUCT.
WIDEN_API Result<RecordBatch> cast(RecordBatch rows, const Schema& schema,
                                   const Options& options = Options::automatic(), const Source& source = {});

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/convert-inl.hpp"
#endif
