// The definitions of rows.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "widen/options.hpp"
#include "widen/rows.hpp"

#include "widen/detail/columns/arrow_export.hpp"
#include "widen/detail/columns/arrow_import.hpp"
#include "widen/detail/columns/csv_printer.hpp"
#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/columns/released.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

/// Appends each row to `out`, and then calls `after_row`, which may empty it.
template <class AfterRow>
Status append_json_lines(const RecordBatch& batch, Buffer<char>& out, AfterRow after_row) {
  if (batch.rows() == 0) return {};
  const JsonPrinter printer(Scalar{TypeId::structure}, batch.schema->fields, batch.arrays);
  for (std::size_t row = 0; row < batch.rows(); ++row) {
    printer.append(out, row);
    out.push_back('\n');
    WIDEN_TRY(after_row());
  }
  return {};
}

WIDEN_API void export_array(Array array, ArrowArray& out) {
  if (array.id == TypeId::map) {
    Array entries;
    entries.id = TypeId::structure;
    entries.validity.append_ones(array.children[0].size());
    entries.children = std::exchange(array.children, {});
    array.children.push_back(std::move(entries));
  }
  auto held = std::make_unique<Exported<ArrowArray>>(array.children.size());
  for (std::size_t i = 0; i < array.children.size(); ++i) export_array(std::move(array.children[i]), held->children[i]);
  const Array& kept = held->array = std::move(array);
  out = {};
  out.length = static_cast<std::int64_t>(kept.size());
  out.null_count = static_cast<std::int64_t>(kept.validity.count_zeros());
  out.buffers = held->buffers.data();
  const auto add = [&](const void* buffer) { out.buffers[out.n_buffers++] = buffer; };
  if (kept.id != TypeId::void_type) add(out.null_count == 0 ? nullptr : kept.validity.data());
  if (has_offsets(kept.id)) add(kept.offsets.data());
  if (kept.id != TypeId::void_type && !is_nested(kept.id)) {
    const void* const values = kept.id == TypeId::boolean ? kept.truths.data() : kept.values.data();
    add(values != nullptr ? values : held.get());  // Some consumers refuse a null buffer even if it is empty.
  }
  Exported<ArrowArray>::hand_over(std::move(held), out);
}

WIDEN_API Status check_types(const RecordBatch& batch, const Schema& schema) {
  if (are_alike(batch.schema->fields, schema.fields)) return {};
  return input_error(errors::datatype_mismatch,
                     "A batch has the columns " + cited(to_ddl(*batch.schema)) + ", and not those of its stream",
                     "Pass it through widen::cast first");
}

WIDEN_API Result<Schema> import_schema(const ArrowSchema* schema) {
  WIDEN_ASSIGN(ArrowLayout layout, layout_of_rows(*schema));
  return Schema{std::move(layout.type.fields)};
}

/// Has `append(batch, after_line)` add lines to the text, and hands that on in chunks.
template <class Append>
Status write_lines(const Rows& rows, Buffer<char>& text, const ByteSink& sink, Append append) {
  constexpr std::size_t chunk = std::size_t{64} << 10U;
  const auto flush = [&] {
    Status written = sink({text.data(), text.size()});
    text.clear();
    return written;
  };
  const Status status = for_each_batch(rows.next, [&](const RecordBatch& batch) {
    return append(batch, [&] { return text.size() < chunk ? Status() : flush(); });
  });
  const Status rest = text.empty() ? Status() : flush();
  return status ? rest : status;
}

WIDEN_API Status write_json_lines(const Rows& rows, const ByteSink& sink) {
  Buffer<char> text;
  return write_lines(rows, text, sink, [&](const RecordBatch& batch, auto after_line) {
    return append_json_lines(batch, text, after_line);
  });
}

}  // namespace detail

WIDEN_API Status write_csv(const Rows& rows, const ByteSink& sink, Formulas formulas) {
  detail::Buffer<char> text;
  detail::CsvPrinter printer(rows.schema, formulas, text);
  WIDEN_TRY(printer.append_header());
  return detail::write_lines(rows, text, sink, [&](const RecordBatch& batch, auto after_line) -> Status {
    WIDEN_TRY(detail::check_types(batch, rows.schema));
    return printer.append_rows(batch, after_line);
  });
}

