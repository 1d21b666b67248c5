// The rules of a write to a table, as pure functions from schemas to a plan.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Tells what a write may do to the schema of its table.
struct WriteRules {
  bool merge_schema = false;  ///< The table may get new columns.
  bool widen_types = false;   ///< Under `merge_schema`, it may get wider types too.
  bool null_is_int = false;   ///< The rows' engine calls a bare NULL an INT, so only a value can fail a cast from INT.
  bool rows_are_untyped = false;  ///< COPY INTO read them as text, and inferSchema is the remedy for a conflict.
};

/// Holds all that a write needs to know of types: the table's next schema, and which value is cast to which column.
struct WritePlan {
  /// Tells where a column of the rows goes. Its values are cast unless the two types are equal.
  struct Assignment {
    Path column;
    std::size_t source = 0;
    Type from;
    Type to;
  };

  Schema schema;  ///< The table has this after the write.
  /// A column that had only nulls is widened from VOID, which no stored value notices.
  std::vector<Change> changes;
  std::vector<Assignment> assignments{};
};

/// Tells how the columns of the rows find those of the table.
struct ColumnMatch {
  bool by_name = false;  ///< Without this they match by position.
  std::vector<std::string>
      columns{};  ///< This names the table's column for each position. If it is empty, all come in order.
};

/// Plans an INSERT, or refuses it as Delta would. A column that gets no value is null, unless the table fills it. Under
/// `merge_schema`, surplus columns of the rows are added by their names.
WIDEN_API Result<WritePlan> plan_insert(const Schema& table, const Schema& rows, const ColumnMatch& match,
                                        WriteRules rules);

namespace detail {

using Assignment = WritePlan::Assignment;

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/write_plans-inl.hpp"
#endif
