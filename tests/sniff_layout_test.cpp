// Sniffing where the rows are. Every example is also held to the properties of `check_sniffing`.
#include "support.hpp"
#include "widen/detail/parse/clues.hpp"

namespace widen::test { namespace {

constexpr const char* two_rows = R"({"shelf":3,"boxes":20} {"shelf":6,"boxes":45})";

Outcome table(const std::string& text, const Strings& settings = {}) {
  return sniffed(FileFormat::csv, {text}, settings);
}
Outcome sniffed_json(const std::string& text, const Strings& settings = {}) {
  return sniffed(FileFormat::json, {text}, settings);
}
Outcome tree(const std::string& text, const Strings& settings = {}) {
  return sniffed(FileFormat::xml, {text}, settings);
}

Strings passed_texts(const Outcome& out) {
  Strings texts;
  for (const auto& passed : out.summary.passed_texts) texts.push_back(passed.text);
  return texts;
}

TEST_CASE("a first row that fits the typed columns is data") {
  CHECK(table("5,5,oak\n6,7,elm\n").rows == R"({"_c0":5,"_c1":5,"_c2":"oak"} {"_c0":6,"_c1":7,"_c2":"elm"})");
  CHECK(table("oak;31.1.2026;2,5\nelm;1.2.2026;NA\nash;2.2.2026;3\n").schema ==
        "_c0 STRING, _c1 DATE, _c2 DECIMAL(18,2)");
  CHECK(table("oak;2,5\nelm;3,75\n").schema == "_c0 STRING, _c1 DECIMAL(18,2)");
  CHECK(table("5,5\n6,7\n", {"header=true"}).schema == "`50` BIGINT, `51` BIGINT");
}

TEST_CASE("a first row stays the header unless it is proved to be data") {
  CHECK(table("oak,elm\nash,yew\n").schema == "oak STRING, elm STRING");
  CHECK(table(",tree\n0,oak\n1,elm\n").schema == "_c0 BIGINT, tree STRING");
  CHECK(table("tree,2025,2024\noak,1,2\n").summary.rows == 1);
  CHECK(table("tree,2000,2010,2020\noak,1,2,3\n").summary.rows == 1);
  CHECK(table("tree,2025\noak,1\n").advice ==
        Strings{R"(the first row is read as names, but "2025" may be a value; try -o header=false)"});
  CHECK(sniffed(FileFormat::csv, {"a,b\n1,2\n", "3,4\n5,6\n"}).schema == "[FILE_CONTRADICTS_FEED]");
  CHECK(table("sample,400,450\noak,0.25,0.5\nelm,0.75,0.125\n").summary.rows == 2);
}

TEST_CASE("a first row of texts is data if they come again, or have the form of those below") {
  CHECK(table("oak,north\nelm,south\noak,south\nash,north\n").summary.rows == 4);
  CHECK(table("AB-101,x@example.org\nCD-202,y@example.org\nEF-303,z@example.org\n").summary.rows == 3);
}

TEST_CASE("names that are not one for each column") {
  CHECK(table("\"v\",\"w\"\n\"a\",1,2\n\"b\",3,4\n").rows == R"({"_c0":"a","v":1,"w":2} {"_c0":"b","v":3,"w":4})");
  CHECK(table("v,w\na,1,2\nb,3,4\nc,5,6\n").schema == "[MALFORMED_HEADER]");
  CHECK(table(",North,,South,\ntree,old,young,old,young\noak,1,2,3,4\nelm,5,6,7,8\n").schema ==
        "tree STRING, North_old BIGINT, North_young BIGINT, South_old BIGINT, South_young BIGINT");
  CHECK(table("Q1.1,Q11\n1,2\n").schema == "`Q1.1` BIGINT, Q11 BIGINT");
}

TEST_CASE("lines above the table are passed over, and their text is kept") {
  for (const char* above :
       {"Stock\n", "Stock,\n,\n", "Depot,East\nPrinted,2026-02-03\n\n", "# scanner 2, row 4\n# it's \"new\n",
        "a,b,c,d\n1,2,3,4\n\n", "Stock, by shelf, in boxes\n\n"}) {
    CAPTURE(above);
    const std::string text = above;
    const Outcome out = table(text + "shelf,boxes\n3,20\n6,45\n" + (text.starts_with("a,") ? "7,1\n8,1\n9,1\n" : ""));
    CHECK(out.rows.starts_with(two_rows));
    Strings lines = split_text(text, '\n');
    std::erase_if(lines, [](const std::string& line) { return line.empty() || line == ","; });
    CHECK(out.summary.passed_over == PassedOver{{"lines above the table", lines.size()}});
    CHECK(passed_texts(out) == lines);
  }
  CHECK(table("a,1\nb,2\nc,3\nd,4\ne,5\nf,6\ng,7\n\nx,y,z\n1,2,3\n").rows == R"({"x":1,"y":2,"z":3})");
  CHECK(table("Depot,East,,\n,,,\nw,x,y,z\n1,2,3,4\n").schema == "w BIGINT, x BIGINT, y BIGINT, z BIGINT");
  CHECK(table("Depot;East\n\n1;2;3\n4;5;6\n").summary.rows == 2);
}

TEST_CASE("no header or row is taken for a line above the table") {
  CHECK(table("#id,tree\n1,oak\n2,elm\n").schema == "`#id` BIGINT, tree STRING");
  CHECK(table("# made today\n#id,tree\n1,oak\n2,elm\n").schema == "`#id` BIGINT, tree STRING");
  CHECK(table("#f00,red\n#0f0,green\nnone,clear\nall,white\n").summary.rows == 3);
  CHECK(table("price\n12,50\n13,75\n").rows == R"({"price":12.50} {"price":13.75})");
  CHECK(table("1|elm|7,3\n2|elm|5,5\n3|\"5\\\" nail\"|4,1\n").schema == "_c0 BIGINT, _c1 STRING, _c2 DECIMAL(18,2)");
  CHECK(table("1;Feb 14, 2021;elm\n2;Oct 6, 2026;\"5\\\" nail\"\n").schema == "_c0 BIGINT, _c1 DATE, _c2 STRING");
  CHECK(table("a,b,c,d\nw,x,y\nw,x,y\nw,x,y\n").summary.malformed == 3);
  CHECK(table("tree,height\noak,1\n\nelm,NA\nash,2\n").summary.rows == 3);
}

TEST_CASE("lines among and below the rows are passed over and counted") {
  const Outcome out = table(
      "shelf,boxes\n=====,=====\n3,20\n,\n\"\",\"\"\nshelf,boxes\n# pause\n6,45\n\nSource: depot, east, 2026\n2 "
      "rows\n");
  CHECK(out.rows == two_rows);
  CHECK(out.summary.passed_over == PassedOver{{"comment lines", 1},
                                              {"empty rows", 2},
                                              {"lines below the table", 2},
                                              {"repeated headers", 1},
                                              {"rulers", 1}});
  CHECK(table("a,b,c\n1,2,3\n4,5,6\n,,\nSource: depot,,\n").summary.rows == 2);
  CHECK(table("a,b\n-,-\n1,2\n").summary.rows == 2);
  CHECK(table("a,b\n\",\",\n1,2\n").summary.rows == 2);
}

TEST_CASE("a spoiled last row is malformed, and no footer") {
  CHECK(table("a,b,c\n1,2,3\n4,5\n").summary.malformed == 1);
  CHECK(table("a,b\nx,2\ny,3\nz,4,5\n").summary.malformed == 1);
  CHECK(table("a,b\nx,2\ny,\"3\n").summary.malformed == 1);
  std::string long_tail = "a,b,c\n";
  for (int row = 0; row < 500; ++row) long_tail += row < 250 ? "x,y,z\n" : "x,y\n";
  CHECK(table(long_tail).summary.malformed == 250);
}

TEST_CASE("a short line without a gap above it is no footer, and fills only columns of its kinds") {
  CHECK(
      table("n,tree,m\n1,oak,2\n3,elm,4\n5,ash\n").rows.ends_with(R"({"n":5,"tree":"ash","_corrupt_record":"5,ash"})"));
  for (const std::string line : {"2 rows", "Source: depot,,", "ash,6", "5,ash,old,6"}) {
    const Outcome out = table("n,tree,m\n1,oak,2\n3,elm,4\n" + line + "\n");
    CHECK(out.schema == "n BIGINT, tree STRING, m BIGINT, _corrupt_record STRING");
    CHECK(out.rows.ends_with(R"("m":4} {"_corrupt_record":")" + line + "\"}"));
  }
}

TEST_CASE("totals and units are in doubt, unless an option says what they are") {
  const std::string text = "shelf,boxes\nno.,pcs\n3,20\n6,45\nSum,65\n\nPrinted today\n";
  CHECK(table(text).rows ==
        R"({"_corrupt_record":"no.,pcs"} )" + std::string(two_rows) + R"( {"_corrupt_record":"Sum,65"})");
  CHECK(table(text, {"skipAfterHeader=1", "skipFooter=2"}).rows == two_rows);
  CHECK(table(text, {"skipAfterHeader=0", "skipFooter=0"}).schema.starts_with("shelf STRING, boxes STRING"));
  CHECK(table("firm,town,n\nAcme,Oslo,1\nTotal SA,Paris,2\n").summary.malformed == 0);
}

TEST_CASE("a second table stops the read, and each option in the remedy picks one") {
  const std::string text = "shelf,boxes\n3,20\n6,45\n\nStaff\nname,age,room\nAda,36,1\nBo,41,2\n";
  const Outcome both = table(text);
  CHECK(both.schema == "[AMBIGUOUS_TABLE]");
  CHECK(both.error.remedy.find("firstTable=true") != std::string::npos);
  CHECK(both.error.remedy.find("skipRows=5") != std::string::npos);
  CHECK(table(text, {"firstTable=true"}).rows == two_rows);
  CHECK(table(text, {"skipRows=5"}).schema == "name STRING, age BIGINT, room BIGINT");
}

TEST_CASE("a file that would be mostly in doubt stops the read, unless the mode is given") {
  const std::string text = "{\"a\":1}\n{oops\n{again\n";
  CHECK(sniffed_json(text).schema == "[MALFORMED_RECORD]");
  CHECK(sniffed_json(text, {"mode=PERMISSIVE"}).summary.malformed == 2);
}

TEST_CASE("other ways to quote and to part cells") {
  for (const char* text : {"'tree','n'\n'oak, red',1\n'elm',2\n", "tree,n\n \"oak, red\",1\n \"elm\",2\n",
                           "tree        n\n\"oak, red\"  1\nelm         2\n"}) {
    CAPTURE(text);
    CHECK(table(text).rows == R"({"tree":"oak, red","n":1} {"tree":"elm","n":2})");
  }
  CHECK(table("zip,n\n=\"04109\",1\n\"=\"\"10115\"\"\",2\n").rows == R"({"zip":"04109","n":1} {"zip":"10115","n":2})");
}

TEST_CASE("a trailing separator makes no column, and loses no value") {
  for (const char* text :
       {"shelf,boxes,\n3,20,\n6,45,\n", "shelf,boxes\n3,20,\n6,45,\n", "shelf,boxes,\r\n3,20\r\n6,45\r\n"})
    CHECK(table(text).rows == two_rows);
  std::string late = "a,b,\n";
  for (int row = 0; row < 100; ++row) late += "1,2,\n";
  CHECK(table(late + "1,2,x\n").rows.ends_with(R"({"a":1,"b":2,"_c2":"x"})"));
  CHECK(table("a,b,c\n1,x,\n2,y, z,\n3,x,\n").summary.malformed == 1);
}

TEST_CASE("another quoting is taken only if every row bears it out") {
  CHECK(table("n,say\n1,\"6\\\" nail\"\n2,x\n3\n").rows.starts_with(R"({"n":1,"say":"6\" nail"})"));
  CHECK(table("n,say\n1,\"6\\\" nail\"\n").rows == R"({"n":1,"say":"6\" nail"})");
  CHECK(table("n,dir\n1,\"C:\\\"\n").rows == R"({"n":1,"dir":"C:\\"})");
  const Outcome both = table("n,say\n1,\"a \\\"b\\\" c\"\n2,\"C:\\\"\n");
  CHECK(both.advice.at(0).find("other rows would be malformed") != std::string::npos);
  CHECK(table("n\tsize\n1\t\"big\n2\t3\"\n").rows == R"({"n":1,"size":"\"big"} {"n":2,"size":"3\""})");
  CHECK(table("n\tsay\tm\n1\t\"a\nb\"\t2\n").summary.rows == 1);
  CHECK(table("n,say\n1,\"a \\\"b\\\", c\"\n", {"mode=FAILFAST"}).summary.rows == 1);
  CHECK(table("n,say\n1,2,3\n4,5\n", {"mode=FAILFAST"}).schema == "[MALFORMED_RECORD]");
}

