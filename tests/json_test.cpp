#include "support.hpp"
#include "widen/detail/base/escape.hpp"

namespace widen::test { namespace {

TEST_CASE("JSON saved in any usual way gives the same rows") {
  for (const char* text : {"{\"a\":1}\n{\"a\":2}\n", "\xEF\xBB\xBF{\"a\":1}\r\n\r\n { \"\\u0061\" : 2 } ",
                           R"([{"a":1},{"a":2}])", "[\n {\n  \"a\": 1\n },\n {\"a\": 2}\n]\n",
                           "{\n \"a\": 1\n}\n{\n \"a\": 2\n}", "[{\"a\":1}]\n[]\n[{\"a\":2}]"}) {
    CAPTURE(text);
    CHECK(json(text).rows == R"({"a":1} {"a":2})");
  }
}

TEST_CASE("a pretty-printed file read as lines names multiLine") {
  CHECK(json("{\n \"a\": 1\n}", {"multiLine=false"}).error.remedy.find("multiLine=true") != std::string::npos);
}

TEST_CASE("a token keeps its kind and its digits") {
  const std::string line = R"({"s":"58","n":123456789012345678901234567890.10,"e":1e5,"d":"2025-03-09"})";
  CHECK(json(line).schema == "s STRING, n DECIMAL(32,2), e DOUBLE, d DATE");
  CHECK(json(line).rows == R"({"s":"58","n":123456789012345678901234567890.10,"e":1e+05,"d":"2025-03-09"})");
  CHECK(json(line, {"inferTimestamp=false"}).schema.ends_with("d STRING"));
  CHECK(json(R"({"s":"\u00e9\ud83d\ude00\/\t"})").rows == R"({"s":"é😀/\t"})");
}

TEST_CASE("mixed and empty shapes are text") {
  CHECK(json("{\"v\":{\"k\": [1]}}\n{\"v\":2.50}").rows == R"({"v":"{\"k\":[1]}"} {"v":"2.50"})");
  const std::string hollow = R"({"n":null,"l":[],"o":{},"k":1})";
  CHECK(json(R"({"v":[ -Infinity, "N I", NaN ]})", {"schemaHints=v STRING"}).rows ==
        R"({"v":"[\"-Infinity\",\"N I\",\"NaN\"]"})");
  CHECK(json(hollow).schema == "n STRING, l ARRAY<STRING>, o STRING, k BIGINT");
  CHECK(json(hollow, {"dropFieldIfAllNull=true"}).rows == R"({"k":1})");
  CHECK(json(R"({"o":{"k":1.0}})", {"primitivesAsString=true"}).rows == R"({"o":{"k":"1.0"}})");
}

TEST_CASE("an object whose keys are data is a MAP") {
  const auto lines = [](int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += R"({"m":{"k)" + std::to_string(i) + "\":7}}\n";
    return text;
  };
  CHECK(json(lines(200)).schema.starts_with("m STRUCT<k0: BIGINT"));
  CHECK(json(lines(201)).schema == "m MAP<STRING, BIGINT>");
  CHECK(json(lines(201)).rows.ends_with(R"({"m":{"k200":7}})"));
  CHECK(json(lines(500), {"maxColumns=20"}).schema == "m MAP<STRING, BIGINT>");
}

TEST_CASE("a broken record spoils only itself") {
  for (const std::string bad : {R"({"a":01})", R"({"a":1,})", R"({"a":tru})", R"({"a":"\x"})", R"({"a":"\ud800"})",
                                R"({"a":1} x)", R"({"a":[1})", R"({'a':1})", R"({"a":1.})", "7", "[INFO] ready"}) {
    CAPTURE(bad);
    CHECK(json("{\"a\":1}\n" + bad + "\n{\"a\":2}").rows ==
          R"({"a":1} {"_corrupt_record":)" + json_string(bad) + R"(} {"a":2})");
  }
  CHECK(json(R"([{"a":1},7,{"a":2}])").rows == R"({"a":1} {"_corrupt_record":"7"} {"a":2})");
  CHECK(json(R"([{"a":1},{"a":2})").summary.malformed == 1);
}

TEST_CASE("JSON past a limit is refused") {
  const auto nested = [](std::size_t depth) {
    return "{\"a\":" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + "}";
  };
  CHECK(json(nested(5), {"maxNestingDepth=5"}).summary.rows == 1);
  CHECK(json(nested(6), {"maxNestingDepth=5"}).schema == "[NESTING_TOO_DEEP]");
  CHECK(json(nested(501)).schema == "[NESTING_TOO_DEEP]");
  CHECK(json(R"({"a":{"b":1,"c":2}})", {"maxColumns=2"}).schema == "[TOO_MANY_FIELDS]");
  CHECK(json(R"({"a":"0123456789"})", {"maxRecordSize=10"}).schema == "[RECORD_TOO_LARGE]");
}

}  // namespace
}  // namespace widen::test
