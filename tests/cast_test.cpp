#include "oracles/oracles.hpp"
#include "random_data.hpp"
#include "support.hpp"
#include "widen/convert.hpp"
#include "widen/detail/rules/assign.hpp"
#include "widen/infer.hpp"
#include "widen/json_format.hpp"

namespace widen::test { namespace {

RecordBatch typed(const std::string& ddl, const std::string& lines) {
  Options options;
  options.rescues_by_default = false;
  Schema schema = must(parse_ddl(ddl));
  for (Field& field : schema.fields) detail::declare(field);
  return must(convert<Json>(lines, schema, options));
}

std::string cast_rows(const std::string& from, const std::string& lines, const std::string& to,
                      const Strings& settings = {}, const Source& source = {}) {
  return without_nulls(
      to_json_lines(must(cast(typed(from, lines), must(parse_ddl(to)), options_of(settings), source))));
}

/// One value as INSERT stores it, or the class of its error.
std::string assigned(const std::string& from, const std::string& json, const std::string& to) {
  RecordBatch batch = typed("v " + from, "{\"v\":" + json + "}");
  const Schema table = must(parse_ddl("v " + to));
  detail::Caster caster({.assigns = true});
  const Result<detail::Array> rows = detail::assign({{{"v"}, 0, {}, {}}}, batch, table, caster, "OVERFLOW");
  return rows ? detail::JsonPrinter(table.fields[0].type, rows->children[0]).json(0) : class_of(rows);
}

TEST_CASE("a FLOAT holds the same numbers from text, from typed files and from SQL") {
  for (const auto& [number, is_held] : {std::pair{"0.1", true},
                                        {"1.2345678", true},
                                        {"16777216.0", true},
                                        {"0.10000000149011612", true},
                                        {"1e-30", true},
                                        {"16777217.0", false},
                                        {"0.123456789", false},
                                        {"1e39", false},
                                        {"1e-60", false}}) {
    const std::string line = std::string("{\"v\":") + number + "}";
    CAPTURE(line);
    CHECK(must(convert<Json>(line, must(parse_ddl("v FLOAT")))).rescued.empty() == is_held);
    CHECK(must(cast(typed("v DOUBLE", line), must(parse_ddl("v FLOAT")))).rescued.empty() == is_held);
    CHECK((assigned("DOUBLE", number, "FLOAT") != "OVERFLOW") == is_held);
  }
}

TEST_CASE("exact numbers go into any type that holds them") {
  CHECK(cast_rows("v BIGINT",
                  R"({"v":127})"
                  "\n"
                  R"({"v":128})",
                  "v TINYINT") == R"({"v":127} {"R":{"v":128}})");
  CHECK(cast_rows("v BIGINT",
                  R"({"v":9007199254740992})"
                  "\n"
                  R"({"v":9007199254740993})",
                  "v DOUBLE") == R"({"v":9.007199254740992e+15} {"R":{"v":9007199254740993}})");
  CHECK(cast_rows("v DECIMAL(38,30)",
                  R"({"v":-1.5})"
                  "\n"
                  R"({"v":1.55})",
                  "v DECIMAL(2,1)") == R"({"v":-1.5} {"R":{"v":1.550000000000000000000000000000}})");
  CHECK(assigned("DECIMAL(3,1)", "3.0", "INT") == "3");
  CHECK(assigned("DECIMAL(3,1)", "3.5", "INT") == "OVERFLOW");
  CHECK(assigned("STRING", R"(" 007 ")", "INT") == "7");
  CHECK(assigned("STRING", R"("x")", "INT") == "CAST_INVALID_INPUT");
}

TEST_CASE("an assignment converts dates and times in UTC, and drops no time of day") {
  CHECK(assigned("TIMESTAMP", R"("1969-12-31T00:00:00Z")", "DATE") == R"("1969-12-31")");
  CHECK(assigned("TIMESTAMP_NTZ", R"("1969-12-31T00:00:01")", "DATE") == "CAST_INVALID_INPUT");
  CHECK(assigned("DATE", R"("2025-03-09")", "TIMESTAMP") == R"("2025-03-09T00:00:00Z")");
}

TEST_CASE("a map whose keys would become equal is a misfit") {
  CHECK(assigned("MAP<STRING, INT>", R"({"1":1,"01":2})", "MAP<INT, INT>") == "CAST_INVALID_INPUT");
  CHECK(assigned("MAP<STRING, INT>", R"({"1":1,"02":2})", "MAP<INT, INT>") == R"({"1":1,"2":2})");
  CHECK(cast_rows("m MAP<STRING, INT>", R"({"m":{"1.0":1,"1.00":2}})", "m MAP<DOUBLE, INT>") ==
        R"({"R":{"m":{"1.0":1,"1.00":2}}})");
}

TEST_CASE("a misfit keeps its path, and an array is rescued whole") {
  CHECK(cast_rows("s STRUCT<a: STRING, b: INT>, l ARRAY<BIGINT>", R"({"s":{"a":"x","b":1},"l":[1,3000000000]})",
                  "s STRUCT<a: INT, b: INT>, l ARRAY<INT>") ==
        R"({"s":{"b":1},"R":{"s":{"a":"x"},"l":[1,3000000000]}})");
  CHECK(cast_rows("l ARRAY<STRUCT<a: INT, b: INT>>", R"({"l":[{"a":1,"b":2}]})", "l ARRAY<STRUCT<a: INT>>",
                  {"schemaEvolutionMode=none"}) == R"({"l":[{"a":1}]})");
}

TEST_CASE("the value of a folder keeps its text beside typed rows") {
  const Source source{.name = "", .partitions = {{"rate", "12.50"}, {"n", "1"}}};
  CHECK(cast_rows("n INT",
                  R"({"n":1})"
                  "\n"
                  R"({"n":2})",
                  "rate STRING, n DECIMAL(11,1)", {},
                  source) == R"({"rate":"12.50","n":1.0} {"rate":"12.50","n":1.0,"R":{"n":2}})");
}

TEST_CASE("the same values, typed and as JSON, give the same rows and the same rescued data") {
  const Strings types{"BOOLEAN",        "TINYINT", "INT",       "BIGINT",        "FLOAT",  "DOUBLE", "DECIMAL(5,2)",
                      "DECIMAL(38,18)", "DATE",    "TIMESTAMP", "TIMESTAMP_NTZ", "STRING", "BINARY"};
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    RandomData random(seed);
    const std::string text = random.text(FileFormat::json, 12);
    const Options options = options_of({random.one_of(
        {"readerCaseSensitive=true", "timeZone=+02:00", "schemaEvolutionMode=none", "mode=PERMISSIVE"})});
    Schema from = must(infer(must(profile<Json>(text)))).schema;
    Schema to = from;
    const auto disturb = [&](auto& self, std::vector<Field>& fields, bool are_named) -> void {
      if (are_named && fields.size() > 1 && random.below(4) == 0) fields.pop_back();
      for (Field& field : fields) {
        field.declared = seed % 2 == 0;
        if (!field.type.is_nested() || random.below(8) == 0)
          field.type = must(parse_type(types[random.below(types.size())]));
        self(self, field.type.fields, field.type.id() == TypeId::structure);
      }
    };
    disturb(disturb, to.fields, true);
    CHECK(oracles::compare_cast_with_json(text, from, to, options) == "");
  }
}

}  // namespace
}  // namespace widen::test
