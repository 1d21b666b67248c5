#include "sql/own_functions.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "sql/differences.hpp"
#include "widen/detail/rules/sql_text.hpp"
#include "widen/detail/values/date_time_pattern.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

bool OwnFunctionReader::sees_call() const {
  if (in_.sees_any({"get_json_object (", "from_json (", "to_json (", "date_format ("})) return true;
  return in_.sees_any({"to_timestamp (", "to_date ("}) && arguments_of(in_.rest()).size() > 1;
}

std::string OwnFunctionReader::call(const std::function<std::string()>& argument) {
  using Is = SqlFunction::Is;
  const std::string name = fold_case(in_.next().value);
  in_.expect("(");
  const std::string value = argument();
  SqlFunction function{Is::to_json};
  if (name != "to_json") in_.expect(",");
  if (name == "get_json_object") {
    const std::optional<JsonPath> path = parse_json_path(in_.peek().value);
    if (!path) in_.fail("a path in quotes, such as '$.items[0].name'");
    in_.text();
    function = {Is::json_at, string, "", path.value_or(JsonPath())};
  } else if (name == "from_json") {
    function = {Is::from_json, json_type()};
  } else if (name != "to_json") {
    const Result<DateTimePattern> pattern = DateTimePattern::compile(in_.peek().value, true, true);
    if (in_.peek().kind == SqlKind::text && !pattern)
      in_.stop(pattern.error().error_class, pattern.error().message, pattern.error().remedy);
    function = name == "date_format" ? SqlFunction{Is::date_format, string, in_.text()}
                                     : SqlFunction{Is::to_timestamp, timestamp, in_.text()};
  }
  in_.expect(")");
  const std::string sql = applied(function, value);
  return name == "to_date" ? "CAST(" + sql + " AS DATE)" : sql;
}

std::string OwnFunctionReader::path_in(const std::string& column, std::string& last_name) {
  JsonPath path;
  in_.expect(":");
  do {
    if (!in_.take("[")) {
      path.push_back({JsonPathStep::To::member_in_any_case, last_name = in_.name()});
      continue;
    }
    if (in_.take("*")) {
      path.push_back({JsonPathStep::To::every_item});
    } else if (in_.peek().kind == SqlKind::text) {
      path.push_back({JsonPathStep::To::member, last_name = in_.text()});
    } else {
      path.push_back({JsonPathStep::To::item, "", in_.count()});
    }
    in_.expect("]");
  } while (in_.take(".") || in_.sees("["));
  return applied({SqlFunction::Is::json_at, string, "", std::move(path)}, column);
}

Type OwnFunctionReader::json_type() {
  const std::string& ddl = in_.peek().value;
  const Result<Type> type = parse_type(ddl);
  const Result<Schema> fields = parse_ddl(ddl);
  if (in_.peek().kind == SqlKind::text && !type && !fields)
    in_.stop(fields.error().error_class, "In this schema: " + fields.error().message, fields.error().remedy);
  in_.text();
  return type ? *type : Type::structure(fields ? fields->fields : std::vector<Field>());
}

std::string OwnFunctionReader::applied(const SqlFunction& function, const std::string& value) {
  auto known = std::find_if(relations_.begin(), relations_.end(), [&](const Relation& relation) {
    return relation.kind == Relation::Of::function && relation.function == function;
  });
  if (known == relations_.end())
    known = relations_.insert(known, {.kind = Relation::Of::function, .name = {}, .function = function});
  const std::string name = sql_function(static_cast<std::size_t>(known - relations_.begin()));
  if (function.kind == SqlFunction::Is::to_json) return name + "(" + value + " )";
  return name + "(CAST(" + value +
         (function.kind == SqlFunction::Is::date_format ? " AS TIMESTAMPTZ))" : " AS VARCHAR))");
}

}}}  // namespace widen
