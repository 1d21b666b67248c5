// Resolves the names of a query, gives each expression its type, and spells the whole for the engine.
//
// Every table gets an alias of its own, and every column is named with it. So the engine resolves nothing by rules of
// its own, and no text of the user reaches it but in quotes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "expressions/syntax.hpp"
#include "translator/aggregates.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

/// Holds a query for the engine, with the names and types that Spark gives its columns.
struct Table {
  std::string sql{};
  std::vector<Field> columns{};
  Traits traits{};
};

/// Runs a small query without inputs, which tells the type of something that only the engine knows.
using EngineProbe = std::function<Result<RecordBatch>(const std::string& sql)>;

struct Translation {
  Table table;
  std::vector<OwnFunction> functions;
};

Result<Translation> translate(const Query& query, const std::vector<QueryInput>& inputs, const QueryRules& rules,
                              const EngineProbe& engine);

Path folded_path(Path path);

/// Tells whether a function is a cast by the name of a type, as `int(x)` is.
bool is_cast_function(const std::string& name);

/// Gives the name that Spark gives an item of a select list that has no alias.
std::string column_name_of(const Expression& expression);

/// Stands for something that a name can mean: a column, an alias of the select list, or a parameter of a lambda.
struct Named {
  Path table;  ///< The parts are in lower case.
  std::string name;
  Term term;
  bool is_in_star = true;
  bool needs_table = false;  ///< A join by USING has put another column of this name in its place.
  bool is_padded = false;    ///< It has a CHAR in it, which Spark pads, and what it is compared with too.
  std::string folded = fold_case(name);
};

using Names = std::vector<Named>;

struct Scope {
  const Names* names = nullptr;
  const Scope* outer = nullptr;
  bool has_results = false;  ///< These are the aliases of the select list, which an aggregate looks at last.
};

/// Holds an item of a FROM clause, and the columns that it brings.
struct Source {
  std::string sql{};
  Names columns{};
};

class Binder : public Translator {
 public:
  Binder(const std::vector<QueryInput>& inputs, const QueryRules& query_rules, const EngineProbe& engine)
      : Translator(query_rules), inputs_(inputs), engine_(engine) {}

  Table table_of(const Query& query, const Scope* outer);

 private:
  struct CommonTable {
    std::string name;
    Table table;  ///< Its SQL is the name that the engine knows it by.
  };

  /// Holds what the binder knows of the SELECT that it is in.
  struct Context {
    const Query* query = nullptr;
    bool is_in_aggregate = false;
    bool has_join = false;
  };

  // expression_binder.cpp
  Term bind(const Expression& expression, const Scope& scope);
  Terms bind_all(const Expressions& expressions, const Scope& scope);
  Term condition(const Expression& expression, const Scope& scope);
  Term conjunction(const Expression& expression, const Scope& scope);
  const Named* find_name(const Path& path, const Scope& scope, std::size_t& used);
  Term bind_name(const Path& path, const Scope& scope);
  Term field_of(const Term& value, const std::string& name);
  Names expand_star(const Expression& star, const Scope& scope);
  Term bind_cast(const Expression& expression, const Scope& scope);
  Term bind_call(const Expression& expression, const Scope& scope);
  Term bind_struct(const Expression& expression, const Scope& scope);
  Term bind_subquery(const Expression& subquery, const Scope& scope);
  bool check_row_by_row(const std::string& what);

  // literals.cpp
  Term number_literal(const std::string& text);
  Term interval_literal(const Expression& literal);

  // lambda_binder.cpp
  std::optional<Term> bind_with_lambda(const Expression& expression, const Scope& scope);
  Term lambda_body(const Expression& lambda, const Terms& parameters, const Scope& scope);
  Term new_parameter(const Type& type, std::size_t position = 0) const;
  Term each_item(const Term& array, const Term& parameters, const Term& body);
  Term over_items(const std::string& function, const Term& array, const Expression& lambda, const Scope& scope);
  Term over_entries(const std::string& function, const Term& map, const Expression& lambda, const Scope& scope);
  Term reduced(const Expression& expression, const Scope& scope);

  // aggregate_binder.cpp
  std::optional<Term> bind_aggregate(const Expression& expression, const Scope& scope);
  AggregateCall with_clauses(const Expression& expression, const Scope& scope);
  Term window_of(const WindowClause& given, const Scope& scope);
  Term order_of(const std::vector<Ordering>& order, const Scope& scope);
  static std::string direction_of(const Ordering& ordering);

  // engine_binder.cpp
  Term for_engine(const Term& value);
  Term call_of_engine(const Expression& expression, const Scope& scope);
  Term cast_of_engine(const Term& value, const std::string& verb, const Type& to);
  Term probed(const std::string& name, Term term, const std::string& stand_in, const Terms& operands);
  Table table_of_engine(const Expression& expression, const Scope& scope);

  // generators.cpp
  static bool is_generator(const Expression& expression);
  Names generated(const Expression& expression, bool is_outer, const Scope& scope);

  // from_binder.cpp
  Source source_of(const FromItem& item, const Scope* outer, const Scope* lateral);
  Source aliased_source(const Table& table, const Path& alias, const std::vector<std::string>& names = {});
  Source input_source(const FromItem& item);
  Source joined(const FromItem& join, const Scope* outer);
  Source with_lateral_view(Source left, const Names& added, const FromItem& view);
  Table pivoted(const FromItem& pivot, const Scope* outer);
  Source unpivoted(const FromItem& unpivot, const Scope* outer);
  Table table_of_function(const Expression& expression, const Scope& scope);
  Table selected(const Names& items, const std::string& rest);

  // query_binder.cpp
  std::string define(const FromItem& common_table, bool may_recur, const Scope* outer);
  Table select(const Query& query, const Scope* outer);
  Names select_list(const Query& query, const Names& columns, const Scope* outer);
  Term group_by(const Query& query, const Names& items, const Scope& scope, Names& plain_keys);
  Term order_by(const Query& query, const Names& items, const Scope& scope);
  std::optional<std::size_t> position_of(const Expression& key, std::size_t count);
  Table values(const Query& query, const Scope* outer);
  Table combination(const Query& query, std::vector<Table> branches);

  const std::vector<QueryInput>& inputs_;
  const EngineProbe& engine_;
  std::vector<CommonTable> common_tables_;
  Context context_;
  std::size_t aliases_ = 0;
  std::size_t open_lambdas_ = 0;
};

}}}}  // namespace widen
