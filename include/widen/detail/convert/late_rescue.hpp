// Rescues values that fit their column, but not the place that the rows go to, such as '' in a partition column.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/convert/rescued_object.hpp"
#include "widen/rows.hpp"
#include "widen/source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Makes null each value of a STRING or BINARY column that is not `held`, and rescues it or counts it as dropped.
inline void rescue_texts(RecordBatch& batch, std::size_t column, const std::function<bool(std::string_view)>& is_held,
                         const Options& options, const std::function<const Source&(std::size_t row)>& source_of,
                         bool lists_rescued_values) {
  const Field& field = batch.schema->fields[column];
  Array& values = batch.arrays.children[column];
  const auto stays = [&](std::size_t row) { return !values.validity[row] || is_held(values.text(row)); };
  std::size_t first = 0;
  while (first < values.size() && stays(first)) ++first;
  if (first == values.size()) return;

  const bool rescues = !rescue_column(options).empty();
  Array& old_rescued = batch.arrays.children.back();
  const JsonPrinter printer(field.type, values);
  const Source* source = &source_of(first);
  RescuedObject object(options, source->full_path());
  Array kept(field.type);
  Array rescued(string);
  std::uint64_t count = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (stays(row)) {
      kept.append_rows(values, row, 1);
      if (rescues) rescued.append_rows(old_rescued, row, 1);
      continue;
    }
    ++count;
    if (const Source* const own = &source_of(row); own != source) object.name_file((source = own)->full_path());
    kept.append_nulls(1);
    if (rescues) rescued.append_text(object.with_member(old_rescued.text(row), field.name, printer.json(row)));
    if (lists_rescued_values)
      batch.rescued.push_back({row, {field.name}, printer.text(row), RescueReason::not_storable});
  }
  values = std::move(kept);
  if (rescues) old_rescued = std::move(rescued);
  (rescues ? batch.summary.rescued : batch.summary.dropped) += count;
  batch.summary.misfits[{{field.name}, RescueReason::not_storable}] = {count, {}, source_of(first).name, 0};
}

}}}  // namespace widen
