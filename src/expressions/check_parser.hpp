// A CHECK constraint is stored as Spark SQL, and every writer of the table must judge it alike. Other expressions are
// DuckDB's, token by token. This one is parsed and typed, and whatever the two engines might judge differently, or only
// DuckDB knows, is refused by name.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expressions/check_terms.hpp"
#include "expressions/sql_cursor.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Field metadata, in which Spark keeps the type of a column that has CHAR(n) or VARCHAR(n) at any depth.
inline constexpr const char* sized_type_key = "__CHAR_VARCHAR_TYPE_STRING";

class CheckParser {
 public:
  /// The condition for DuckDB. An error's message names what was refused, unless it is about an unknown column.
  static Result<std::string> translate(std::string_view text, const Schema& table);

 private:
  CheckParser(std::string_view text, std::vector<SqlToken> tokens, const Schema& table)
      : in_(text, std::move(tokens)), table_(table) {}

  Term refuse(const std::string& what);

  Term or_refuse(std::optional<Term> term, const std::string& what, const Terms& operands);

  /// `spell` gets the operands in their common type.
  template <class Spell>
  Term compared(const std::string& what, const Terms& operands, Spell spell) {
    Terms alike = operands;
    return or_refuse(unify(alike) ? std::optional(Term{spell(alike), boolean}) : std::nullopt, what, operands);
  }

  Term logical(const std::string& word, const Terms& operands, const std::string& sql);

  /// Every way back into the grammar goes through here.
  Term nested(Term (CheckParser::*read)());

  Term chain(const std::string& word, Term (CheckParser::*read)());

  Term expression() { return chain("OR", &CheckParser::conjunction); }
  Term conjunction() { return chain("AND", &CheckParser::negation); }

  Term negation();

  Term predicate();

  Term test_of(const Term& value);

  Term membership_of(const Term& value);

  static bool is_plain_pattern(std::string_view pattern);

  Term related(const std::string& sign, const Term& left, const Term& right);

  Term comparison();

  Term operations(std::initializer_list<std::string_view> signs, Term (CheckParser::*read)());

  Term sum() { return operations({"+", "-", "||"}, &CheckParser::product); }
  Term product() { return operations({"*", "/", "%"}, &CheckParser::signed_value); }

  Term signed_value();

  /// It takes only casts that change no value, or only drop the time of day: where Spark cuts, the engine rounds.
  Term cast(const Term& value, const Type& to);

  Term primary();

  Term number();

  /// Starts behind CASE.
  Term choice();

  Term chosen(const Terms& conditions, const Terms& results);

  Term function();

  Term column();

  static bool has_char(std::string_view type);

  SqlCursor in_;
  const Schema& table_;
  std::size_t depth_ = 0;
};

}}}  // namespace widen
