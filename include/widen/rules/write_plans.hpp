// What INSERT, MERGE and COPY INTO do to a table: which value goes to which column, and how the schema changes.
#pragma once

#include <string>
#include <vector>

#include "widen/rules/append.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Whether a write may try the cast. It still fails on a value that would overflow or lose digits.
constexpr bool can_cast(Scalar from, Scalar to) {
  if (from == to || from == void_type) return true;
  if (detail::is_nested(from.id) || detail::is_nested(to.id) || to == void_type) return false;
  return from == string || to == string || (detail::is_number(from) && detail::is_number(to)) ||
         (detail::is_temporal(from) && detail::is_temporal(to));
}

/// How the columns of the rows find those of the table.
struct ColumnMatch {
  bool by_name = false;                ///< Otherwise by position.
  std::vector<std::string> columns{};  ///< The table's column for each position; empty means all, in order.
};

/// A column that gets no value is null. Under `merge_schema`, surplus columns of the rows are added by their names.
WIDEN_API Result<WritePlan> plan_insert(const Schema& table, const Schema& rows, const ColumnMatch& match,
                                        WriteRules rules);

/// `INSERT *` or `UPDATE SET *`. Plan each further clause of the MERGE on the schema that this one gives.
WIDEN_API Result<WritePlan> plan_merge_star(const Schema& table, const Schema& source, WriteRules rules);

/// A clause that gives each of `columns` one of `values`. Only a column that the source has too can be added.
WIDEN_API Result<WritePlan> plan_merge(const Schema& table, const Schema& source, const std::vector<Path>& columns,
                                       const Schema& values, WriteRules rules);

/// By name the types must agree, as in an append. By position they are cast, and generated columns are passed over.
WIDEN_API Result<WritePlan> plan_copy(const Schema& table, const Schema& rows, const ColumnMatch& match,
                                      WriteRules rules);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/rules/write_plans_impl.hpp"
#endif
