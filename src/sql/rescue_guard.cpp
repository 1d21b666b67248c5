#include "sql/rescue_guard.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/types/ddl_names.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Gathers the names in some expressions, in lower case.
struct NamesInUse {
  std::set<std::string> names;
  std::set<std::string> rescued;  ///< These stand first in a path into the rescue column.
  const std::string& rescue_column;

  void add(const Expression& expression, const Schema& files) {
    const bool is_path = expression.kind == Expression::Is::json_path &&
                         expression.parts[0].kind == Expression::Is::name &&
                         fold_case(expression.parts[0].names.back()) == fold_case(rescue_column);
    if (is_path) {
      rescued.insert(fold_case(expression.path[0].name));
    } else if (expression.kind == Expression::Is::star) {
      add_star(expression, files);
    } else {
      for (const std::string& name : expression.kind == Expression::Is::name ? expression.names : Path())
        names.insert(fold_case(name));
      for (const Expression& part : expression.parts) add(part, files);
    }
  }

  void add_star(const Expression& star, const Schema& files) {
    // The star of a struct uses only that column.
    if (!star.names.empty() && find_field(files.fields, star.names[0]) != nullptr)
      return add(name_of(star.names), files);
    for (const Field& column : files.fields) {
      const auto is_it = [&](const Expression& name) { return fold_case(name.names.back()) == fold_case(column.name); };
      if (std::none_of(star.parts.begin(), star.parts.end(), is_it)) names.insert(fold_case(column.name));
    }
  }
};

Expression failure(const std::string& what, const std::string& keeper) {
  return failing_with(input_error(errors::schema_not_met, what + ", and the streaming table would get a null for it",
                                  "Add " + ddl_name(keeper) +
                                      " to its SELECT list, or leave such rows out with WHERE " + ddl_name(keeper) +
                                      " IS NULL"));
}

/// A rescued value has the name that its file gives it. One that no column has may be that of a column that is renamed.
Expression has_foreign_name(const std::string& rescue_column, const Schema& files,
                            const std::set<std::string>& selected) {
  Expressions names{call_of("lower", {name_of({"name"})}), text_literal(file_path_key)};
  for (const Field& column : files.fields) names.push_back(text_literal(fold_case(column.name)));
  for (const std::string& name : selected) names.push_back(text_literal(name));
  const Expression is_foreign{
      Expression::Is::lambda, "", {call_of("not", {call_of("in", std::move(names))})}, {"name"}};
  return call_of("exists", {call_of("json_object_keys", {name_of({rescue_column})}), is_foreign});
}

}  // namespace

Query with_rescue_guard(Query query, const Schema& files, const std::string& rescue_column,
                        const std::string& corrupt_column) {
  NamesInUse used{{}, {}, rescue_column};
  for (const Expression& item : query.items) used.add(item, files);
  // `_metadata` is no part of the data.
  used.names.erase(metadata_column);
  const NamesInUse selected = used;
  for (const FromItem* view = query.from ? &*query.from : nullptr; view != nullptr && !view->sides.empty();
       view = view->sides.data())
    used.add(view->expressions[0], files);
  if (query.where) used.add(*query.where, files);
  const auto is_left_out = [&](const std::string& keeper) {
    return find_field(files.fields, keeper) != nullptr && !selected.names.contains(fold_case(keeper));
  };
  const Expression condition = query.where.value_or(truth_literal(true));
  Expressions cases{call_of("not", {condition}), truth_literal(false)};
  if (is_left_out(corrupt_column))
    cases.insert(cases.end(),
                 {call_of("isnotnull", {name_of({corrupt_column})}), failure("A record is malformed", corrupt_column)});
  if (is_left_out(rescue_column)) {
    cases.insert(cases.end(), {call_of("isnull", {name_of({rescue_column})}), condition});
    Expressions may_lack{truth_literal(false)};
    for (const Field& column : files.fields) {
      if (!used.names.contains(fold_case(column.name)) || selected.rescued.contains(fold_case(column.name))) continue;
      const Expression rescued{.kind = Expression::Is::json_path,
                               .parts = {name_of({rescue_column})},
                               .path = {{JsonPathStep::To::member_in_any_case, column.name}}};
      cases.insert(cases.end(), {call_of("isnotnull", {rescued}),
                                 failure("A value does not fit " + ddl_name(column.name) + " " + to_ddl(column.type),
                                         rescue_column)});
      may_lack.push_back(column.type.is_nested() ? truth_literal(true) : call_of("isnull", {name_of({column.name})}));
    }
    cases.insert(cases.end(),
                 {call_of("and", {call_of("or", may_lack), has_foreign_name(rescue_column, files, selected.rescued)}),
                  failure("A value fits no column", rescue_column)});
  }
  if (cases.size() == 2) return query;
  cases.push_back(condition);
  query.where = call_of("case", std::move(cases));
  return query;
}

}}}  // namespace widen
