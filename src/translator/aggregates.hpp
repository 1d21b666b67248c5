// Spark's aggregates and the functions of windows, in terms of the engine's.
#pragma once

#include <string>
#include <string_view>

#include "translator/forms.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

/// Holds a call of an aggregate with its clauses, which are SQL already.
struct AggregateCall : Call {
  bool is_distinct = false;
  bool ignores_nulls = false;
  bool is_over_window = false;
  Term order{""};   ///< It stands inside the parentheses.
  Term filter{""};  ///< It is a condition, or empty.
  Term window{""};

  /// Calls one of the engine's functions with these clauses. `only` is a further condition on the rows.
  Term sql_of(const std::string& function, const Terms& operands, const Type& type, const Term& only = {""}) const;

  /// Does the same for an aggregate, and casts its result.
  Term of(const std::string& function, const Terms& operands, const Type& type, const Term& only = {""}) const;
};

struct Aggregate {
  std::string_view names;
  std::string_view signature;
  Term (*rule)(AggregateCall&);
  bool needs_window = false;
};

const Aggregate* find_aggregate(const std::string& name);

}}}}  // namespace widen
