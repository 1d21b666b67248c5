// Binds expressions: names, fields, casts, calls, conditions and subqueries.
#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "translator/binder.hpp"
#include "translator/json_forms.hpp"
#include "widen/detail/rules/sql_text.hpp"
#include "widen/detail/rules/table_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// A table that is known as `shop.orders` is also known as `orders`.
bool is_in_table(const Named& column, std::span<const std::string> table) {
  return table.size() <= column.table.size() && std::equal(table.rbegin(), table.rend(), column.table.rbegin());
}

void gather_conjuncts(const Expression& expression, std::vector<const Expression*>& conjuncts) {
  if (!expression.is_call_of("and") || expression.parts.empty()) return conjuncts.push_back(&expression);
  for (const Expression& part : expression.parts) gather_conjuncts(part, conjuncts);
}

}  // namespace

Path folded_path(Path path) {
  std::transform(path.begin(), path.end(), path.begin(), fold_case);
  return path;
}

bool is_cast_function(const std::string& name) {
  const std::optional<TypeId> id = type_named(name);
  return id && !is_nested(*id) && *id != TypeId::void_type && equal_ignoring_case(type_name(*id).ddl, name);
}

Term Binder::bind(const Expression& expression, const Scope& scope) {
  using Is = Expression::Is;
  if (error) return {};
  switch (expression.kind) {
    case Is::null:
      return constant_term({}, {});
    case Is::truth:
      return constant_term(expression.text == "true", boolean);
    case Is::number:
      return number_literal(expression.text);
    case Is::text:
      return constant_term(expression.text, string);
    case Is::bytes:
      return call("to_binary", {constant_term(expression.text, string)});
    case Is::interval:
      return interval_literal(expression);
    case Is::name:
      return bind_name(expression.names, scope);
    case Is::field:
      return field_of(bind(expression.parts[0], scope), expression.text);
    case Is::call:
      return bind_call(expression, scope);
    case Is::cast:
      return bind_cast(expression, scope);
    case Is::subquery:
      return bind_subquery(expression, scope);
    case Is::json_path:
      return json_at(*this, bind(expression.parts[0], scope), expression.path);
    default:
      return fail(usage_error(errors::parse_syntax_error, "A star, a lambda or DEFAULT stands where a value must",
                              "Name a column"));
  }
}

Terms Binder::bind_all(const Expressions& expressions, const Scope& scope) {
  Terms terms;
  for (const Expression& expression : expressions) {
    if (expression.kind != Expression::Is::star) terms.push_back(bind(expression, scope));
    for (Named& column : expression.kind == Expression::Is::star ? expand_star(expression, scope) : Names())
      terms.push_back(std::move(column.term));
  }
  return terms;
}

Term Binder::condition(const Expression& expression, const Scope& scope) {
  const Term term = expression.is_call_of("and") ? conjunction(expression, scope) : bind(expression, scope);
  return term.type == boolean || term.type == void_type ? cast(term, boolean) : mismatch("condition", {term});
}

/// A part that may fail is computed only for the rows that have passed those before it. The others also stand by
/// themselves, so that the engine can filter early by them, and join by them.
Term Binder::conjunction(const Expression& expression, const Scope& scope) {
  std::vector<const Expression*> parts;
  gather_conjuncts(expression, parts);
  Terms plain;
  Terms steps;
  std::size_t needed_steps = 0;
  for (const Expression* part : parts) {
    const Term term = call("and", {bind(*part, scope)});
    const auto is_constant = [](const Expression& side) {
      return side.parts.empty() && side.kind != Expression::Is::name;
    };
    const bool may_be_key =
        context_.has_join && part->is_call_of("=") && std::none_of(part->parts.begin(), part->parts.end(), is_constant);
    const bool is_guarded = term.traits.may_fail && !plain.empty() && !may_be_key;
    if (!is_guarded) plain.push_back(term);
    if (is_guarded || !term.traits.is_random) steps.push_back(spelled("WHEN $1 IS NOT TRUE THEN false", {term}, {}));
    if (is_guarded) needed_steps = steps.size();
  }
  steps.resize(needed_steps);
  if (!steps.empty()) plain.push_back(spelled("(CASE $* ELSE true END)", steps, boolean, " "));
  return spelled("($*)", plain, boolean, " AND ");
}