TEST_CASE("the rows of a JSON envelope have its other members as columns") {
  const Outcome out = sniffed_json(R"({"ok":true,"the.data":{"list":[{"n":3},{"n":6}]},"next":"b"})");
  CHECK(out.rows == R"({"envelope_next":"b","envelope_ok":true,"n":3} {"envelope_next":"b","envelope_ok":true,"n":6})");
  CHECK(out.summary.dropped == 0);
  CHECK(out.advice.at(0).ends_with("took -o 'rowPath=`the.data`.list'"));
  CHECK(json(R"({"oak":{"n":1},"elm":{"n":2}})", {"rowPath=*"}).rows == R"({"_key":"oak","n":1} {"_key":"elm","n":2})");
  CHECK(json("{\"r\":[{\"a\":1}]}\n{\"r\":[]}\n{\"r\":null}{\"r\":[{\"a\":2}]}", {"rowPath=$.r"}).rows ==
        R"({"a":1} {"a":2})");
  CHECK(json(R"({"error":"denied"})", {"rowPath=r"}).schema == "[ROW_PATH_NOT_FOUND]");
  CHECK(json(R"({"r":[{"a":1}],"n")", {"rowPath=r"}).schema == "[MALFORMED_RECORD]");
}

TEST_CASE("a document that is no plain envelope stays a row") {
  CHECK(sniffed_json(R"({"order":7,"buyer":"Ada","items":[{"n":1},{"n":2}]})").schema ==
        "order BIGINT, buyer STRING, items ARRAY<STRUCT<n: BIGINT>>");
  const Outcome two = sniffed_json(R"({"a":[{"x":1},{"x":2}],"b":[{"y":1},{"y":2}]})");
  CHECK(two.summary.rows == 1);
  CHECK(two.advice.at(0).ends_with("try -o rowPath=a or -o rowPath=b"));
  CHECK(sniffed_json("{\"id\":1,\"a\":[{\"x\":1}]}\n{\"id\":2,\"a\":[]}\n").schema ==
        "id BIGINT, a ARRAY<STRUCT<x: BIGINT>>");
  CHECK(sniffed(FileFormat::json, {R"({"id":1})", R"({"id":2,"a":[{"x":1}]})"}).rows == R"({"id":2,"a":[{"x":1}]})");
}

