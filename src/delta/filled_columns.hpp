// Fills a table's identity, generated and default columns, and checks their definitions.
#pragma once

#include <cstdint>

#include "delta/actions.hpp"
#include "expressions/syntax.hpp"
#include "widen/adapters/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells where the rows of a write come from, which decides what the table fills and checks.
enum class RowsAre : std::uint8_t {
  added,       ///< An identity that is null gets the next number.
  updated,     ///< They keep their identities.
  copied,      ///< They stay as they were, in a file that loses other rows.
  rearranged,  ///< They stay as they were, and so does the table's content.
};

/// Gives the rows in the table's columns, which they find by name. A column that they lack gets its default. A
/// generated one that is null is computed, and any other value there must be the computed one. The metadata learns of
/// each identity that is given out, and must outlive the rows.
Result<Rows> in_table_columns(Metadata& metadata, const Rows& rows, RowsAre origin, const Libraries& libraries);

/// Gives what DEFAULT stands for in a column. That is null for all but one with a default.
Result<Expression> default_of(const Field& column);

/// Fails unless other writers can fill the columns too. A definition that stays as it was, in columns that do, is not
/// tried.
Status check_definitions(const Metadata& before, const Metadata& after, const Libraries& libraries);

/// An identity is never given twice, so a restored schema keeps the last ones of the present.
void keep_last_identities(const Metadata& present, Metadata& restored);

}}}  // namespace widen
