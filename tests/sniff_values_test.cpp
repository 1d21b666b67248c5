// Sniffing how values are spelled. Every example is also held to the properties of `check_sniffing`.
#include "support.hpp"
#include "widen/adapters/options.hpp"
#include "widen/detail/base/text.hpp"
#include "widen/types.hpp"

namespace widen::test { namespace {

/// Files of the columns `n` and `v`, each given as the cells of `v` with `|` between them.
Outcome cells(const Strings& files, const Strings& settings = {}, char separator = ';') {
  Strings inputs;
  for (const std::string& file : files) {
    std::string& text = inputs.emplace_back(std::string("n") + separator + "v\n");
    for (const std::string& cell : detail::split_text(file, '|'))
      text += std::string("1") + separator + '"' + cell + "\"\n";
  }
  Outcome out = sniffed(FileFormat::csv, inputs, settings);
  for (std::size_t at = 0; (at = out.rows.find("{\"n\":1", at)) != std::string::npos;) {
    const std::size_t end = out.rows.find('}', at);
    const std::string value = out.rows.substr(at + 6, end - at - 6);
    out.rows.replace(at, end + 1 - at + (value.starts_with(",\"R\"") ? 1 : 0),
                     value.empty()                 ? "null"
                     : value.starts_with(",\"R\"") ? "rescued"
                                                   : value.substr(5));
  }
  if (const std::string_view names = "n BIGINT, v "; out.schema.starts_with(names)) out.schema.erase(0, names.size());
  return out;
}

std::string read_as(const std::string& file, char separator = ';') {
  const Outcome out = cells({file}, {}, separator);
  return out.schema + ": " + out.rows;
}

bool advises(const Outcome& out, const std::string& part) {
  return std::any_of(out.advice.begin(), out.advice.end(),
                     [&](const std::string& text) { return text.find(part) != std::string::npos; });
}

TEST_CASE("a marker is null only among values of a type") {
  CHECK(read_as("4|NA|\\N|***") == "BIGINT: 4 null null null");
  CHECK(cells({"4|NA|-"}).summary.null_markers == 2);
  CHECK(read_as("2026-01-02|0000-00-00") == R"(DATE: "2026-01-02" null)");
  CHECK(read_as("NA|ZA") == R"(STRING: "NA" "ZA")");
  CHECK(read_as("NA|NA") == R"(STRING: "NA" "NA")");
  CHECK(read_as("NA|3/4/2026") == R"(STRING: "NA" "3/4/2026")");
  CHECK(cells({"4", "N/A|oops"}).rows == "null rescued");
  CHECK(cells({"4|NA"}, {"schemaHints=v STRING"}).rows == R"("4" "NA")");
  CHECK(sniffed(FileFormat::json, {"{\"a\":1,\"b\":\"x\"}\n{\"a\":\"\",\"b\":\"\"}\n{\"a\":\"n/a\"}\n"}).rows ==
        R"({"a":1,"b":"x"} {"b":""} {})");
}

TEST_CASE("numbers in local spellings") {
  CHECK(read_as("4,2|1.234,75|7") == "DECIMAL(18,2): 4.20 1234.75 7.00");
  CHECK(read_as("872.367|1.352.000") == "BIGINT: 872367 1352000");
  CHECK(read_as("1 250,5|2\xC2\xA0"
                "000") == "DECIMAL(18,2): 1250.50 2000.00");
  CHECK(read_as("1'250.5|0,5") == R"(STRING: "1'250.5" "0,5")");
  CHECK(read_as("1,250|0.5", ',') == "DECIMAL(18,2): 1250.00 0.50");
  CHECK(read_as("(1,5)|+3,5") == "DECIMAL(18,2): -1.50 3.50");
  CHECK(read_as("2,5-|3,5") == "DECIMAL(18,2): -2.50 3.50");
  CHECK(read_as("$4|$ (1.50)| $-   ") == "DECIMAL(18,2): 4.00 -1.50 0.00");
  CHECK(read_as("- $20.00|$3.50") == "DECIMAL(18,2): -20.00 3.50");
  CHECK(read_as("'-5.00|3.50") == "DECIMAL(18,2): -5.00 3.50");
  CHECK(read_as("1 250,00 SEK|7,50 SEK") == "DECIMAL(18,2): 1250.00 7.50");
  CHECK(read_as("USD 950.00|USD 7.50") == "DECIMAL(18,2): 950.00 7.50");
  CHECK(read_as("4,50 €|12 €") == "DECIMAL(18,2): 4.50 12.00");
  for (const char* text :
       {"192.168.100.200|10.100.100.100", "5%|7%", "+4930123|+4940", "$4|£4", "1,23,456|7", "007|1,5"})
    CHECK(cells({text}).schema == "STRING");
  CHECK(read_as("192.168.100.200|1.999.000.000") == "BIGINT: 192168100200 1999000000");
}

TEST_CASE("a number that fits two readings stays text, and gets advice") {
  for (const char* text : {"1.250|980", "1,250|980", "(1)|(2)"}) {
    const Outcome out = cells({text});
    CHECK((out.schema == "STRING" && advises(out, "; try -o")));
  }
  CHECK(advises(cells({"1|2|2|2|2|2|2|2|2|2|2|2,2"}, {}, ','), "a list of numbers"));
  CHECK(read_as("1.250|0.980", ',') == "DECIMAL(18,3): 1.250 0.980");
  CHECK(cells({"1.250"}, {"decimalSeparator=."}).rows == "1.250");
  CHECK(cells({"980", "1.250|NA"}).rows == "rescued null");
  CHECK(cells({"980", "1.250", "1.250|1.000.000"}).rows == "1250 1000000");
  CHECK(cells({"0.5", "1.250"}).rows == "1.25");
}

TEST_CASE("what one column proves holds for those that fit both ways") {
  CHECK(sniffed(FileFormat::csv, {"a;b\n2,5;1.250\n2,5;7\n"}).rows == R"({"a":2.50,"b":1250} {"a":2.50,"b":7})");
  CHECK(sniffed(FileFormat::csv, {"a;b\n1.002,5;1.250\n"}).rows == R"({"a":1002.50,"b":1250})");
  // Latitudes have their point in every value.
  CHECK(sniffed(FileFormat::csv, {"a;b\n1,79;48.137\n"}).rows == R"({"a":1.79,"b":"48.137"})");
  CHECK(sniffed(FileFormat::csv, {"a;b\n2,5;1\n", "a;b\n2;1.250\n"}).rows == R"({"a":2.00,"b":1250})");
  CHECK(sniffed(FileFormat::csv, {"a;b;c\n2,5;2.5;1.250\n"}).rows == R"({"a":2.50,"b":2.50,"c":"1.250"})");
}

TEST_CASE("a later file adds to the recipe, and never contradicts it in silence") {
  CHECK(cells({"24/5/2026", "1-6-2026|2/6/26"}).rows == R"("2026-06-01" "2026-06-02")");
  for (const Strings& files : {Strings{"24/5/2026", "5/24/2026"}, Strings{"2,5", "2.5"}, Strings{"2.5", "2,5"}}) {
    CHECK(cells(files).schema == "[FILE_CONTRADICTS_FEED]");
    CHECK(cells(files, {"allowForeignFiles=true"}).rows == "rescued");
  }
  CHECK(cells({"$4", "€4"}).rows == "rescued");
  const Outcome old = cells({"24-MAY-26", "24-MAY-71"});
  CHECK((old.rows == "rescued" && advises(old, "twoDigitYears[v]=1940-2039")));
}

TEST_CASE("dates and times in local spellings") {
  for (const char* text : {"3/14/2026", "14.3.2026", "14. 3. 2026", "2026/3/14", "2026.03.14.", "14-MAR-26",
                           "14MAR2026", "March 14, 2026", "Sat, 14 Mar 2026", "2026年3月14日"})
    CHECK(read_as(text) == R"(DATE: "2026-03-14")");
  CHECK(read_as("3/14/26 1:05 PM|14.03.2026 13:05:00,5") ==
        R"(TIMESTAMP_NTZ: "2026-03-14T13:05:00" "2026-03-14T13:05:00.500000")");
  CHECK(read_as("14/Mar/2026:13:05:00 -0100|2026-03-14 14:05 GMT") ==
        R"(TIMESTAMP: "2026-03-14T14:05:00Z" "2026-03-14T14:05:00Z")");
  for (const char* text : {"1/2/2026", "13/1/2026|1/13/2026", "13-01-26", "10.15.30", "1.2.10", "31.2.2026",
                           "14.3.2026|2026-03-14 10:00 UTC", "14.3.2026 10:00 CET"})
    CHECK(cells({text}).schema == "STRING");
  CHECK(cells({"14-MAY-71"}, {"dateFormat[v]=d-MMM-yy", "twoDigitYears=1950-2049"}).rows == R"("1971-05-14")");
  CHECK(cells({"1/2/2026 10:00|5/24/2026 10:00"}, {"dateFormat[v]=d/M/yyyy"}).schema == "STRING");
}

TEST_CASE("texts that may be something else stay text, with the options that would settle them") {
  for (const char* text :
       {"26/03/01|26/03/02", "25.11.10", "14.05.30|09.12.15", "6.1.7601|6.3.9600", "4.812|950", "1,4|2,7",
        "101,205|103,210", "(0.11)|-0.30", "(1999)|(2004)", "2,5-|(1,5)", "14/03/45|20/04/46"}) {
    CAPTURE(text);
    const Outcome out = cells({text}, {}, ',');
    CHECK(out.schema == "STRING");
    CHECK(advises(out, "; try -o"));
  }
  CHECK(read_as("12,50|7,05", ',') == "DECIMAL(18,2): 12.50 7.05");
}

TEST_CASE("an order whose dates lie close together rules out one that scatters them") {
  CHECK(read_as("26/03/01|26/03/14|26/03/29") == R"(DATE: "2026-03-01" "2026-03-14" "2026-03-29")");
  CHECK(read_as("01/03/26|14/03/26|29/03/26") == R"(DATE: "2026-03-01" "2026-03-14" "2026-03-29")");
}

TEST_CASE("a name may speak for text, and never for a conversion") {
  const auto type_under = [](const std::string& name, const std::string& first, const std::string& second) {
    const std::string schema = sniffed(FileFormat::csv, {"k," + name + "\nx," + first + "\ny," + second + "\n"}).schema;
    return schema.substr(schema.rfind(' ') + 1);
  };
  for (const char* name : {"version", "appRelease", "icd code", "ids"})
    CHECK(type_under(name, "3.9", "3.10") == "STRING");
  CHECK(type_under("conversion", "3.9", "3.10") == "DECIMAL(18,2)");
  // A version proves no decimal sign for its neighbour.
  CHECK(sniffed(FileFormat::csv, {"version;n\n3.9;5,689\n"}).schema == "version STRING, n STRING");
  CHECK(type_under("date", "1/2/2026", "3/4/2026") == "STRING");
  CHECK(type_under("birthday", "14-MAR-25", "20-APR-31") == "STRING");
}

TEST_CASE("the first odd value of a column that stays text is quoted with its place") {
  for (const char* text : {"1,5|2,5|about 3|4,5|5,5", "24/5/2026|25/5/2026|about 3|26/5/2026|27/5/2026"})
    CHECK(advises(cells({text}), R"("about 3" at line 4)"));
  CHECK(cells({"oak|elm|3|ash"}).advice.empty());
}

TEST_CASE("counts since 1970 are times only by option") {
  CHECK(read_as("1773493500") == "BIGINT: 1773493500");
  CHECK(cells({"1773493500.25|-1"}, {"timestampFormat[v]=epochSeconds"}).rows ==
        R"("2026-03-14T13:05:00.250000Z" "1969-12-31T23:59:59Z")");
  CHECK(json(R"({"a":5,"t":1000})", {"timestampFormat=epochMicros", "schemaHints=t TIMESTAMP"}).rows ==
        R"({"a":5,"t":"1970-01-01T00:00:00.001000Z"})");
}

TEST_CASE("a hinted column takes its null markers wherever they stand among values of other types") {
  CHECK(cells({"N/A|2026-03-14|4"}, {"schemaHints=v INT"}).rows == "null rescued 4");
  CHECK(cells({"2026-03-14|4|N/A"}, {"schemaHints=v INT"}).rows == "rescued 4 null");
}

TEST_CASE("booleans need both of their words") {
  CHECK(read_as("Yes|no|-") == "BOOLEAN: true false null");
  for (const char* text : {"t|t", "T|F", "y|n", "NO|NO"}) CHECK(cells({text}).schema == "STRING");
  CHECK(cells({"true", "t"}).rows == "true");
  CHECK(cells({"T|n|1|2"}, {"schemaHints=v BOOLEAN"}).rows == "true false true rescued");
}

TEST_CASE("headroom gives types that later files fit") {
  CHECK(read_as("1.5|20", ',') == "DECIMAL(18,2): 1.50 20.00");
  CHECK(cells({"12345678901234567.5"}).schema == "DECIMAL(38,2)");
  CHECK(cells({"123456789012345678901"}).schema == "DECIMAL(38,0)");
  CHECK(cells({"0.12345"}).schema == "DOUBLE");
  CHECK(cells({"0.12345678901234567891"}).schema == "DECIMAL(20,20)");
  const Outcome whole = cells({"5", "503.0|1234567890123456.00"});
  CHECK((whole.rows == "503 1234567890123456" && whole.changes.empty()));
  CHECK(cells({"5", "2.5"}).schema == "DECIMAL(22,2)");
  const Outcome waits = sniffed(FileFormat::json, {R"({"a":null,"b":[],"c":{"d":{},"e":1}})"});
  CHECK(waits.schema == "a STRING, c STRUCT<e: BIGINT>");
  CHECK((waits.summary.rescued == 0 && waits.notes == Strings{"no value yet, and so no column: b, c.d"}));
}

TEST_CASE("options for one column add up, and leave the others alone") {
  CHECK(csv("a,b\n-9,-9\nx,1\n", {"nullValue[a]=-9", "nullValue[A]=x"}).rows == R"({"b":-9} {"b":1})");
  CHECK(csv("a,b\n1/2/2026,1/2/2026\n", {"dateFormat=d/M/yyyy", "dateFormat[b]=M/d/yyyy"}).rows ==
        R"({"a":"2026-02-01","b":"2026-01-02"})");
  CHECK(csv("a\n1\n", {"dateFormat[a]=q"}).schema == "[INVALID_DATETIME_PATTERN]");
  CHECK(advises(cells({"1"}, {"nullValue[w]=x"}), "nullValue[w] names no column"));
  Options options;
  CHECK(class_of(set_option(options, "sep[a]", ";")) == "UNSUPPORTED_OPTION");
  CHECK(class_of(set_option(options, "rename", "a")) == "INVALID_OPTION_VALUE");
  CHECK(must(set_options(options, {{"nullValue", "NA"}, {"nullValue", "-"}}, core_options())).size() == 1);
  CHECK(options.null_value == "-");
}

TEST_CASE("a recipe reads back, and what is given wins over it") {
  const Recipe recipe = recipe_of(
      options_of({"header=false", "escape=\\", "dateFormat[a \"b\"]=d/M/yy", "nullValue[c]=", "nullValue[c]=-"}));
  CHECK(must(parse_recipe(to_json(recipe))) == recipe);
  Options options = options_of({"header=true", "timestampFormat[a \"b\"]=M/d/yy H:mm"});
  REQUIRE(apply_recipe(options, recipe));
  CHECK(recipe_of(options) == Recipe{{"header", "true"},
                                     {"escape", "\\"},
                                     {"timestampFormat[a \"b\"]", "M/d/yy H:mm"},
                                     {"nullValue[c]", ""},
                                     {"nullValue[c]", "-"}});
  CHECK(class_of(parse_recipe(R"({"formatVersion":2})")) == "UNSUPPORTED_FORMAT_VERSION");
  CHECK(class_of(parse_recipe(R"({"header":null})")) == "INVALID_RECIPE");
}

}  // namespace
}  // namespace widen::test