TEST_CASE("an envelope past maxRecordSize is streamed, or its error says how") {
  std::string text = R"({"rows":[{"n":0})";
  for (int row = 0; row < 100; ++row) text += R"(,{"n":1})";
  CHECK(sniffed_json(text + "]}", {"maxRecordSize=100"}).summary.rows == 101);
  CHECK(json(text + "]}", {"maxRecordSize=100"}).error.remedy.ends_with("rowPath=rows"));
}

TEST_CASE("rows that are JSON arrays, and objects that are joined") {
  CHECK(sniffed_json(R"([["shelf","boxes"],[3,20],[6,45]])").rows == two_rows);
  CHECK(sniffed_json("[[1,\"a\"],[2,\"b\"]]").rows == R"({"_c0":1,"_c1":"a"} {"_c0":2,"_c1":"b"})");
  CHECK(sniffed_json(R"([["a","b"],[1,2],[3],[4,5,6],[7,8]])").summary.malformed == 2);
  const Outcome among_arrays = sniffed_json(R"([["a"],[1],{"b":2},[3]])");
  CHECK(among_arrays.schema == "a BIGINT, _corrupt_record STRING");
  CHECK(among_arrays.summary.malformed == 1);
  const Outcome among_objects = sniffed_json(R"({"rows":[{"a":1},["x","y"],{"a":2}]})");
  CHECK(among_objects.schema == "a BIGINT, _corrupt_record STRING");
  CHECK(among_objects.summary.malformed == 1);
  CHECK(json(R"({"shelf":3,"boxes":20}{"shelf":6,"boxes":45})").rows == two_rows);
  CHECK(json(R"({"a":1} {"a":2} x)").summary.malformed == 1);
}

