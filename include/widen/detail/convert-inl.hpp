// The definitions of convert.hpp.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "widen/convert.hpp"

#include "widen/detail/convert/row_builder.hpp"
#include "widen/detail/convert/typed_converter.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

WIDEN_API Schema row_schema(const Schema& schema, const Options& options) {
  Schema rows{data_fields(schema, options)};
  if (options.include_metadata) rows.fields.push_back({metadata_column, metadata_type()});
  if (const std::string name = rescue_column(options); !name.empty()) rows.fields.push_back({name, string});
  return rows;
}

}  // namespace detail

WIDEN_API Converter::Converter(const Schema& schema, const Options& options, Source source)
    : builder_(std::make_unique<detail::RowBuilder>(schema, options, std::move(source))) {}
WIDEN_API Converter::~Converter() = default;
WIDEN_API Status Converter::consume(const Batch& batch) { return builder_->consume(batch, lists_rescued_values); }
WIDEN_API RecordBatch Converter::take() { return builder_->take(); }
WIDEN_API std::size_t Converter::pending_rows() const { return builder_->pending().size(); }
WIDEN_API std::size_t Converter::pending_bytes() const { return builder_->pending().bytes(); }

WIDEN_API void Converter::reserve(std::size_t rows) {
  if (pending_rows() != 0)
    builder_->pending().reserve_times(static_cast<double>(rows) / static_cast<double>(pending_rows()));
}
WIDEN_API Result<RecordBatch> cast(RecordBatch rows, const Schema& schema, const Options& options,
                                   const Source& source) {
  WIDEN_TRY(detail::check_options(options));
  if (!rows.schema || rows.arrays.children.size() != rows.schema->fields.size())
    return detail::usage_error(errors::field_not_found, "The batch has no columns", "Cast it before it is exported");
  return detail::TypedConverter(schema, options, source).convert(std::move(rows), true);
}

}}  // namespace widen
