#include "support.hpp"

namespace widen::test { namespace {

Outcome document(const std::string& text) { return read(FileFormat::xml, {text}, {"rowTag=r"}); }

TEST_CASE("attributes, text beside them and repeated elements") {
  const Outcome out = xml(R"(<r id='1'><p cur="NOK">2.5</p><t>a</t><t>b</t></r><g><r><p>3.5</p><t>c</t></r></g>)");
  CHECK(out.schema == "_id BIGINT, p STRUCT<_cur: STRING, _VALUE: DECIMAL(2,1)>, t ARRAY<STRING>");
  CHECK(out.rows == R"({"_id":1,"p":{"_cur":"NOK","_VALUE":2.5},"t":["a","b"]} {"p":{"_VALUE":3.5},"t":["c"]})");
  CHECK(xml(R"(<r Value="1">2</r>)").rows == R"({"__value":1,"_VALUE":2})");
  CHECK(xml(R"(<r a="1">2</r>)", {"attributePrefix=@", "valueTag=text"}).rows == R"({"@a":1,"text":2})");
  CHECK(xml("<r><r>1</r></r>").rows == R"({"r":1})");
}

TEST_CASE("references, CDATA, comments and line ends are decoded") {
  CHECK(xml("<r a='x\ty&#10;z'><v> &lt;&#xE9;<!-- c --><![CDATA[<&>]]><?p?>\r\n! </v></r>").rows ==
        R"({"_a":"x y\nz","v":"<é<&>\n!"})");
  CHECK(xml("<r><v> x </v></r>", {"ignoreSurroundingSpaces=false"}).rows == R"({"v":" x "})");
  CHECK(document("\xEF\xBB\xBF<?xml version=\"1.0\"?>\n<!DOCTYPE r SYSTEM \"r.dtd\" [<!ENTITY e '>'>]><r><v>1</v></r>")
            .rows == R"({"v":1})");
}

TEST_CASE("mixed content is in its columns, and rescued with its order") {
  CHECK(xml("<r><p>a<b>x</b>c</p></r>").rows == R"({"p":{"_VALUE":["a","c"],"b":"x"},"R":{"p":"a<b>x</b>c"}})");
  CHECK(xml("<r><p>a<b>x</b>c</p></r>", {"schemaHints=p STRING"}).rows == R"({"p":"a<b>x</b>c"})");
}

TEST_CASE("namespaces and nil") {
  const std::string rows = R"(<r><n:a>1</n:a><b xsi:nil="true"/></r>)";
  CHECK(xml(rows).rows == R"({"n:a":1})");
  CHECK(xml(rows, {"ignoreNamespace=true"}).rows == R"({"a":1})");
  CHECK(document(R"(<d xmlns:i="http://www.w3.org/2001/XMLSchema-instance"><r><b i:nil="true"/></r></d>)").rows ==
        "{}");
}

TEST_CASE("excluded attributes are counted") {
  const Outcome out = xml(R"(<r a="1"><v b="2">3</v></r>)", {"excludeAttribute=true"});
  CHECK(out.rows == R"({"v":3})");
  CHECK(out.summary.dropped == 2);
}

TEST_CASE("without rowTag the error suggests one") {
  CHECK(read(FileFormat::xml, {"<feed><title/><item/><item/></feed>"}).error.remedy.find("likely are rowTag=item") !=
        std::string::npos);
  CHECK(read(FileFormat::xml, {""}).error.remedy.ends_with("no element to go by"));
  CHECK(xml("<item/>").notes == Strings{"the input: has no element \"r\""});
}

TEST_CASE("XML that is not well-formed is an error in every mode") {
  for (const char* bad : {"<r><a></b></r>", "<r>", "<r a=1/>", "<r a='1' a='2'/>", "<r>&</r>", "<r>]]></r>", "<r/><r/>",
                          "<r>\x01</r>", "<r><!-- -- --></r>", "x<r/>", "<r>&#0;</r>"}) {
    CAPTURE(bad);
    CHECK(document(bad).schema == "[MALFORMED_XML]");
  }
  CHECK(document("<d>\n<r><a></b></r></d>").error.to_string().starts_with("line 2:7:"));
}

TEST_CASE("entities of a DTD are never expanded") {
  CHECK(document("<!DOCTYPE r [<!ENTITY a 'x'><!ENTITY b '&a;&a;'>]><r>&b;</r>").schema == "[XML_ENTITY_NOT_EXPANDED]");
}

TEST_CASE("XML past a limit is refused") {
  CHECK(xml("<r><a><b><c/></b></a></r>", {"maxNestingDepth=3"}).schema == "[NESTING_TOO_DEEP]");
  CHECK(xml("<r><a>" + std::string(99, 'x') + "</a></r>", {"maxRecordSize=50"}).schema == "[RECORD_TOO_LARGE]");
}

}  // namespace
}  // namespace widen::test
