// Rows get other types, and their rescued values another try.
#include "widen/retype.hpp"
#include "oracles/oracles.hpp"
#include "random_data.hpp"
#include "support.hpp"
#include "widen/detail/testing/lossless.hpp"
#include "widen/detail/testing/ways.hpp"
#include "widen/infer.hpp"
#include "widen/json_format.hpp"

namespace widen::test { namespace {

/// Rows that were read under a schema, and are then retyped step by step.
class RetypedRows {
 public:
  RetypedRows(FileFormat format, const std::string& text, const std::string& ddl, const std::string& preset = "auto")
      : format_(format) {
    const Options options = options_of({"schemaEvolutionMode=rescue", "header=true", "preset=" + preset});
    rows_ = must(detail::convert_with(oracles::parser_of(format), {options}, text, must(parse_ddl(ddl))));
  }

  RetypeCounts counts;

  std::string as(const std::string& ddl, const Strings& settings = {}) {
    const Options options = options_of(settings);
    const Result<Schema> schema = retyped_schema(*rows_.schema, ddl, options);
    if (!schema) return "[" + schema.error().error_class + "]";
    Retyped done = must(retype(std::move(rows_), *schema, options, {"", [this](std::string_view) { return format_; }}));
    counts = done.counts;
    rows_ = std::move(done.rows);
    return without_nulls(to_json_lines(rows_));
  }

  std::string schema() const { return to_ddl(*rows_.schema); }

