// Schema enforcement: what a table accepts, and what it becomes by accepting it.
#pragma once

#include <vector>

#include "widen/base/result.hpp"
#include "widen/rules/reconcile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct WriteRules {
  bool merge_schema = false;  ///< The table may get new columns.
  bool widen_types = false;   ///< Under `merge_schema`, it may get wider types too.
  bool null_is_int = false;   ///< The rows' engine calls a bare NULL an INT, so only a value can fail a cast from INT.
  bool rows_are_untyped = false;  ///< COPY INTO read them as text, and inferSchema is the remedy for a conflict.
};

/// A column of the rows, and where it goes. Its values are cast unless the two types are equal.
struct Assignment {
  Path column;
  std::size_t source = 0;
  Type from;
  Type to;
};

struct WritePlan {
  Schema schema;  ///< The table's, after the write.
  /// A column that had only nulls is widened from VOID, which no stored value notices.
  std::vector<Change> changes;
  std::vector<Assignment> assignments{};
};

/// Rows are matched to columns by name, in any letter case. They may lack columns, and may have narrower types.
WIDEN_API Result<WritePlan> plan_append(const Schema& table, const Schema& rows, WriteRules rules);

namespace detail {

/// As `plan_append`, with the class and the remedy of the error for a change that lacks mergeSchema.
WIDEN_API Result<WritePlan> plan_by_name(const Schema& table, const Schema& rows, WriteRules rules,
                                         const char* error_class, const char* remedy);

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/rules/append_impl.hpp"
#endif
