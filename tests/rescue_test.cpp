#include "support.hpp"

namespace widen::test { namespace {

Outcome later_json(const std::string& first, const std::string& later, const Strings& settings = {}) {
  return read(FileFormat::json, {first, later}, settings);
}

TEST_CASE("a nested misfit keeps its path, and its siblings keep their columns") {
  const Outcome out = later_json(R"({"u":{"n":1,"k":1}})",
                                 "{}\n"
                                 R"({"u":{"n":"many","k":2}})");
  CHECK(out.rows == R"({} {"u":{"k":2},"R":{"u":{"n":"many"}}})");
  CHECK(out.rescued == std::vector<RescuedValue>{{1, {"u", "n"}, "\"many\"", RescueReason::type_mismatch}});
  CHECK(remedy_for(*out.summary.misfits.begin()) == "schemaHints=u.n STRING");
}

TEST_CASE("an array or map with a misfit is rescued whole") {
  CHECK(later_json(R"({"l":[[1]]})", R"({"l":[[1],[2, "x"]]})"
                                     "\n"
                                     R"({"l":[[3]]})")
            .rows == R"({"R":{"l":[[1],[2,"x"]]}} {"l":[[3]]})");
  CHECK(json(R"({"m":{"1":1,"01":2}})", {"schemaHints=m MAP<INT,INT>"}).rows == R"({"R":{"m":{"1":1,"01":2}}})");
}

TEST_CASE("a JSON misfit keeps its token") {
  CHECK(later_json(R"({"v":true})", R"({"v":1.50E+2})").rows == R"({"R":{"v":1.50E+2}})");
  CHECK(later_json(R"({"v":1})", R"({"v":"1"})").rows == R"({"R":{"v":"1"}})");
}

TEST_CASE("a name in another letter case is rescued unless readerCaseSensitive is off") {
  CHECK(later_json(R"({"Größe":1})", R"({"GRÖßE":2})", {"readerCaseSensitive=true"}).rows == R"({"R":{"GRÖßE":2}})");
  CHECK(later_json(R"({"Größe":1})", R"({"GRÖßE":2})").rows == R"({"Größe":2})");
}

TEST_CASE("names never repeat") {
  CHECK(json(R"({"k":1,"k":2,"k":3})").rows == R"({"k":3,"R":{"k":1,"k_2":2}})");
  CHECK(json(R"({"_rescued_data":1,"_file_path":2})").schema == "_rescued_data_2 BIGINT, _file_path_2 BIGINT");
  CHECK(later_json("{\"a\":1}", R"({"_file_path":2})", {"schemaEvolutionMode=rescue"}).rows ==
        R"({"R":{"_file_path_2":2}})");
}

TEST_CASE("nulls are never rescued") {
  CHECK(later_json(R"({"a":1})", R"({"a":null,"b":null})", {"schemaEvolutionMode=rescue"}).rows == "{}");
}

TEST_CASE("mode decides what becomes of a malformed record") {
  const std::string text = "a,b\n1,2\n3\n4,5,6\n";
  CHECK(csv(text).rows == R"({"a":1,"b":2} {"a":3,"_corrupt_record":"3"} {"_corrupt_record":"4,5,6"})");
  CHECK(
      csv(text, {"preset=databricks"}).rows ==
      R"({"a":"1","b":"2"} {"a":"3","_corrupt_record":"3"} {"a":"4","b":"5","_corrupt_record":"4,5,6","R":{"_c2":"6"}})");
  CHECK(csv(text, {"columnNameOfCorruptRecord=bad"}).schema == "a INT, b INT, bad STRING");
  CHECK(csv(text, {"mode=DROPMALFORMED"}).rows == R"({"a":1,"b":2})");
  CHECK(csv(text, {"mode=DROPMALFORMED"}).summary.malformed == 2);
  CHECK(csv(text, {"mode=FAILFAST"}).error.line == 3);
  CHECK(later_json(R"({"a":1})", "{oops").rows == R"({"R":{"_corrupt_record":"{oops"}})");
}

TEST_CASE("the summary names the hint for an XML element that later repeats") {
  const Outcome out = read(FileFormat::xml, {"<r><t>1</t></r>", "<r><t>2</t><t>3</t></r>"}, {"rowTag=r"});
  CHECK(out.rows == R"({"R":{"t":["2","3"]}})");
  CHECK(remedy_for(*out.summary.misfits.begin()) == "schemaHints=t ARRAY<BIGINT>");
}

}  // namespace
}  // namespace widen::test
