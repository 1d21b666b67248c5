// What ALTER TABLE does to a schema. A path leads through arrays and maps by `element`, `key` and `value`.
#pragma once

#include <optional>
#include <string>

#include "widen/write_plans.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Without either member, a new column goes last, and an old one stays.
struct ColumnPosition {
  bool is_first = false;
  std::optional<std::string> after{};
};

/// The new column is named by the end of the path.
WIDEN_API Result<WritePlan> plan_add_column(Schema table, const Path& path, Field column,
                                            const ColumnPosition& position = {});

/// Only a widening is allowed, or any type for a column that has had only nulls.
WIDEN_API Result<WritePlan> plan_change_type(Schema table, Path path, const Type& type, WriteRules rules);

WIDEN_API Result<WritePlan> plan_move_column(Schema table, Path path, const ColumnPosition& position);

WIDEN_API Result<WritePlan> plan_rename_column(Schema table, Path path, const std::string& name);

WIDEN_API Result<WritePlan> plan_drop_column(Schema table, Path path);

}}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/rules/alter-inl.hpp"
#endif