/// `used` gets how many parts of the path name the column. The rest are fields of it.
const Named* Binder::find_name(const Path& path, const Scope& scope, std::size_t& used) {
  const Path folded = folded_path(path);
  const bool defers = scope.has_results && context_.is_in_aggregate;
  if (const Named* const input = defers && scope.outer != nullptr ? find_name(path, *scope.outer, used) : nullptr)
    return input;
  for (used = std::min<std::size_t>(path.size(), 4); used > 0 && scope.names != nullptr; --used) {
    const Named* found = nullptr;
    for (const Named& column : *scope.names) {
      if (column.folded != folded[used - 1] || (used == 1 && column.needs_table) ||
          !is_in_table(column, std::span(folded).first(used - 1)))
        continue;
      if (found != nullptr && found->term.sql != column.term.sql)
        fail(input_error(errors::ambiguous_reference, "Several columns are called " + path_text(path),
                         "Name it with its table, or give each an alias"));
      found = &column;
    }
    if (found != nullptr) return found;
  }
  return scope.outer == nullptr || defers ? nullptr : find_name(path, *scope.outer, used);
}

Term Binder::bind_name(const Path& path, const Scope& scope) {
  std::size_t used = 0;
  const Named* const column = find_name(path, scope, used);
  if (column == nullptr) {
    if (const std::string word = fold_case(path_text(path)); word == "current_date" || word == "current_timestamp")
      return call(word, {});
    std::vector<Field> known;
    for (const Scope* level = &scope; level != nullptr; level = level->outer) {
      for (std::size_t i = 0; level->names != nullptr && i < level->names->size(); ++i)
        known.push_back({(*level->names)[i].name, {}});
    }
    Error unknown = unresolved_column(rules.unresolved, path, known);
    if (known.empty())
      unknown = input_error(rules.unresolved, "There is no column " + path_text(path), "Put a text in single quotes");
    return fail(unknown);
  }
  if (column->is_padded && rules.place >= QueryPlace::definition)
    return fail(lacking("the CHAR column " + cited(column->name) + ", which Spark pads", "Make it a STRING"));
  Term term = repeated(column->term);
  term.is_literal = false;
  for (; used < path.size(); ++used) term = field_of(term, path[used]);
  return term;
}

Term Binder::field_of(const Term& value, const std::string& name) {
  if (value.type.id() == TypeId::map) return call("[]", {value, constant_term(name, string)});
  if (value.type.id() == TypeId::array && item_type(value.type).id() == TypeId::structure) {
    const Term item = new_parameter(item_type(value.type));
    return each_item(value, item, field_of(item, name));
  }
  if (value.type.id() != TypeId::structure) return mismatch("field " + cited(name), {value});
  const Field* const field = find_field(value.type.fields, name);
  if (field == nullptr) return fail(unresolved_column(rules.unresolved, {name}, value.type.fields));
  return spelled("struct_extract($1, $2)", {value, constant_term(field->name, string)}, field->type);
}

Names Binder::expand_star(const Expression& star, const Scope& scope) {
  const Path table = folded_path(star.names);
  const Scope* level = &scope;
  while (level->outer != nullptr && (level->has_results || level->names == nullptr)) level = level->outer;
  Names columns;
  for (std::size_t i = 0; level->names != nullptr && i < level->names->size(); ++i) {
    const Named& column = (*level->names)[i];
    if (column.is_in_star && (table.empty() ? !column.needs_table : is_in_table(column, table)))
      columns.push_back(column);
  }
  if (columns.empty() && !table.empty()) {
    const Term whole = bind_name(star.names, scope);
    if (whole.type.id() != TypeId::structure) mismatch("*", {whole});
    for (const Field& field : whole.type.fields) columns.push_back({{}, field.name, field_of(whole, field.name)});
  }
  for (const Expression& name : star.parts) {
    const Names all = columns;
    const std::string sql = bind_name(name.names, {&all}).sql;
    if (std::erase_if(columns, [&](const Named& column) { return column.term.sql == sql; }) == 0)
      fail(lacking("a field behind EXCEPT", "Build the struct with named_struct"));
  }
  if (columns.empty())
    fail(input_error(rules.unresolved, "A * stands for no column", "Add a FROM clause, or leave out fewer columns"));
  return columns;
}

Term Binder::bind_cast(const Expression& expression, const Scope& scope) {
  const Term value = bind(expression.parts[0], scope);
  if (!expression.names.empty())
    return cast_of_engine(value, expression.text, engine_only_type(sql_name(expression.names[0])));
  if (is_engine_only(value.type.scalar)) return cast_of_engine(value, expression.text, expression.type);
  return cast(value, expression.type, expression.text == "try_cast" ? CastMode::trying : CastMode::failing);
}

