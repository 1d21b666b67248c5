// Carries a change of schema out on a table: with `typeWidening`, or by writing its old files again.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "delta/transaction.hpp"
#include "widen/write_plans.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Spark refuses a table that has Delta's property without the feature, so until the first widening this stands in.
inline constexpr const char* pending_widening_key = "widen.enableTypeWidening";

bool may_widen(const Metadata& metadata);

void allow_widening(Transaction& change, bool is_allowed);

/// Returns how many files had older types or, with `purges`, dropped columns.
Result<std::uint64_t> rewrite_old_files(Transaction& change, bool purges);

void forget_type_changes(std::vector<Field>& fields);

/// Takes the typeWidening feature away. The caller must have rewritten every file that has older types.
void drop_type_widening(Transaction& change);

/// `write` runs under the new schema, before any old file is written again.
Status change_schema(Transaction& change, const WritePlan& plan, WidenBy way,
                     const std::function<Status()>& write = {});

/// Another writer may have put values in an undecided column, which then is a STRING for good.
Status notice_foreign_values(Transaction& change);

std::vector<std::string> as_in_schema(const Schema& schema, const std::vector<std::string>& names);

/// Gives the table other columns. The caller must have removed all of its files.
Status replace_schema(Transaction& change, Schema schema, const std::vector<std::string>& partition_columns);

/// Makes the table ready for rows of this schema, as far as the options allow.
Status admit(Transaction& change, const Schema& rows, const Options& options);

}}}  // namespace widen
