// Binds the calls of aggregates and of the functions of windows, with their clauses.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "translator/aggregates.hpp"
#include "translator/binder.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

std::string Binder::direction_of(const Ordering& ordering) {
  return std::string(ordering.descends ? " DESC" : " ASC") +
         (ordering.has_nulls_first ? " NULLS FIRST" : " NULLS LAST");
}

/// A constant orders nothing, and the engine would refuse it.
Term Binder::order_of(const std::vector<Ordering>& order, const Scope& scope) {
  Terms keys;
  for (const Ordering& ordering : order) {
    const Term key = comparable(bind(ordering.key, scope));
    if (!key.constant) keys.push_back(spelled("$1" + direction_of(ordering), {key}, {}));
  }
  return keys.empty() ? raw("") : spelled(" ORDER BY $*", keys, {});
}

Term Binder::window_of(const WindowClause& given, const Scope& scope) {
  const auto& known = context_.query->windows;
  const auto named =
      std::find_if(known.begin(), known.end(), [&](const auto& entry) { return entry.first == fold_case(given.name); });
  if (!given.name.empty() && (named == known.end() || !named->second.name.empty()))
    return fail(input_error(errors::query_failed, "There is no window " + cited(given.name),
                            "Define it in the query's WINDOW clause"));
  const WindowClause& window = given.name.empty() ? given : named->second;
  const Terms keys = bind_all(window.partition, scope);
  Terms bounds;
  for (const FrameBound& bound : window.bounds) {
    Term distance = bound.distance ? bind(*bound.distance, scope) : raw(bound.side == "CURRENT ROW" ? "" : "UNBOUNDED");
    if (bound.distance && !distance.constant) return mismatch("frame whose bound is no constant,", {distance});
    bounds.push_back(spelled("$1 " + bound.side, {for_engine(distance)}, {}));
  }
  const Term frame = bounds.empty() ? raw("") : spelled(" " + window.frame_unit + " BETWEEN $1 AND $2", bounds, {});
  return spelled(" OVER ($1$2$3)",
                 {keys.empty() ? raw("") : spelled("PARTITION BY $*", keys, {}), order_of(window.order, scope), frame},
                 {});
}

AggregateCall Binder::with_clauses(const Expression& expression, const Scope& scope) {
  AggregateCall call{{*this, expression.text, {}, {}}};
  if (!expression.clauses) return call;
  const CallClauses& clauses = *expression.clauses;
  call.is_distinct = clauses.is_distinct;
  call.ignores_nulls = clauses.ignores_nulls;
  call.is_over_window = clauses.window.has_value();
  call.order = order_of(clauses.order, scope);
  if (clauses.filter) call.filter = condition(*clauses.filter, scope);
  if (clauses.window) call.window = window_of(*clauses.window, scope);
  return call;
}

std::optional<Term> Binder::bind_aggregate(const Expression& expression, const Scope& scope) {
  const std::string& name = expression.text;
  const Aggregate* const aggregate = find_aggregate(name);
  if (aggregate == nullptr) return std::nullopt;
  const CallClauses none;
  const CallClauses& clauses = expression.clauses ? *expression.clauses : none;
  if (!check_row_by_row(clauses.window ? "a window" : "an aggregate")) return Term();
  if (aggregate->needs_window && (!clauses.window || (clauses.window->name.empty() && clauses.window->order.empty())))
    return fail(input_error(errors::query_failed, name + " needs a window with an order", "Add OVER (ORDER BY ...)"));
  const bool was_in_aggregate = std::exchange(context_.is_in_aggregate, context_.is_in_aggregate || !clauses.window);
  AggregateCall call = with_clauses(expression, scope);
  const bool counts_rows = name == "count" && expression.parts.size() == 1 &&
                           expression.parts[0].kind == Expression::Is::star && expression.parts[0].names.empty() &&
                           !clauses.is_distinct;
  if (!counts_rows) call.arguments = bind_all(expression.parts, scope);
  if (name == "grouping_id" && call.arguments.empty()) {
    for (const Expressions& keys : context_.query->groups) {
      for (const Term& key : bind_all(keys, scope)) {
        if (std::none_of(call.arguments.begin(), call.arguments.end(),
                         [&](const Term& other) { return other.sql == key.sql; }))
          call.arguments.push_back(key);
      }
    }
  }
  // These take their values from WITHIN GROUP.
  if ((name == "percentile_cont" || name == "percentile_disc") && clauses.order.size() == 1) {
    if (clauses.order[0].descends)
      fail(lacking(name + " in descending order", "Give it the ascending order, and one minus the share"));
    call.arguments.insert(call.arguments.begin(), bind(clauses.order[0].key, scope));
    call.order = raw("");
  }
  context_.is_in_aggregate = was_in_aggregate;
  if (error || (name == "count" && expression.parts.empty()) || !fit_to(aggregate->signature, call))
    return call.mismatch();
  return error ? Term() : aggregate->rule(call);
}

}}}}  // namespace widen
