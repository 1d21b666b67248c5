// The definitions of statistics.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/columns/column_statistics.hpp"
#include "widen/detail/types/fields.hpp"
#include "widen/statistics.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct Statistics::State {
  Schema schema;
  std::vector<detail::ColumnStatistics> columns{};

  static Error other_columns() {
    return detail::usage_error(errors::datatype_mismatch, "The columns are not those that the statistics were made for",
                               "Pass the rows through widen::cast first");
  }
};

WIDEN_API Statistics::Statistics(const Schema& schema) : state_(std::make_unique<State>(State{schema})) {
  // The columns share room for about a million values.
  const std::size_t most_exact =
      std::clamp<std::size_t>((1U << 20U) / (detail::count_fields(schema.fields) + 1), 1024, 16'384);
  state_->columns.reserve(schema.fields.size());
  for (const Field& field : schema.fields) state_->columns.emplace_back(field, most_exact);
}

WIDEN_API Statistics::Statistics(Statistics&& other) noexcept = default;
WIDEN_API Statistics& Statistics::operator=(Statistics&& other) noexcept = default;
WIDEN_API Statistics::~Statistics() = default;

WIDEN_API Status Statistics::add(const RecordBatch& batch) {
  if (!batch.schema || !detail::are_alike(batch.schema->fields, state_->schema.fields)) return State::other_columns();
  for (std::size_t column = 0; column < state_->columns.size(); ++column) WIDEN_TRY(add(batch, column));
  return {};
}

WIDEN_API Status Statistics::add(const RecordBatch& batch, std::size_t column) {
  if (column >= std::min(state_->columns.size(), batch.arrays.children.size()) ||
      !detail::are_alike(batch.schema->fields[column].type, state_->schema.fields[column].type))
    return State::other_columns();
  state_->columns[column].add(batch.arrays.children[column]);
  return {};
}

WIDEN_API Status Statistics::merge(const Statistics& other) {
  if (!detail::are_alike(other.state_->schema.fields, state_->schema.fields)) return State::other_columns();
  for (std::size_t i = 0; i < state_->columns.size(); ++i) state_->columns[i].merge(other.state_->columns[i]);
  return {};
}

WIDEN_API RecordBatch Statistics::describe() const {
  const auto schema = std::make_shared<const Schema>(Schema{detail::ColumnStatistics::description()});
  RecordBatch rows{schema, {}, {}, {TypeId::structure, schema->fields}};
  for (const detail::ColumnStatistics& column : state_->columns) column.describe({}, rows.arrays);
  return rows;
}

}}  // namespace widen
