// Rescues values that fit their column, but not the place that the rows go to, such as '' in a partition column.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/base/options.hpp"
#include "widen/columns/json_lines.hpp"
#include "widen/infer/profile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

using TextTest = std::function<bool(std::string_view)>;

/// A row's rescued data, which may be empty, with one more value at its front.
inline std::string with_rescued(std::string_view rescued, const std::string& name, const std::string& json,
                                const Source& source) {
  const std::string rest = rescued.empty() ? json_string(file_path_key) + ":" + json_string(source.full_path()) + "}"
                                           : std::string(rescued.substr(1));
  std::string key = json_string(name) + ":";
  for (int suffix = 2; rest.find(key) != std::string::npos; ++suffix)
    key = json_string(name + "_" + std::to_string(suffix)) + ":";
  return "{" + key + json + "," + rest;
}

/// Makes null each value of a STRING or BINARY column that is not `held`, and rescues it or counts it as dropped.
inline void rescue_texts(RecordBatch& batch, std::size_t column, const TextTest& is_held, const Options& options,
                         const Source& source, bool lists_rescued_values) {
  const Field& field = batch.schema->fields[column];
  Array& values = batch.columns.children[column];
  const auto stays = [&](std::size_t row) { return !values.validity[row] || is_held(values.text(row)); };
  std::size_t first = 0;
  while (first < values.size() && stays(first)) ++first;
  if (first == values.size()) return;

  const bool rescues = !rescue_column(options).empty();
  Array& old_rescued = batch.columns.children.back();
  const JsonPrinter printer(field.type, values);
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
    kept.append_nulls(1);
    if (rescues) rescued.append_text(with_rescued(old_rescued.text(row), field.name, printer.json(row), source));
    if (lists_rescued_values)
      batch.rescued.push_back({row, {field.name}, printer.text(row), RescueReason::not_storable});
  }
  values = std::move(kept);
  if (rescues) old_rescued = std::move(rescued);
  (rescues ? batch.summary.rescued : batch.summary.dropped) += count;
  batch.summary.misfits[{{field.name}, RescueReason::not_storable}] = {count, {}, source.name, 0};
}

}}}  // namespace widen
