// What a single value is, and what a column of them becomes at first inference.
#include <cmath>
#include <random>

#include "support.hpp"
#include "widen/detail/values/floating.hpp"
#include "widen/options.hpp"

namespace widen::test { namespace {

constexpr const char* doubles = "schemaEvolutionMode=addNewColumns";

void check_types(const std::vector<std::pair<std::string, std::string>>& cases, const Strings& settings = {}) {
  for (const auto& entry : cases) {
    CAPTURE(entry.first);
    CHECK(column({entry.first}, settings).schema == entry.second);
  }
}

TEST_CASE("integers take the least of INT, BIGINT and DECIMAL") {
  check_types({{"0|-2147483648|2147483647", "INT"},
               {"2147483648", "BIGINT"},
               {"-9223372036854775808|9223372036854775807", "BIGINT"},
               {"9223372036854775808", "DECIMAL(19,0)"},
               {"5000000000|9223372036854775808", "DECIMAL(20,0)"},
               {std::string(38, '9'), "DECIMAL(38,0)"},
               {std::string(39, '9'), "STRING"},
               {" 12 |\"13\"", "INT"}});
  CHECK(json(R"({"v":1})").schema == "v BIGINT");
  CHECK(xml("<r><v>1</v></r>").schema == "v BIGINT");
}

TEST_CASE("codes stay text") {
  for (const char* code :
       {"007", "-01", "+1555", "12E3", "0x1A", "21D", "5.", "12,50", "1 000", "-", ".", "1.2.3", "--1"}) {
    CAPTURE(code);
    const Outcome out = column({std::string("1|") + code});
    CHECK(out.schema == "STRING");
    CHECK(out.rows == R"({"v":"1"} {"v":")" + std::string(code) + "\"}");
  }
}

TEST_CASE("fractions are DECIMAL when widening") {
  check_types({{"1.50", "DECIMAL(3,2)"},
               {"0.05|.097", "DECIMAL(3,3)"},
               {"1|1.25", "DECIMAL(12,2)"},
               {"1|0." + std::string(30, '3'), "DECIMAL(31,30)"},
               {"1.5E3|2.5", "DOUBLE"},
               {"1.5|NaN|-Inf", "DOUBLE"},
               {"9007199254740993|NaN", "STRING"},
               {"1.5e+400", "STRING"}});
}

TEST_CASE("a fraction of 16 characters counts with its digits and its scale") {
  std::string cells;
  for (int i = 0; i < 64; ++i) cells += "7.12345678901234|";
  CHECK(column({cells + "0.12345678901234"}).schema == "DECIMAL(15,14)");
}

TEST_CASE("DOUBLE is inferred only where it prints every value back") {
  check_types({{"0.1|0.10000000000000001|3", "DOUBLE"},
               {"0.10000000000000002|1.7976931348623157e+308|5e-324", "DOUBLE"},
               {"0.10000000000000003|0.5", "DOUBLE"},
               {"0.10000000000000004|0.10000000000000005|0.100000000000000001", "DECIMAL(18,18)"},
               {"0.5|9007199254740993", "DECIMAL(21,1)"}},
              {doubles});
  CHECK(column({"-0.0|1e-05|NaN|-Inf|0.10000000000000001"}, {doubles}).rows ==
        R"({"v":-0.0} {"v":1e-05} {"v":"NaN"} {"v":"-Infinity"} {"v":0.1})");
}

TEST_CASE("a printed double reads back as that double, and no other fraction is taken for one") {
  std::mt19937_64 random(1);
  Strings wrong;
  for (int round = 0; round < 100'000; ++round) {
    const std::uint64_t mantissa = random() >> (round % 8 == 0 ? 60 : 12);
    const double source =
        std::ldexp(static_cast<double>(mantissa | std::uint64_t{1} << 52U), static_cast<int>(random() % 70) - 75);
    std::array<char, 40> text{};
    const int precision = 14 + round % 3;
    std::snprintf(text.data(), text.size(), "%.*e", precision, source);
    if (round % 2 == 0) text[static_cast<std::size_t>(precision) + 1] = static_cast<char>('1' + random() % 9);
    detail::Number number;
    std::string scratch;
    if (!detail::read_number(text.data(), {}, number, scratch) ||
        detail::exact_double(number) != detail::printed_double(number) ||
        (round % 6 == 5 && detail::exact_double(number) != source)) {
      wrong.emplace_back(text.data());
    }
  }
  CHECK(wrong == Strings{});
}

TEST_CASE("booleans, dates and times") {
  check_types({{"true|FALSE", "BOOLEAN"},
               {"T|F", "STRING"},
               {"true|1", "STRING"},
               {"2024-02-29|0001-01-01|9999-12-31", "DATE"},
               {"2100-02-29", "STRING"},
               {"2025-3-9", "STRING"},
               {"2025-03-09|2025-03-09 17:45", "TIMESTAMP_NTZ"},
               {"2025-03-09T24:00", "STRING"},
               {"2025-03-09T23:59:60", "STRING"},
               {"2025-03-09T17:45:10.123456000Z", "TIMESTAMP"},
               {"2025-03-09T17:45:10.1234567", "STRING"},
               {"2025-03-09T17:45:10Z|2025-03-09T17:45:10", "STRING"}});
  CHECK(column({"1969-12-31T23:59:59.5Z|2025-03-09 01:00+0530"}).rows ==
        R"({"v":"1969-12-31T23:59:59.500000Z"} {"v":"2025-03-08T19:30:00Z"})");
}

TEST_CASE("nulls are no evidence") {
  CHECK(column({"|\"\"|7"}).rows == R"({} {} {"v":7})");
  CHECK(column({"|\"\"|x"}).rows == R"({} {"v":""} {"v":"x"})");
  CHECK(column({"NA|7"}, {"nullValue=NA"}).rows == R"({} {"v":7})");
  CHECK(column({"-999|7"}, {"nullValue=-999"}).rows == R"({} {"v":7})");
}

TEST_CASE("options name other spellings") {
  CHECK(column({"1.234,50|-7,5"}, {"decimalSeparator=,", "thousandsSeparator=."}).rows ==
        R"({"v":1234.50} {"v":-7.50})");
  CHECK(column({"1,234|12,34"}, {"thousandsSeparator=,"}).schema == "STRING");
  CHECK(column({"09.03.2025"}, {"dateFormat=dd.MM.yyyy"}).rows == R"({"v":"2025-03-09"})");
  CHECK(column({"3/9/25 12:05 AM"}, {"timestampFormat=M/d/yy h:mm a"}).rows == R"({"v":"2025-03-09T00:05:00"})");
  CHECK(column({"Mon, 9 Mar 2025"}, {"dateFormat=E, d MMM yyyy"}).schema == "STRING");
  CHECK(column({"2025-03-09 12:00"}, {"timeZone=+02:00"}).rows == R"({"v":"2025-03-09T10:00:00Z"})");
}

TEST_CASE("a declared column reads more forms, but never rounds an exact number") {
  CHECK(column({"007|+5|3.0|3.5"}, {"schemaHints=v INT"}).rows == R"({"v":7} {"v":5} {"v":3} {"R":{"v":"3.5"}})");
  CHECK(column({"1.250|1.255|1000"}, {"schemaHints=v DECIMAL(5,2)"}).rows ==
        R"({"v":1.25} {"R":{"v":"1.255"}} {"R":{"v":"1000"}})");
  CHECK(column({"-128|128"}, {"schemaHints=v TINYINT"}).rows == R"({"v":-128} {"R":{"v":"128"}})");
  CHECK(column({"0.123456789|1e99"}, {"schemaHints=v FLOAT"}).rows == R"({"v":0.12345679} {"R":{"v":"1e99"}})");
  CHECK(column({"hi"}, {"schemaHints=v BINARY"}).rows == R"({"v":"aGk="})");
  CHECK(json(R"({"v":"12"})", {"schemaHints=v SMALLINT"}).rows == R"({"v":12})");
}

TEST_CASE("an explanation names the value that forced a type, and the option that would help") {
  CHECK(
      explained(FileFormat::csv, "a;b;c;d;e\n1;1,5;31/12/2024;;1\nN/A;2,25;;;3000000000\n") ==
      Strings{
          R"(0 nulls; STRING because of "N/A" at line 3; all other values are INT; "N/A" stands for null; try -o 'nullValue[a]=N/A')",
          R"(0 nulls; STRING because of "1,5" at line 2; its texts are numbers; try -o 'decimalSeparator[b]=,')",
          R"(1 nulls; STRING because of "31/12/2024" at line 2; its texts are dates or times; try -o 'dateFormat[c]=d/M/yyyy')",
          "2 nulls; undecided: it has only nulls", R"(0 nulls; BIGINT because of "3000000000" at line 3)"});
}

}  // namespace
}  // namespace widen::test
