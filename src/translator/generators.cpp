// Binds the functions that make several rows of one, such as `explode`.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "translator/binder.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// Gives an array with a struct for each row that is made. An outer generator makes a row of nulls where it would make
/// none.
Outcome generated_rows(const Row& row) {
  const std::size_t width = item_type(row.result).fields.size();
  const bool is_whole = row.types[0].id() == TypeId::array && !row.name.starts_with("inline");
  Values rows;
  for (const Value& item : row[0].is_null() ? std::span<const Value>() : row.items(0)) {
    Values parts = is_whole ? Values{item} : item.is_null() ? Values(width) : item.items();
    if (row.name.starts_with("pos")) parts.insert(parts.begin(), rows.size());
    rows.emplace_back(std::move(parts));
  }
  if (rows.empty() && row.name.ends_with("_outer")) rows.emplace_back(Values(width));
  return rows;
}

}  // namespace

bool Binder::is_generator(const Expression& expression) {
  std::string_view name = expression.text;
  if (name.ends_with("_outer")) name.remove_suffix(6);
  // `unnest` is the engine's name for `explode`.
  return expression.kind == Expression::Is::call && (name == "explode" || name == "posexplode" || name == "inline" ||
                                                     name == "unnest" || name == "stack" || name == "json_tuple");
}

/// The terms stand in a select list, where the engine takes all the calls of `unnest` row by row together.
Names Binder::generated(const Expression& expression, bool is_outer, const Scope& scope) {
  Terms arguments = bind_all(expression.parts, scope);
  std::string name = expression.text;
  if (name == "stack" && arguments.size() > 1) {
    const auto count = static_cast<std::size_t>(
        std::clamp<std::int64_t>(constant_of(arguments[0], int32, name).value_or(1).integer(), 1, 10'000));
    const std::size_t width = (arguments.size() - 2) / count + 1;
    arguments.resize(1 + count * width, constant_term({}, {}));
    Terms rows;
    for (std::size_t at = 1; at < arguments.size();) {
      Terms fields;
      while (fields.size() < 2 * width)
        fields.insert(fields.end(),
                      {constant_term("col" + std::to_string(fields.size() / 2), string), arguments[at++]});
      rows.push_back(call("named_struct", std::move(fields)));
    }
    arguments = {call("array", std::move(rows))};
    name = "inline";
  }
  if (name == "json_tuple" && arguments.size() > 1) {
    Names columns;
    for (std::size_t i = 1; i < arguments.size(); ++i) {
      const Term path = call("concat", {constant_term("$['", string), arguments[i], constant_term("']", string)});
      columns.push_back({{}, "c" + std::to_string(i - 1), call("get_json_object", {repeated(arguments[0]), path})});
    }
    return columns;
  }
  const Type type = arguments.size() == 1 ? arguments[0].type : Type();
  const bool is_inline = name.starts_with("inline");
  if (!is_generator(expression) || !has_offsets(type.id()) || !type.is_nested() ||
      (is_inline && (type.id() != TypeId::array || item_type(type).id() != TypeId::structure))) {
    is_generator(expression)
        ? mismatch(name, arguments)
        : fail(lacking("the generator " + cited(name), "Use explode, posexplode, inline or stack"));
    return {};
  }
  std::vector<Field> fields = is_inline ? item_type(type).fields : type.fields;
  if (!is_inline && type.id() == TypeId::array) fields[0].name = name == "unnest" ? name : "col";
  if (name.starts_with("pos")) fields.insert(fields.begin(), {"pos", int32});
  for (Field& field : fields) field = {field.name, field.type};
  const Type row = Type::structure(fields);
  const Term rows =
      computed(name + (is_outer ? "_outer" : ""), generated_rows, arguments, Type::array(row), Nulls::are_passed);
  Names columns;
  for (const Field& field : fields)
    columns.push_back(
        {{}, field.name, field_of(spelled("unnest($1)", {columns.empty() ? rows : repeated(rows)}, row), field.name)});
  return columns;
}

}}}}  // namespace widen
