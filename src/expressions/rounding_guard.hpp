// The engine gives the items of an array, the keys or the values of a map, and each column of VALUES or of a UNION one
// type, and rounds to reach it: beside 1e0, 9007199254740993 loses its last digit before any cast of ours sees it. So
// the query gets a guard, which compares each item's own digits with those that it has in the common type, and fails if
// they differ.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A query with a guard needs these macros. `widen_digits('-10.50e3')` is `[105]`, and so is that of `10500`. A FLOAT
/// has no own text, since it prints differently as a DOUBLE, which still holds it.
inline constexpr const char* guard_macros = R"(
  CREATE MACRO widen_own(item) AS CASE WHEN regexp_matches(typeof(item), 'INT|DECIMAL|VARCHAR') THEN item::VARCHAR END;
  CREATE MACRO widen_digits(own) AS
    regexp_extract_all(regexp_replace(own, '[eE][-+]?[0-9]+|\.', '', 'g'), '[1-9]([0-9]*[1-9])?');
  CREATE MACRO widen_guard_one(own, kept) AS CASE
    WHEN own IS NULL OR regexp_matches(typeof(kept), '^(TIME|BOOLEAN|BLOB|INTERVAL|UUID)') THEN 1
    WHEN kept::VARCHAR IN (own, own || '.0') THEN 1
    WHEN widen_digits(own) = widen_digits(kept::VARCHAR) THEN 1
    ELSE error(concat('The value ', own, ' would become ', kept::VARCHAR, ', since the items of VALUES, a UNION, an ',
                      'array or a map get one type. Cast them to a type that holds them all')) END;
  CREATE MACRO widen_pack(item) AS {kept: item, type: typeof(item), own: widen_own(item)};
  CREATE MACRO widen_guard_pack(pack) AS CASE WHEN (pack).type = typeof((pack).kept) THEN 1
    ELSE widen_guard_one((pack).own, (pack).kept) END;
  CREATE MACRO widen_guard(gathered, types, owns, kept) AS CASE WHEN 1 = CASE
    WHEN len(list_distinct(string_split(types, ';'))) = 1 THEN 1
    WHEN NOT regexp_matches(types, 'DOUBLE|FLOAT|DECIMAL|VARCHAR') THEN 1
    ELSE list_min(list_transform(list_zip(owns, kept), lambda widen_pair: widen_guard_one(widen_pair[1], widen_pair[2])))
    END THEN gathered END;
)";

bool has_guard(std::string_view sql);

/// The position of the first `mark` from `at` on that stands outside quotes and, if asked, outside brackets.
std::size_t find_in_sql(std::string_view sql, std::string_view mark, std::size_t at, bool skips_brackets);

/// An expression as it would be without the guards of its arrays and maps.
std::string without_guards(std::string sql);

/// Wraps the SQL of an array or a map, `gathered`, in a guard over its items, unless they cannot be rounded.
std::string guarded(const std::string& gathered, const std::vector<std::string>& items);

/// A query with the rows of VALUES. Each column that needs it gets a hidden one with its items' own texts.
std::string guarded_values(std::vector<std::vector<std::string>> rows);

}}}  // namespace widen
