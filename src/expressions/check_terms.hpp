// The terms of a CHECK constraint: SQL for DuckDB, with the type that Spark gives it. Each function here either spells
// an operation so that DuckDB gives Spark's answer, or gives nothing.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// In the engine, every time is one without a zone, and a TIMESTAMP is in UTC.
struct Term {
  std::string sql = "NULL";
  Type type;
  std::optional<std::string> literal{};  ///< The text of a string, or the digits of an integer.
};

using Terms = std::vector<Term>;

/// It takes only ISO 8601, which both engines read alike.
std::optional<Term> date_time_term(const std::string& text, Scalar type);

std::string cast_sql(const Term& term, Scalar to);

/// Casts the terms to the type in which Spark compares them. It gives false if there is none that widen can stand for.
bool unify(Terms& terms);

std::string joined_sql(const Terms& terms, std::string_view between, std::size_t first = 0);

bool all_have_type(const Terms& terms, Scalar type);

/// A division by zero is null, as in Spark without ANSI mode. With it, Spark fails the write.
std::optional<Term> arithmetic(const Term& left, char sign, const Term& right);

std::optional<Term> call(const std::string& name, Terms arguments);

}}}  // namespace widen