TEST_CASE("the row tag is the outermost element that could be a record, and the values around it are kept") {
  const Outcome feed = tree(
      "<f><t>x</t><c>1</c><c>2</c><g><r><shelf>3</shelf><boxes>20</boxes></r><r><shelf>6</shelf><boxes>45</boxes></r></"
      "g></f>");
  CHECK(feed.rows == R"({"f_c":[1,2],"f_t":"x","shelf":3,"boxes":20} {"f_c":[1,2],"f_t":"x","shelf":6,"boxes":45})");
  CHECK(feed.summary.passed_over.empty());
  CHECK(tree("<f><o><id>1</id><i n='1'/><i n='2'/></o><o><id>2</id><i n='3'/><i n='4'/></o></f>").summary.rows == 2);
  CHECK(tree("<f><a n='1'/><a n='2'/><b n='1'/><b n='2'/></f>").schema == "[XML_ROW_TAG_MISSING]");
}

TEST_CASE("includeAncestors gives each row the attributes around it") {
  const std::string text =
      "<g at='x&amp;y' xmlns:p='u'><h n='1'><r v='1'/><r v='2'/></h><r v='3'/><h n='2'><r v='4'/></h></g>";
  CHECK(
      xml(text, {"includeAncestors=true"}).rows ==
      R"({"g_at":"x&y","h_n":1,"_v":1} {"g_at":"x&y","h_n":1,"_v":2} {"g_at":"x&y","_v":3} {"g_at":"x&y","h_n":2,"_v":4})");
  CHECK(tree(text, {"rowTag=r"}).schema == "g_at STRING, h_n BIGINT, _v BIGINT");
  CHECK(tree(text, {"rowTag=r", "includeAncestors=false"}).schema == "_v BIGINT");
}

