#include "expressions/union_guard.hpp"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "expressions/rounding_guard.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Gives one UNION of all the branches. Each value goes through it packed with its own text, and is unpacked behind it.
std::string guarded_union(const std::vector<std::string>& branches, bool is_distinct) {
  std::vector<std::string> packed;
  packed.reserve(branches.size());
  for (const std::string& branch : branches) packed.push_back("SELECT widen_pack(COLUMNS(*)) FROM (" + branch + " )");
  // An ORDER BY may repeat an expression of the first branch, so that stays in sight, without its rows.
  const bool stays = !branches[0].starts_with(" (") && !has_guard(branches[0]);
  // OFFSET keeps the engine from copying the guard into the branches, where it would multiply with each inner UNION.
  return (stays ? " (" + branches[0] + " LIMIT 0 ) UNION ALL" : "") + " SELECT " + (is_distinct ? "DISTINCT " : "") +
         "* FROM ( SELECT struct_extract(COLUMNS(*), 'kept') FROM ( " + join_text(packed, " UNION ALL ") +
         " OFFSET 0 ) WHERE widen_guard_pack(COLUMNS(*)) = 1 )";
}

}  // namespace

std::string with_guarded_unions(const std::vector<std::string>& pieces) {
  const auto is_any = [&](std::size_t at, std::initializer_list<std::string_view> words) {
    const bool is_name = at != 0 && (pieces[at - 1] == " ." || equal_ignoring_case(pieces[at - 1], " as"));
    return at < pieces.size() && !is_name && std::any_of(words.begin(), words.end(), [&](std::string_view word) {
             return equal_ignoring_case(trim(pieces[at]), word);
           });
  };
  std::size_t at = 0;
  std::string before;
  // The last definition of a WITH is a bracket that neither a comma nor AS follows.
  while (is_any(0, {"with"}) && at < pieces.size() &&
         (at == 0 || !pieces[at - 1].starts_with(" (") || is_any(at, {",", "as"})))
    before += pieces[at++];
  std::vector<std::string> branches(1);
  bool is_distinct = false;
  for (; at < pieces.size() && !(branches.size() > 1 && is_any(at, {"order", "limit", "offset", "fetch"})); ++at) {
    if (is_any(at, {"intersect", "except"}) || (branches.back().empty() && is_any(at, {"by"})))
      return join_text(pieces, "");
    if (!is_any(at, {"union"})) {
      branches.back() += pieces[at];
      continue;
    }
    const bool was_distinct = std::exchange(is_distinct, !is_any(at + 1, {"all"}));
    if (branches.size() > 1 && is_distinct != was_distinct) branches = {guarded_union(branches, was_distinct)};
    if (is_any(at + 1, {"all", "distinct"})) ++at;
    branches.emplace_back();
  }
  std::string sql = before + (branches.size() > 1 ? guarded_union(branches, is_distinct) : branches[0]);
  while (at < pieces.size()) sql += pieces[at++];
  return sql;
}

}}}  // namespace widen