 private:
  FileFormat format_;
  RecordBatch rows_;
};

RetypedRows csv_rows(const std::string& text, const std::string& ddl) { return {FileFormat::csv, text, ddl}; }
RetypedRows json_rows(const std::string& text, const std::string& ddl) { return {FileFormat::json, text, ddl}; }

TEST_CASE("a rescued value goes back to a column that holds it, and leaves one that does not") {
  RetypedRows rows = csv_rows("zip,n\n10115,1\nK1A 0B1,x\n", "zip INT, n INT");
  CHECK(rows.as("zip STRING") == R"({"zip":"10115","n":1} {"zip":"K1A 0B1","R":{"n":"x"}})");
  CHECK((rows.counts.taken_back == 1 && rows.counts.left == 1 && rows.counts.rescued == 0));
  CHECK(rows.as("n STRING") == R"({"zip":"10115","n":"1"} {"zip":"K1A 0B1","n":"x"})");
  CHECK(rows.as("ZIP INT") == R"({"zip":10115,"n":"1"} {"n":"x","R":{"zip":"K1A 0B1"}})");
  CHECK((rows.counts.taken_back == 0 && rows.counts.rescued == 1));
  CHECK(rows.schema() == "zip INT, n STRING, _rescued_data STRING");
}

TEST_CASE("retype rounds and cuts nothing") {
  RetypedRows rows = json_rows(R"({"a":1.5,"b":9007199254740993,"c":"2025-03-09T10:00:00"} {"a":2,"b":1,"c":null})",
                               "a DECIMAL(3,1), b BIGINT, c TIMESTAMP_NTZ");
  CHECK(rows.as("a INT, b DOUBLE, c DATE") ==
        R"({"R":{"a":1.5,"b":9007199254740993,"c":"2025-03-09T10:00:00"}} {"a":2,"b":1.0})");
  CHECK(rows.as("a DOUBLE, b STRING, c TIMESTAMP_NTZ") ==
        R"({"a":1.5,"b":"9007199254740993","c":"2025-03-09T10:00:00"} {"a":2.0,"b":"1.0"})");
  CHECK(csv_rows("f\n16777217\n0.5\n", "f STRING").as("f FLOAT") == R"({"R":{"f":"16777217"}} {"f":0.5})");
}

TEST_CASE("text is read again with the options that are given") {
  RetypedRows rows = csv_rows("day,cost\n31.1.2025,\"1,50\"\nNA,NA\n", "day STRING, cost STRING");
  CHECK(rows.as("day DATE, cost DECIMAL(9,2)", {"dateFormat=d.M.yyyy", "decimalSeparator=,", "nullValue[cost]=NA"}) ==
        R"({"day":"2025-01-31","cost":1.50} {"R":{"day":"NA"}})");
  CHECK(rows.counts.null_markers == 1);
  CHECK(rows.as("", {"nullValue=NA"}) == R"({"day":"2025-01-31","cost":1.50} {})");
}

TEST_CASE("JSON text becomes a struct, a single value an array, and anything a STRING") {
  RetypedRows rows =
      json_rows(R"({"o":"{\"a\":1,\"b\":\"x\"}","t":"p"} {"o":"plain","t":["q","r"]})", "o STRING, t STRING");
  CHECK(rows.as("o STRUCT<a: INT>, t ARRAY<STRING>") ==
        R"({"o":{"a":1},"t":["p"],"R":{"o":{"b":"x"}}} {"t":["q","r"],"R":{"o":"plain"}})");
  CHECK(rows.as("o.b STRING, t STRING") ==
        R"({"o":{"a":1,"b":"x"},"t":"[\"p\"]"} {"t":"[\"q\",\"r\"]","R":{"o":"plain"}})");
}

TEST_CASE("a list with a misfit is rescued whole, and comes back whole") {
  RetypedRows rows = json_rows(R"({"l":["1","x"]} {"l":["2"]})", "l ARRAY<STRING>");
  CHECK(rows.as("l ARRAY<INT>") == R"({"R":{"l":["1","x"]}} {"l":[2]})");
  CHECK(rows.as("l.element STRING") == R"({"l":["1","x"]} {"l":["2"]})");
}

TEST_CASE("a string of JSON is not made a number unless its column is given a type") {
  RetypedRows rows = json_rows(R"({"a":"1"})", "b INT");
  CHECK(rows.as("") == R"({"R":{"a":"1"}})");
  CHECK(rows.as("a INT") == R"({"a":1})");
}

TEST_CASE("rename makes two columns one, and a row that has both keeps both") {
  RetypedRows rows = csv_rows("old,new\n1,\n,3000000000\n2,3\n", "old INT, new BIGINT");
  CHECK(rows.as("", {"rename[old]=new"}) == R"({"new":1} {"new":3000000000} {"new":3,"R":{"old":2}})");
  CHECK(rows.schema() == "new BIGINT, _rescued_data STRING");
  CHECK(rows.as("", {"rename[new]=id"}) == R"({"id":1} {"id":3000000000} {"id":3,"R":{"old":2}})");
}

TEST_CASE("a blank text is rescued, and comes back") {
  RetypedRows rows = json_rows(R"({"s":"","l":[" "]} {"s":" "} {"s":"7","l":["1"]})", "s STRING, l ARRAY<STRING>");
  CHECK(rows.as("s INT, l ARRAY<DATE>") == R"({"R":{"l":[" "],"s":""}} {"R":{"s":" "}} {"s":7,"R":{"l":["1"]}})");
  CHECK(rows.as("s BOOLEAN, l ARRAY<INT>") == R"({"R":{"l":[" "],"s":""}} {"R":{"s":" "}} {"l":[1],"R":{"s":7}})");
  CHECK(rows.as("s STRING, l ARRAY<STRING>") == R"({"s":"","l":[" "]} {"s":" "} {"s":"7","l":["1"]})");
}

TEST_CASE("the second value of a key does not go to a column that has its made-up name") {
  RetypedRows rows = json_rows(R"({"a":1,"a":2,"a":3} {"a":"x","a":"y"})", "a INT, a_2 STRING");
  CHECK(rows.as("a_2 STRING") == R"({"a":3,"R":{"a":1,"a_3":2}} {"R":{"a":"x","a_3":"y"}})");
  // Here the column is there only afterwards.
  rows = json_rows(R"({"a":1,"a":2,"a":3})", "a INT, b INT");
  CHECK(rows.as("", {"rename[b]=c"}) == R"({"a":3,"R":{"a":1,"a_2":2}})");
  CHECK(rows.as("a_2 BOOLEAN") == R"({"a":3,"R":{"a":1,"a_2":2}})");
  CHECK(rows.as("a_2 INT") == R"({"a":3,"R":{"a":1,"a_2":2}})");
}

TEST_CASE("columns that the input has numbered itself are taken back") {
  RetypedRows rows = csv_rows("line,line_2\nx,y\n", "line INT, line_2 INT");
  CHECK(rows.as("line STRING, line_2 STRING") == R"({"line":"x","line_2":"y"})");
}

TEST_CASE("a surplus cell goes only to a column that is added for it") {
  const auto filled = [](const char* ddl) { return RetypedRows(FileFormat::csv, "a\n1,2\n", ddl, "databricks"); };
  CHECK(filled("a INT, _c1 INT").as("_c1 BIGINT") == R"({"a":1,"R":{"_c1":"2","_corrupt_record":"1,2"}})");
  CHECK(filled("a INT").as("_c1 INT") == R"({"a":1,"_c1":2,"R":{"_corrupt_record":"1,2"}})");
}

const Strings german{"decimalSeparator=,", "thousandsSeparator=.", "dateFormat=yyyy-dd-MM"};

TEST_CASE("a value that was printed is not read by the feed's spellings, wherever it has been meanwhile") {
  RetypedRows rows = json_rows(R"({"v":1.25} {"v":"2.000,5"})", "v DECIMAL(9,3)");
  CHECK(rows.as("v STRING", german) == R"({"v":"1.250"} {"v":"2.000,5"})");
  CHECK(rows.as("v INT", german) == R"({"R":{"v":1.250}} {"R":{"v":"2.000,5"}})");
  rows = json_rows(R"({"v":1.25} {"v":"2.000,5"})", "v DECIMAL(9,3)");
  rows.as("v STRING", german);
  CHECK(rows.as("v DATE", german) == R"({"R":{"v":1.250}} {"R":{"v":"2.000,5"}})");
  CHECK(rows.as("v ARRAY<DOUBLE>", german) == R"({"v":[1.25]} {"v":[2000.5]})");
}

TEST_CASE("a number that was printed can still be read as a date") {
  RetypedRows rows = json_rows(R"({"v":20250309})", "v INT");
  rows.as("v STRING");
  CHECK(rows.as("v DATE", {"dateFormat=yyyyMMdd"}) == R"({"v":"2025-03-09"})");
}

TEST_CASE("retype refuses what it cannot mean") {
  RetypedRows rows = csv_rows("a\n1\n", "a INT");
  CHECK(rows.as("a NUMBERS") == "[PARSE_SYNTAX_ERROR]");
  CHECK(rows.as("_rescued_data INT") == "[FIELD_ALREADY_EXISTS]");
}

TEST_CASE("a hint of ARRAY takes a single value, and a given schema does not") {
  const std::string text = R"({"t":"a"} {"t":["b"]} {"t":null})";
  CHECK(json(text, {"schemaHints=t ARRAY<STRING>"}).rows == R"({"t":["a"]} {"t":["b"]} {})");
  CHECK(json(R"({"t":"x"} {"t":1})", {"schemaHints=t ARRAY<INT>"}).rows == R"({"R":{"t":"x"}} {"t":[1]})");
  CHECK(without_nulls(to_json_lines(must(convert<Json>(text, must(parse_ddl("t ARRAY<STRING>")))))) ==
        R"({"R":{"t":"a"}} {"t":["b"]} {})");
}

std::string any_type(RandomData& random, int depth = 0) {
  switch (random.below(depth < 2 ? 8 : 4)) {
    case 4:
      return "ARRAY<" + any_type(random, depth + 1) + ">";
    case 5:
      return "STRUCT<a: " + any_type(random, depth + 1) + ", d: " + any_type(random, depth + 1) + ">";
    case 6:
      return "MAP<STRING, " + any_type(random, depth + 1) + ">";
    case 7:
      return "STRING";
    default:
      return random.one_of({"STRING", "INT", "BIGINT", "TINYINT", "DOUBLE", "DECIMAL(9,2)", "DECIMAL(38,18)", "BOOLEAN",
                            "DATE", "TIMESTAMP", "TIMESTAMP_NTZ"});
  }
}

TEST_CASE("to STRING and back gives the same values, under any recipe") {
  const std::array<Strings, 4> recipes{
      Strings(), german, Strings{"decimalSeparator[v]=,", "thousandsSeparator[v]=.", "dateFormat[v]=d.M.yy"},
      Strings{"thousandsSeparator=,", "timestampFormat=yyyy-dd-MM'T'HH:mm:ss"}};
  for (unsigned seed = 0; seed < seeds(200); ++seed) {
    CAPTURE(seed);
    RandomData random(seed);
    const auto digits = [&](int least, int count) {
      return std::to_string(least + static_cast<int>(random.below(static_cast<unsigned>(count))));
    };
    const std::string day = "2025-0" + digits(1, 9) + "-0" + digits(1, 9);
    const std::array<std::pair<std::string, std::string>, 7> columns{
        {{"DECIMAL(9,3)", digits(1, 999) + "." + digits(100, 900)},
         {"DOUBLE", "-" + digits(1, 99) + "." + digits(100, 900)},
         {"BIGINT", digits(0, 100'000)},
         {"BOOLEAN", "true"},
         {"DATE", json_string(day)},
         {"TIMESTAMP_NTZ", json_string(day + "T10:00:00")},
         {"TIMESTAMP", json_string(day + "T10:00:00Z")}}};
    const auto& [scalar, value] = columns[random.below(7)];
    // Each is the type, the type with STRING in it, and the value.
    const std::array<std::array<std::string, 3>, 5> shapes{
        {{scalar, "STRING", value},
         {"ARRAY<" + scalar + ">", "ARRAY<STRING>", "[" + value + ",null]"},
         {"ARRAY<" + scalar + ">", "STRING", "[" + value + "]"},
         {"STRUCT<a: " + scalar + ">", "STRUCT<a: STRING>", R"({"a":)" + value + "}"},
         {"MAP<STRING, " + scalar + ">", "STRING", R"({"k":)" + value + "}"}}};
    const auto& [type, printed, json_value] = shapes[random.below(5)];
    const std::string shown = type;
    CAPTURE(shown);
    RetypedRows rows = json_rows(R"({"v":)" + json_value + "}", "v STRING");
    const std::string before = rows.as("v " + type);
    REQUIRE(rows.counts.rescued == 0);
    const Strings& recipe = recipes[random.below(4)];
    rows.as("v " + printed, recipe);
    REQUIRE(rows.as("v " + type, recipe) == before);
  }
}

TEST_CASE("whatever the drift and the retypes, each value is in its column or rescued, exactly once") {
  for (unsigned seed = 0; seed < seeds(200); ++seed) {
    CAPTURE(seed);
    RandomData random(seed);
    const FileFormat format = std::array{FileFormat::csv, FileFormat::json, FileFormat::xml}[seed % 3];
    const detail::Parser parser = oracles::parser_of(format);
    const Options reading = options_of({"rowTag=r", "schemaEvolutionMode=rescue", "header=true", "sep=,"});
    // The schema is that of other data, so that much is rescued.
    const std::string earlier = RandomData(seed / 2).text(format, 2);
    const Schema schema = must(infer(must(detail::profile_with(parser, {reading}, earlier)), reading)).schema;
    const std::string text = random.text(format, 12);
    RecordBatch rows = must(detail::convert_with(parser, {reading}, text, schema));
    detail::Records input;
    REQUIRE(oracles::read_records(format, text, reading, input));
    REQUIRE(detail::find_lost_value(input, to_json_lines(rows), reading) == "");
    for (int step = 0; step < 6; ++step) {
      const auto name = [&] { return random.one_of({"a", "b", "c", "d", "e", "f"}); };
      const std::string ddl =
          random.below(5) == 0 ? "" : name() + random.one_of({" ", " ", ".a ", ".element "}) + any_type(random);
      const Options options =
          options_of(random.below(4) == 0 ? Strings{"rename[" + name() + "]=" + name()} : Strings());
      REQUIRE(oracles::retype_and_compare(rows, ddl, format, options) == "");
    }
  }
}

}  // namespace
}  // namespace widen::test
