#include "sql/hidden_column.hpp"

#include <string_view>

#include "expressions/rounding_guard.hpp"
#include "widen/detail/rules/sql_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::string with_hidden_column(std::string list, std::size_t input, const std::string& alias) {
  for (std::size_t at = 0; (at = find_in_sql(list, " *", at, true)) != list.size(); at += 2) {
    const std::string before = fold_case(std::string_view(list).substr(0, at));
    const auto follows = [&](const std::string& text) { return before.ends_with(fold_case(text)); };
    const bool is_its_own = !alias.empty() && (follows(" " + alias + " .") || follows(" " + sql_name(alias) + " ."));
    if (!is_its_own && !before.empty() && !follows(",") && !follows(" distinct") && !follows(" all")) continue;
    constexpr std::string_view exclusion = " * EXCLUDE (";
    if (std::string_view(list).substr(at).starts_with(exclusion)) {
      list.insert(at + exclusion.size(), " " + sql_hidden(input) + ",");
    } else {
      list.insert(at + 2, " EXCLUDE ( " + sql_hidden(input) + " )");
    }
  }
  return list;
}

}}}  // namespace widen
