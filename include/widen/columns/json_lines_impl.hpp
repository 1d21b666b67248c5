// The definitions of json_lines.hpp.
#pragma once

#include <string>

#include "widen/columns/json_lines.hpp"
#include "widen/columns/json_printer.hpp"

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

}  // namespace detail

WIDEN_API std::string to_json_lines(const RecordBatch& batch) {
  detail::Buffer<char> out;
  static_cast<void>(detail::append_json_lines(batch, out, [] { return Status(); }));
  return {out.begin(), out.end()};
}

WIDEN_API Status write_json_lines(const Rows& rows, const ByteSink& sink) {
  constexpr std::size_t chunk = std::size_t{64} << 10U;
  detail::Buffer<char> text;
  const auto flush = [&] {
    Status written = sink({text.data(), text.size()});
    text.clear();
    return written;
  };
  const Status status = for_each_batch(rows.next, [&](const RecordBatch& batch) {
    return detail::append_json_lines(batch, text, [&] { return text.size() < chunk ? Status() : flush(); });
  });
  const Status rest = text.empty() ? Status() : flush();
  return status ? rest : status;
}

}}  // namespace widen