Term Binder::bind_call(const Expression& expression, const Scope& scope) {
  const std::string& name = expression.text;
  if (std::optional<Term> term = bind_aggregate(expression, scope)) return *std::move(term);
  if (std::optional<Term> term = bind_with_lambda(expression, scope)) return *std::move(term);
  if (is_generator(expression))
    return fail(lacking(name + " inside an expression", "Select it by itself, or in a LATERAL VIEW"));
  if (!has_forms(name) && !is_cast_function(name) && name != "struct" && name != "typeof")
    return call_of_engine(expression, scope);
  if (expression.clauses)
    return fail(usage_error(errors::parse_syntax_error,
                            name + " is no aggregate, and takes no DISTINCT, FILTER or OVER", "Leave that out"));
  if (name == "struct") return bind_struct(expression, scope);
  Terms arguments = bind_all(expression.parts, scope);
  if (name == "[]" && arguments.size() == 2 && arguments[0].type.id() == TypeId::structure)
    return field_of(arguments[0], constant_of(arguments[1], string, "A subscript of a struct").value_or("").text());
  if (!has_forms(name) && arguments.size() != 1) return mismatch(name, arguments);
  if (name == "typeof") return constant_term(spark_type_name(arguments[0].type), string);
  if (!has_forms(name)) return cast(arguments[0], parse_type(name).value());

  Term term = call(name, std::move(arguments));
  if (term.traits.is_random && rules.place >= QueryPlace::definition)
    return fail(lacking("a random value here", "Leave it out"));
  if (name != "arrays_zip" || error) return term;
  Type zipped = term.type;
  std::vector<Field>& fields = zipped.fields[0].type.fields;
  UniqueNames names;
  for (std::size_t i = 0; i < std::min(fields.size(), expression.parts.size()); ++i)
    fields[i].name = names.take(expression.parts[i].kind == Expression::Is::name ? expression.parts[i].names.back()
                                                                                 : fields[i].name);
  return cast(term, zipped);
}

/// A field has the name of its column, or else `col` and its position.
Term Binder::bind_struct(const Expression& expression, const Scope& scope) {
  Terms arguments;
  const auto add = [&](const std::string& name, Term value) {
    arguments.push_back(constant_term(name.empty() ? "col" + std::to_string(arguments.size() / 2 + 1) : name, string));
    arguments.push_back(std::move(value));
  };
  for (const Expression& part : expression.parts) {
    if (part.kind == Expression::Is::star) {
      for (const Named& column : expand_star(part, scope)) add(column.name, column.term);
    } else {
      add(!part.aliases.empty()               ? part.aliases[0]
          : part.kind == Expression::Is::name ? part.names.back()
                                              : "",
          bind(part, scope));
    }
  }
  return call("named_struct", std::move(arguments));
}

bool Binder::check_row_by_row(const std::string& what) {
  if (rules.place == QueryPlace::statement) return true;
  fail(rules.place == QueryPlace::stream
           ? lacking(what + " in a streaming table", "Select the rows here, and do the rest in a query of the table")
           : lacking(what + " here", "Keep to the values of one row"));
  return false;
}

Term Binder::bind_subquery(const Expression& subquery, const Scope& scope) {
  if (!check_row_by_row("a subquery")) return {};
  const Table table = table_of(*subquery.query, &scope);
  if (subquery.text == "exists") return {"(EXISTS (" + table.sql + "))", boolean, {}, false, table.traits};
  const bool is_tuple = !subquery.parts.empty() && subquery.parts[0].is_call_of("struct") && table.columns.size() > 1;
  Terms sought = bind_all(is_tuple ? subquery.parts[0].parts : subquery.parts, scope);
  if (error || table.columns.size() != std::max<std::size_t>(sought.size(), 1))
    return fail(input_error(errors::datatype_mismatch,
                            "A subquery has " + counted(table.columns.size(), "column") + " here",
                            "Select one for each value that it stands for"));
  if (sought.empty()) return {"(" + table.sql + ")", table.columns[0].type, {}, false, table.traits};
  Source source = aliased_source(table, {});
  for (std::size_t i = 0; i < sought.size(); ++i) {
    Term& found = source.columns[i].term;
    const std::optional<Type> common = common_type(sought[i].type, found.type, Promotion::of_texts);
    if (!common) return mismatch("IN", {sought[i], found});
    sought[i] = comparable(cast(sought[i], *common));
    found = comparable(cast(found, *common));
  }
  Term list = raw(selected(source.columns, " FROM " + source.sql).sql);
  list.traits = table.traits;
  return spelled("(($1) IN ($2))", {spelled("$*", sought, {}), list}, boolean);
}

}}}}  // namespace widen