TEST_CASE("cleanNames joins spellings, unless one file has both") {
  CHECK(table("\xC2\xA0Net (kg)\xC2\xA0,a=b\n1,2\n").schema == "Net__kg_ BIGINT, a_b BIGINT");
  CHECK(sniffed(FileFormat::csv, {"Unit Price\n1\n", "unit-price\n2\n"}).rows == R"({"Unit_Price":2})");
  CHECK(table("a b,a_b,a-b\n1,2,3\n").rows == R"({"a_b":1,"a_b_2":2,"a-b":3})");
  // The new column's type comes from all its values, though its name at first seemed that of the known one.
  CHECK(sniffed(FileFormat::csv, {"a_b,c\nword,1\n", "a b,a_b,c\n1,x,1\n2.5,y,1\n"}).schema ==
        "a_b STRING, c BIGINT, a_b_2 DECIMAL(18,2)");
  CHECK(sniffed(FileFormat::csv, {"ab\n1\n", "a b,ab\n2,3\n"}).rows == R"({"ab":3,"a_b":2})");
  CHECK(sniffed(FileFormat::csv, {"A-B,A_B\n1,2\n", "a b\n3\n"}).rows == R"({"A_B":3})");
  CHECK(sniffed(FileFormat::csv, {"k,gain\n0,1\n", "k,gain %\n0,2\n"}).rows == R"({"k":0,"gain_%":2})");
  CHECK(sniffed(FileFormat::csv, {"a b\n1\n", "a b\nx\n"}).rows == R"({"R":{"a b":"x"}})");
}

TEST_CASE("an option can name a column that begins with a control character") {
  CHECK(table("\x01n,k\nNA,a\n1,b\n").rows == R"({"k":"a"} {"\u0001n":1,"k":"b"})");
  CHECK(table("\xC2\xA0\tn,k\nNA,a\n1,b\n", {"cleanNames=false"}).schema.ends_with(" BIGINT, k STRING"));
}

TEST_CASE("rename sends a name to a column, and is advised where a like one starts") {
  const Strings files{"id,Temperature\n1,2\n", "id,Temp\n3,4\n"};
  CHECK(sniffed(FileFormat::csv, files).advice ==
        Strings{R"(Temperature: it stops coming where "Temp" starts; try -o 'rename[Temp]=Temperature')"});
  CHECK(sniffed(FileFormat::csv, files, {"rename[Temp]=Temperature"}).rows == R"({"id":3,"Temperature":4})");
  CHECK(json(R"({"u":[{"nm":"3/4/2026"}]})", {"rename[u.nm]=born", "dateFormat[u.born]=d/M/yyyy"}).rows ==
        R"({"u":[{"born":"2026-04-03"}]})");
}

}  // namespace
}  // namespace widen::test
