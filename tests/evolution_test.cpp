#include "support.hpp"

namespace widen::test { namespace {

Outcome drifted(const std::string& mode, Strings settings = {}) {
  settings.push_back("schemaEvolutionMode=" + mode);
  return read(FileFormat::csv, {"n,town\n4,Oslo\n", "n,town,zip\n3000000000,Riga,1050\n"}, settings);
}

TEST_CASE("each mode treats a new column and a wider value in its own way") {
  const Outcome widened = drifted("addNewColumnsWithTypeWidening");
  CHECK(widened.changes == Strings{R"(n: INT -> BIGINT, "3000000000" at line 2)", R"(zip: new INT, "1050" at line 2)"});
  CHECK(widened.rows == R"({"n":3000000000,"town":"Riga","zip":1050})");
  CHECK(drifted("addNewColumns").rows == R"({"town":"Riga","zip":1050,"R":{"n":"3000000000"}})");
  CHECK(drifted("rescue").rows == R"({"town":"Riga","R":{"n":"3000000000","zip":"1050"}})");
  CHECK(drifted("failOnNewColumns").error.kind == ErrorKind::new_columns);
  CHECK(drifted("none").rows == R"({"town":"Riga"})");
  CHECK(drifted("none").summary.dropped == 2);
  CHECK(drifted("none", {"rescuedDataColumn=_rescued_data"}).rows == drifted("rescue").rows);
}

TEST_CASE("a column widens only as far as that makes a value fit") {
  CHECK(column({"7", "0.125"}).schema == "DECIMAL(13,3)");
  CHECK(column({"7", "3000000000", "0.5"}).schema == "DECIMAL(21,1)");
  CHECK(column({"33.25", "9|1.5000"}).changes == Strings{});
  CHECK(column({"33.25", "100.5"}).schema == "DECIMAL(5,2)");
  CHECK(column({"7", "NaN"}).schema == "DOUBLE");
  CHECK(column({"3000000000", "2.5e-3"}).schema == "DECIMAL(24,4)");
  CHECK(column({"7", "x"}).schema == "INT");
  CHECK(column({"7", "4.5|x"}).rows == R"({"v":4.5} {"R":{"v":"x"}})");
}

TEST_CASE("what no widening holds is rescued") {
  CHECK(column({"3000000000", "NaN"}).rows == R"({"R":{"v":"NaN"}})");
  CHECK(column({"0.25", "1.1102230246251565e-16"}).schema == "DECIMAL(2,2)");
  CHECK(column({std::string(37, '1'), "0.5|0.25"}).rows == R"({"v":0.5} {"R":{"v":"0.25"}})");
  CHECK(column({"2025-01-01T00:00Z", "2025-01-01T00:00"}).summary.rescued == 1);
  CHECK(column({"1", "2.5"}, {"schemaHints=v INT"}).rows == R"({"R":{"v":"2.5"}})");
}

TEST_CASE("DATE widens only under widenDates") {
  CHECK(column({"2025-01-01", "2025-01-02 03:04"}).schema == "TIMESTAMP_NTZ");
  CHECK(column({"2025-01-01", "2025-01-02 03:04"}, {"widenDates=false"}).schema == "DATE");
}

TEST_CASE("a column of nulls takes the type of its first values when widening") {
  CHECK(column({""}).schema == "STRING");
  CHECK(column({"", "", "true"}).schema == "BOOLEAN");
  CHECK(column({"", "x", "1"}).schema == "STRING");
  CHECK(column({"", "1"}, {"schemaEvolutionMode=addNewColumns"}).rows == R"({"v":"1"})");
}

TEST_CASE("nested types evolve in place") {
  CHECK(read(FileFormat::json, {R"({"l":[{"n":1}]})", R"({"l":[{"n":0.5,"k":true}]})"}).schema ==
        "l ARRAY<STRUCT<n: DECIMAL(21,1), k: BOOLEAN>>");
}

TEST_CASE("hints reach into structs, arrays and maps, and add what is absent") {
  const Outcome out =
      json(R"({"u":{"born":"2001-02-03","n":1},"t":["1"],"m":{"7":"2.5"}})",
           {"inferColumnTypes=false", "schemaHints=u.born DATE, t.element INT, m MAP<INT,DOUBLE>, tt INT"});
  CHECK(out.schema == "u STRUCT<born: DATE, n: STRING>, t ARRAY<INT>, m MAP<INT, DOUBLE>, tt INT");
  CHECK(out.rows == R"({"u":{"born":"2001-02-03","n":"1"},"t":[1],"m":{"7":2.5}})");
  CHECK(out.notes == Strings{"the hint for tt matches nothing in the data, and adds a column; the nearest name is t"});
}

}  // namespace
}  // namespace widen::test
