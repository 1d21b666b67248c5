#include "widen/adapters/options.hpp"
#include "io/option_groups.hpp"
#include "support.hpp"
#include "widen/widen.hpp"

namespace widen::test { namespace {

TEST_CASE("an option is known in any letter case, with or without its prefix") {
  CHECK(options_of({"CLOUDFILES.infercolumntypes=FALSE"}).infer_column_types == false);
  CHECK(options_of({"delimiter=\\t"}).separator == "\t");
  Options options;
  REQUIRE(set_option(options, "spark.databricks.cloudFiles.schemaInference.sampleSize.numBytes", "10mb"));
  CHECK(adapter_options(options).files.sample_bytes.get() == 10U << 20U);
}

TEST_CASE("a value knows who has set it, and a field behaves as set_option does") {
  Options options;
  CHECK(options.infer_timestamp.origin() == Origin::by_default);
  options.widen_dates = false;
  REQUIRE(set_option(options, "restartOnEvolve", "false"));
  options.apply(Preset::sniff);
  CHECK((options.infer_timestamp && options.infer_timestamp.origin() == Origin::preset));
  CHECK((!options.widen_dates && options.widen_dates.origin() == Origin::user));
  CHECK((!options.restart_on_evolve && options.restart_on_evolve.origin() == Origin::user));
  REQUIRE(apply_recipe(options, {{"nullValue", "NA"}}));
  CHECK(options.null_value.origin() == Origin::recipe);

  const std::string_view bare_rows = "1,2.5\n3,4.5\n";
  CHECK(must(sniff<Csv>(bare_rows)).options.header.origin() == Origin::sniffed);
  Options by_field = Options::sniffing();
  by_field.skip_rows = 0;
  by_field.value_tag = std::string_view("text");
  CHECK(by_field.value_tag.origin() == Origin::user);
  CHECK(must(sniff<Csv>("Report\nof May\nby,us\n\na,b,c\n1,2,3\n4,5,6\n")).profile.rows() == 2);
  CHECK(class_of(sniff<Csv>("Report\nof May\nby,us\n\na,b,c\n1,2,3\n4,5,6\n", by_field)) == "MALFORMED_HEADER");
}

TEST_CASE("each row of the table has a field of its own, and prints what it reads") {
  const std::vector<OptionInfo> rows = all_options();
  const auto any_row = [](const OptionInfo&) { return true; };
  for (const OptionInfo& row : rows) {
    if (row.field.look == nullptr) continue;
    CAPTURE(row.name);
    Options options;
    const Strings samples{"true", "7",    "json", "FAILFAST", "rescue",  "simdjson", "1950-2049",
                          "7ms",  "gzip", "hold", "MOVE",     "rewrite", "input",    "guard"};
    const auto taken = std::find_if(samples.begin(), samples.end(), [&](const std::string& text) {
      return set_option(options, row.name, text).has_value();
    });
    REQUIRE(taken != samples.end());
    CHECK(detail::settings_in(options, rows, any_row) == Recipe{{std::string(row.name), *taken}});

    // Where the manual's default is a plain value, it must be that of the field.
    const std::optional<std::string> usual = row.field.look(Options()).text;
    if (usual && !usual->empty() && set_option(options, row.name, row.default_text))
      CHECK(row.field.look(options).text == usual);
  }
}

TEST_CASE("the core carries the adapters' options, and each copy has its own") {
  Options options;
  adapter_options(options).store.s3_secret_key = "hush";
  Options copy = options;
  adapter_options(copy).store.s3_secret_key = "other";
  CHECK(adapter_options(options).store.s3_secret_key == "hush");
  CHECK((recipe_of(options).empty() && options.extra.empty()));
}

TEST_CASE("an option is never ignored") {
  Options options;
  CHECK(set_option(options, "rowTg", "r").error().remedy == "The nearest is rowTag");
  CHECK(class_of(set_option(options, "allowSingleQuotes", "true")) == "UNSUPPORTED_OPTION");
  CHECK(set_option(options, "mode", "lax").error().remedy == "Give one of PERMISSIVE, DROPMALFORMED, FAILFAST");
  CHECK(class_of(set_option(options, "skipRows", "-1")) == "INVALID_OPTION_VALUE");
  CHECK(class_of(set_option(options, "maxRecordSize", "99999999999t")) == "INVALID_OPTION_VALUE");
}

TEST_CASE("a task names an adapter's option that it has no use for, and shows no key behind it") {
  Options options;
  const std::vector<OptionInfo> reading = detail::options_in({"Reading"});
  CHECK(set_option(options, "allowOverwrites", "true", reading).error().message ==
        "There is no use for allowOverwrites here");
  CHECK(set_option(options, "allowOverwrite", "true", reading).error().remedy == "The nearest is allowOverwrites");
  const std::string slip = set_option(options, "s3.secretKeyHiddenLetters", "", reading).error().to_string();
  CHECK(slip.find("Hidden") == std::string::npos);
  CHECK_FALSE(adapter_options(options).loader.allow_overwrites.get());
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