WIDEN_API Rows rows_of(RecordBatch batch) {
  Schema schema = batch.schema ? *batch.schema : Schema();
  const auto left = std::make_shared<std::optional<RecordBatch>>(std::move(batch));
  return {std::move(schema),
          [left]() -> Result<std::optional<RecordBatch>> { return std::exchange(*left, std::nullopt); }};
}

WIDEN_API void export_schema(const Schema& schema, ArrowSchema* out) {
  detail::export_type("", Scalar{TypeId::structure}, schema.fields, false, *out);
}

WIDEN_API void export_columns(RecordBatch& batch, ArrowArray* out) {
  detail::export_array(std::exchange(batch.arrays, {}), *out);
}

WIDEN_API void export_stream(Schema schema, Rows::Next next, ArrowArrayStream* out) {
  struct Stream {
    Schema schema;
    Rows::Next next;
    std::string error;

    static Stream& of(ArrowArrayStream* self) { return *static_cast<Stream*>(self->private_data); }
  };
  out->private_data = new Stream{std::move(schema), std::move(next), {}};
  out->get_schema = [](ArrowArrayStream* self, ArrowSchema* exported) {
    export_schema(Stream::of(self).schema, exported);
    return 0;
  };
  out->get_next = [](ArrowArrayStream* self, ArrowArray* exported) {
    Result<std::optional<RecordBatch>> batch = Stream::of(self).next();
    if (batch && *batch) {
      if (const Status alike = detail::check_types(**batch, Stream::of(self).schema); !alike) batch = alike.error();
    }
    *exported = {};
    if (!batch) Stream::of(self).error = batch.error().to_string();
    if (batch && *batch) export_columns(**batch, exported);
    return batch ? 0 : EINVAL;
  };
  out->get_last_error = [](ArrowArrayStream* self) {
    return Stream::of(self).error.empty() ? nullptr : Stream::of(self).error.c_str();
  };
  out->release = [](ArrowArrayStream* self) {
    delete &Stream::of(self);
    self->release = nullptr;
  };
}

WIDEN_API Result<RecordBatch> import_columns(const ArrowSchema* schema, const ArrowArray* columns) {
  WIDEN_ASSIGN(const detail::ArrowLayout layout, detail::layout_of_rows(*schema));
  return detail::import_rows(layout, *columns);
}

WIDEN_API Result<Rows> import_stream(ArrowArrayStream* stream) {
  if (stream->release == nullptr) return detail::invalid_arrow("its stream was released");
  const auto owned = std::make_shared<detail::Released<ArrowArrayStream>>();
  owned->value = *stream;
  stream->release = nullptr;
  const auto failure = [owned] {
    const char* const text = owned->value.get_last_error(&owned->value);
    return detail::input_error(
        errors::io_error,
        "The Arrow stream failed: " + detail::printable(text == nullptr ? "it gives no reason" : text), "");
  };
  detail::Released<ArrowSchema> schema;
  if (owned->value.get_schema(&owned->value, &schema.value) != 0) return failure();
  const Result<detail::ArrowLayout> layout = detail::layout_of_rows(schema.value);
  WIDEN_TRY(layout);
  return Rows{{layout->type.fields}, [owned, failure, layout = *layout]() -> Result<std::optional<RecordBatch>> {
                detail::Released<ArrowArray> columns;
                if (owned->value.get_next(&owned->value, &columns.value) != 0) return failure();
                if (columns.value.release == nullptr) return std::optional<RecordBatch>();
                WIDEN_ASSIGN(RecordBatch batch, detail::import_rows(layout, columns.value));
                return std::optional(std::move(batch));
              }};
}

WIDEN_API std::string to_json_lines(const RecordBatch& batch) {
  detail::Buffer<char> out;
  static_cast<void>(detail::append_json_lines(batch, out, [] { return Status(); }));
  return {out.begin(), out.end()};
}

}}  // namespace widen
