#include "support.hpp"
#include "widen/base/option_table.hpp"

namespace widen::test { namespace {

TEST_CASE("an option is known in any letter case, with or without its prefix") {
  CHECK(options_of({"CLOUDFILES.infercolumntypes=FALSE"}).infer_column_types == false);
  CHECK(options_of({"delimiter=\\t"}).separator == "\t");
  CHECK(options_of({"spark.databricks.cloudFiles.schemaInference.sampleSize.numBytes=10mb"}).sample_bytes ==
        10U << 20U);
}

TEST_CASE("an option is never ignored") {
  Options options;
  CHECK(set_option(options, "rowTg", "r").error().remedy == "The nearest is rowTag");
  CHECK(class_of(set_option(options, "allowSingleQuotes", "true")) == "UNSUPPORTED_OPTION");
  CHECK(set_option(options, "mode", "lax").error().remedy == "Give one of PERMISSIVE, DROPMALFORMED, FAILFAST");
  CHECK(class_of(set_option(options, "skipRows", "-1")) == "INVALID_OPTION_VALUE");
  CHECK(class_of(set_option(options, "maxRecordSize", "99999999999t")) == "INVALID_OPTION_VALUE");
}

TEST_CASE("options that contradict each other are refused") {
  for (const char* setting : {"prefersDecimal=false", "sep=\"", "thousandsSeparator=.", "maxNestingDepth=1001",
                              "rescuedDataColumn=_corrupt_record", "valueTag="}) {
    CAPTURE(setting);
    CHECK(csv("a\n1\n", {setting}).schema == "[INVALID_OPTION_VALUE]");
  }
  CHECK(csv("a\n1\n", {"dateFormat=dd.mm.yyyy"}).schema == "[INVALID_DATETIME_PATTERN]");
}

TEST_CASE("text in memory is UTF-8, and another encoding is refused") {
  CHECK(csv("a\n\xc3\xa4\n", {"encoding=ISO-8859-1"}).schema == "[UNSUPPORTED_ENCODING]");
  CHECK(csv("a\n\xc3\xa4\n", {"encoding=utf8"}).schema == csv("a\nx\n").schema);
}

TEST_CASE("users' text stays text in messages") {
  CHECK(detail::cited("a\x1b[2J\xC2\x9B\xFF") == R"("a\u001b[2J\u009b\xff")");
  CHECK(json_string("\"\\\n") == R"("\"\\\n")");
}

TEST_CASE("a caller says which options it takes, and may have some of its own") {
  const std::array taken{core_options()[0], OptionInfo{"Mine", "logfmt.pairs", "", "", "Help."}};
  Options options;
  CHECK((set_option(options, "cloudFiles.format", "xml", taken) && set_option(options, "LOGFMT.pairs", "a=b", taken)));
  CHECK((options.format == FileFormat::xml && options.extra.at("logfmt.pairs") == "a=b"));
  CHECK(class_of(set_option(options, "header", "true", taken)) == errors::unsupported_option);
  CHECK(set_option(options, "logfmt.pair", "", taken).error().remedy == "The nearest is logfmt.pairs");
}

}  // namespace
}  // namespace widen::test
