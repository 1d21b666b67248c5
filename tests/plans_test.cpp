// The rules of writes, as another engine would use them: from schemas to a plan, without a table.
#include "support.hpp"
#include "widen/detail/rules/alter.hpp"
#include "widen/detail/rules/assignment_casts.hpp"
#include "widen/detail/rules/statement_plans.hpp"

namespace widen::test { namespace {

Schema ddl(std::string_view text) { return must(parse_ddl(text)); }

std::string outline(const Result<WritePlan>& plan) {
  if (!plan) return plan.error().error_class;
  std::string text = to_ddl(plan->schema);
  for (const Assignment& step : plan->assignments)
    text += "; " + std::to_string(step.source) + (step.from == step.to ? " to " : " cast to ") + path_text(step.column);
  return text;
}

constexpr WriteRules evolving{true, false};
constexpr WriteRules widening{true, true};

static_assert(can_cast(float64, int8) && can_cast(string, date) && can_cast(timestamp, date));
static_assert(!can_cast(int32, date) && !can_cast(boolean, int32) && !can_cast({TypeId::array}, string));

TEST_CASE("an insert maps and casts, and changes the schema only as its rules allow") {
  const Schema table = ddl("k INT, o STRUCT<a: INT>");
  const Schema rows = ddl("O STRUCT<b: DATE>, K BIGINT");
  CHECK(outline(plan_insert(table, ddl("x BIGINT, y STRUCT<a: INT>"), {}, {})) ==
        "k INT, o STRUCT<a: INT>; 0 cast to k; 1 to o");
  CHECK(outline(plan_insert(table, rows, {}, {})) == "INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST");
  CHECK(outline(plan_insert(table, rows, {true}, {})) == "UNRESOLVED_COLUMN.WITH_SUGGESTION");
  CHECK(outline(plan_insert(table, rows, {true}, evolving)) ==
        "k INT, o STRUCT<a: INT, b: DATE>; 0 cast to o; 1 cast to k");
  CHECK(outline(plan_insert(table, rows, {true}, widening)) ==
        "k BIGINT, o STRUCT<a: INT, b: DATE>; 0 cast to o; 1 to k");
  CHECK(must(plan_insert(table, rows, {true}, widening)).changes.size() == 2);
}

TEST_CASE("a merge adds only columns that its source has") {
  const Schema table = ddl("k INT");
  const Schema source = ddl("extra STRING, k INT");
  CHECK(outline(plan_merge_star(table, source, {})) == "k INT; 1 to k");
  CHECK(outline(plan_merge_star(table, source, evolving)) == "k INT, extra STRING; 0 to extra; 1 to k");
  CHECK(outline(plan_merge(table, source, {{"extra"}}, ddl("v DATE"), evolving)) == "k INT, extra DATE; 0 to extra");
  CHECK(outline(plan_merge(table, source, {{"other"}}, ddl("v DATE"), evolving)) ==
        "DELTA_MERGE_UNRESOLVED_EXPRESSION");
}

TEST_CASE("a copy by position passes over identity and generated columns") {
  Schema table = ddl("id BIGINT, a INT, twice INT, b STRING");
  table.fields[0].metadata["delta.identity.start"] = "1";
  table.fields[2].metadata["delta.generationExpression"] = "\"2 * a\"";
  CHECK(outline(plan_copy(table, ddl("x STRING, y STRING"), {}, {})) == to_ddl(table) + "; 0 cast to a; 1 to b");
  CHECK(outline(plan_copy(table, ddl("x STRING"), {}, {})) == "COPY_INTO_COLUMN_ARITY_MISMATCH");
  CHECK(outline(plan_copy(table, ddl("a STRING"), {true}, widening)) == "DELTA_FAILED_TO_MERGE_FIELDS");
}

TEST_CASE("a type changes by the widening table, also inside a map") {
  const Schema table = ddl("m MAP<STRING, STRUCT<v: INT>>");
  CHECK(outline(plan_change_type(table, {"m", "value", "V"}, float64, widening)) == "m MAP<STRING, STRUCT<v: DOUBLE>>");
  CHECK(outline(plan_change_type(table, {"m", "key"}, int32, widening)) ==
        "DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP");
  CHECK(outline(plan_add_column(table, {"m", "value", "u"}, {"", date}, {true})) ==
        "m MAP<STRING, STRUCT<u: DATE, v: INT>>");
  CHECK(outline(plan_drop_column(table, {"m", "key"})) == "DELTA_ADD_COLUMN_PARENT_NOT_STRUCT");
}

}  // namespace
}  // namespace widen::test
