// Builds the engine's SQL for operations on typed terms, so that each gives Spark's answer.
//
// Where the engine's own operation has that answer for these types, the SQL names it. Elsewhere it calls a kernel,
// which is a function of widen that the engine is given for this query.
#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/libraries.hpp"
#include "translator/sql_types.hpp"
#include "translator/value_casts.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

/// Tells what is anywhere inside a term.
struct Traits {
  bool may_fail = false;
  bool is_random = false;
  bool reads_columns = false;
  bool aggregates = false;

  void add(const Traits& other);
};

/// The SQL of a term has the stored form of its type in the engine.
struct Term {
  std::string sql = "NULL";
  Type type{};
  std::optional<Value> constant{};
  bool is_literal = false;  ///< Beside a DECIMAL, an integer literal has only as many digits as it is written with.
  Traits traits{};
};

using Terms = std::vector<Term>;

Term constant_term(Value value, const Type& type);

/// Lets the engine cast a term to its own type, where the engine would give it another that holds the same values.
Term typed(Term term);

/// Makes a piece of SQL an operand of `Translator::spelled`, for a name or a type, in which a `$` must stay as it is.
inline Term raw(std::string sql) { return {std::move(sql)}; }

/// Holds what a kernel is given for one row.
struct Row {
  std::string_view name;
  std::span<const Value> values;
  const std::vector<Type>& types;
  const Type& result;
  std::pair<std::string, std::any>& memory;

  std::size_t size() const { return values.size(); }
  const Value& operator[](std::size_t at) const { return values[at]; }
  std::string_view text(std::size_t at, std::string_view absent = "") const {
    return at < size() ? values[at].text() : absent;
  }
  std::int64_t integer(std::size_t at, std::int64_t absent = 0) const {
    return at < size() ? values[at].integer() : absent;
  }
  double real(std::size_t at) const { return values[at].real(); }
  const Values& items(std::size_t at) const { return values[at].items(); }

  /// Gives what `make` has made of a text, such as a pattern, which is usually that of the row before.
  template <class Made>
  Result<Made*> remembered(std::string_view key, Result<Made> (*make)(std::string_view)) const {
    if (!memory.second.has_value() || memory.first != key) {
      WIDEN_ASSIGN(Made made, make(key));
      memory = {std::string(key), std::move(made)};
    }
    return std::any_cast<Made>(&memory.second);
  }
};

/// A result that is out of the range of its type is an error. If the name starts with `try_`, every error is a null.
using Kernel = Outcome (*)(const Row&);

/// Most kernels are not called for a row with a null among its arguments, which gives null.
enum class Nulls : std::uint8_t { give_null, are_passed };

using ColumnFunction = std::function<Result<Array>(const std::vector<Array>& arguments)>;

/// The engine calls the one at position N `widen_function_N`.
struct OwnFunction {
  Type result;
  ColumnFunction compute;
  bool always_fails = false;  ///< The engine must then not compute it ahead, although its arguments are constants.
};

/// The first failure is kept. The terms that are made after it have no meaning, and are never run.
class Translator {
 public:
  explicit Translator(const QueryRules& query_rules) : rules(query_rules) {}

  const QueryRules& rules;
  std::optional<Error> error;
  std::vector<OwnFunction> functions;

  Term fail(Error cause);
  Term mismatch(const std::string& operation, const Terms& operands);

  /// In the pattern, `$1` to `$9` stand for the operands, and `$*` for them all with `between` among them.
  Term spelled(std::string_view pattern, const Terms& operands, const Type& type, std::string_view between = ", ");

  /// Gives a term for its second use. That fails if it is huge, or if it is random, since the two uses would then
  /// differ.
  Term repeated(const Term& value);

  /// A kernel whose arguments are constants is run at once, unless it fails: a CASE may yet pass it by.
  Term computed(const std::string& name, Kernel kernel, const Terms& arguments, const Type& result,
                Nulls nulls = Nulls::give_null);

  /// Functions with the same name and types are the same, which lets the engine find a key of GROUP BY in the select
  /// list.
  Term computed_by_column(const std::string& name, OwnFunction function, const Terms& arguments);

  Term cast(const Term& value, const Type& to, CastMode mode = CastMode::failing);

  /// Casts one of several values to the type that they share. A query that writes may lose no digit by that.
  Term gathered(const Term& value, const Type& to) {
    return cast(value, to, rules.writes ? CastMode::lossless : CastMode::failing);
  }

  /// Gathers all the terms in their common type. It fails, and gives false, if they have none.
  bool unify(const std::string& operation, Terms& terms, Promotion promotion = Promotion::of_texts);

  /// Gives a term that the engine compares and orders as Spark does the value: inside an array or a struct, its nulls
  /// are last.
  Term comparable(const Term& value);

  /// Calls one of Spark's functions or operators that work row by row.
  Term call(const std::string& name, Terms arguments);

  /// Gives the value of an argument that must be a constant INT or STRING.
  std::optional<Value> constant_of(const Term& argument, Scalar type, const std::string& function);

 private:
  std::optional<Term> cast_by_engine(const Term& value, const Type& to);

  std::map<std::string, std::size_t> function_numbers_;
};

std::optional<Type> common_type(const Terms& terms, Promotion promotion);

}}}}  // namespace widen
