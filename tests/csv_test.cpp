#include "support.hpp"

namespace widen::test { namespace {

TEST_CASE("CSV saved in any usual way gives the same table") {
  for (const char* text :
       {"town,n\nMalmö,4\nRiga,9\n", "town,n\r\nMalmö,4\r\nRiga,9", "town,n\rMalmö,4\rRiga,9\r",
        "\xEF\xBB\xBFtown;n\nMalmö;4\nRiga;9\n", "town\tn\nMalmö\t4\n\nRiga\t9\n\n", "town|n\nMalmö|4\r\nRiga|9\n",
        "sep=;\ntown;n\nMalmö;4\nRiga;9\n", "\"town\",\"n\"\n\"Malmö\",\"4\"\n\"Riga\",\"9\"\n",
        "town, n\nMalmö, 4\nRiga, 9\n", "Towns of the north\n\ntown,n\nMalmö,4\nRiga,9\n",
        "Towns,\n,\ntown,n\nMalmö,4\nRiga,9\n", "\n\n town ,n \nMalmö,4\nRiga,9\n"}) {
    CAPTURE(text);
    CHECK(csv(text).rows == R"({"town":"Malmö","n":4} {"town":"Riga","n":9})");
  }
}

TEST_CASE("what is skipped or guessed is reported, and a tie is an error") {
  CHECK(csv("Report\na;b\n1;2\n").notes == Strings{R"(the input: passed over 1 line above the table, from "Report")",
                                                   R"(the input: took ";" as the separator)"});
  CHECK(csv("a,b;c\nx,y;z\n").error.remedy == "Name it with sep");
  CHECK(csv("amount\n12,50\n").rows == R"({"amount":"12,50"})");
}

TEST_CASE("a header above short rows is no title, although the rows have commas") {
  CHECK(csv("a\tb\tc\td\nx\ty\t1,500\nx\tz\t2,5\nw\ty\t3,0\n").schema.starts_with("a STRING, b STRING, c STRING, d"));
  CHECK(csv("item\tprice\tnote\nbolt\t1,50\nnut\t2,25\n").schema.starts_with("item STRING, price STRING, note"));
  CHECK(csv("Prices, in euros\nitem;price\nbolt;1,50\nnut;2,25\n").schema == "item STRING, price STRING");
}

TEST_CASE("the upper of two rows of names is no title") {
  CHECK(csv("id,North,,,,,\n,old,young,old,young,old,young\n1,2,3,4,5,6,7\n2,2,3,4,5,6,7\n").summary.rows == 3);
}

TEST_CASE("a null below the header of one column makes no title of it") {
  CHECK(csv("name\n\nAda\n").schema == "name STRING");
  CHECK(csv("name\n\nAda\nBob\n").schema == "name STRING");
  CHECK(csv("Report\n\namount\n12\n").schema == "amount INT");
  CHECK(csv("Our customers\n\nname\nAda\n").schema == "name STRING");
}

TEST_CASE("an open quote below a null is a malformed row, and no header") {
  CHECK(csv("screen size\n\n\"12 inch\nlarge\n").rows ==
        R"({} {"_corrupt_record":"\"12 inch"} {"screen size":"large"})");
  CHECK(csv("size\n\n\"12\n14\n").rows == R"({} {"_corrupt_record":"\"12"} {"size":14})");
}

TEST_CASE("quotes") {
  CHECK(csv("a,b\n\"x,\r\n\"\"y\"\"\",1\n").rows == R"({"a":"x,\r\n\"y\"","b":1})");
  CHECK(csv("a,b\n9\" nail,1\n7\" nail,2\n").rows == R"({"a":"9\" nail","b":1} {"a":"7\" nail","b":2})");
  CHECK(csv("a,b\n\"x\"y,1\n").rows == R"({"a":"\"x\"y","b":1})");
  CHECK(csv("a,b\n1,\"open\n2,ok\n").rows == R"({"_corrupt_record":"1,\"open"} {"a":2,"b":"ok"})");
  CHECK(csv("a,b\n1,\"x\ny\"\n", {"multiLine=false"}).summary.malformed == 2);
  CHECK(csv("a,b\n'x\\'y,',1\n", {"quote='", "escape=\\"}).rows == R"({"a":"x'y,","b":1})");
  CHECK(csv("a,b\n\"x,1\n", {"quote="}).rows == R"({"a":"\"x","b":1})");
}

TEST_CASE("header names") {
  CHECK(csv("k,K,,x\n1,2,3,4\n").schema == "k0 INT, K1 INT, _c2 INT, x INT");
  CHECK(csv("1,2\n", {"header=false"}).rows == R"({"_c0":1,"_c1":2})");
  CHECK(csv("a,b\n").schema == "a STRING, b STRING");
  CHECK(read(FileFormat::csv, {"a,b\n1,2\n", "B,a\n3,4\n"}).rows == R"({"a":4,"b":3})");
}

TEST_CASE("the options of a dialect") {
  CHECK(csv("a::b\n1::x:y\n", {"sep=::"}).rows == R"({"a":1,"b":"x:y"})");
  CHECK(csv("x,y,z\n\n#c\na,b\n#1,2\n3,4\n", {"skipRows=1", "comment=#"}).rows == R"({"a":3,"b":4})");
  CHECK(csv("a,b~~1,x\ny~~", {"lineSep=~~"}).rows == R"({"a":1,"b":"x\ny"})");
  CHECK(csv("a,b\n x ,1\n").rows == R"({"a":" x ","b":1})");
  CHECK(csv("a,b\n x ,1\n", {"ignoreLeadingWhiteSpace=true"}).rows == R"({"a":"x ","b":1})");
  CHECK(csv("a,b\n x ,1\n", {"ignoreTrailingWhiteSpace=true"}).rows == R"({"a":" x","b":1})");
}

TEST_CASE("text that is not UTF-8 is refused at its place") {
  const Error error = csv("a,b\n1,Troms\xF8\n").error;
  CHECK(error.to_string().starts_with("line 2:8: [INVALID_ENCODING]"));
  CHECK(error.remedy.find("encoding=") != std::string::npos);
  CHECK(csv(std::string("a\0,\0b\0", 6)).error.remedy.find("UTF-16") != std::string::npos);
  CHECK(csv("PK\x03\x04").schema == "[NOT_TEXT]");
}

TEST_CASE("CSV past a limit is refused") {
  CHECK(csv("a,b,c\n1,2,3\n", {"maxColumns=2"}).schema == "[TOO_MANY_FIELDS]");
  CHECK(csv("a,b\n1,\"" + std::string(100, '\n'), {"maxRecordSize=50"}).schema == "[RECORD_TOO_LARGE]");
}

}  // namespace
}  // namespace widen::test
