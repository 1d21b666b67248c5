// A Feed, its state, and the statements that keep a table in step with it.
#include "seeded.hpp"
#include "widen/json.hpp"

namespace widen::test { namespace {

std::string rows_in(const Feed::Step& step) { return without_nulls(to_json_lines(step.rows)); }

Strings changes_in(const Feed::Step& step) {
  Strings lines;
  for (const Change& change : step.changes) lines.push_back(change.to_string());
  return lines;
}

TEST_CASE("a restored feed reads a number as its first day proved") {
  Feed first;
  const Feed::Step day1 = must(first.read<Csv>("id,price\n1,\"1.250,50\"\n", {"1.csv"}));
  CHECK(changes_in(day1) == Strings{"id: new BIGINT", "price: new DECIMAL(18,2)"});
  CHECK(std::ranges::any_of(day1.advice, &Advice::is_taken));

  Feed second = must(Feed::restore(first.state()));
  const Feed::Step day2 = must(second.read<Csv>("id,price,paid\n2,1.250,true\n", {"2.csv"}));
  CHECK(rows_in(day2) == R"({"id":2,"price":1250.00,"paid":true})");
  CHECK(changes_in(day2) == Strings{R"(paid: new BOOLEAN, "true" at 2.csv:2)"});
  CHECK(second.schema() == *day2.rows.schema);
}

TEST_CASE("a feed keeps its preset and the spellings that it was given, unless it is given others") {
  Feed feed(options_of({"dateFormat[day]=d/M/yyyy", "decimalSeparator=,", "rescuedDataColumn=rest"}));
  must(feed.read<Csv>("day;n\n01/02/2026;1,5\n"));
  Feed same = must(Feed::restore(feed.state()));
  CHECK(rows_in(must(same.read<Csv>("day;n;k\n03/04/2026;2,5;1\n"))) == R"({"day":"2026-04-03","n":2.5,"k":1})");
  CHECK(to_ddl(same.schema()) == "day DATE, n DECIMAL(2,1), k INT, rest STRING");

  Options other = Options::usual();
  REQUIRE(set_option(other, "dateFormat[day]", "M/d/yyyy"));
  Feed changed = must(Feed::restore(feed.state(), other));
  CHECK(rows_in(must(changed.read<Csv>("day;n\n03/04/2026;2,5\n"))) == R"({"day":"2026-03-04","n":2.5})");
}

TEST_CASE("a restored feed has every option that was chosen, but for the leave to take a foreign file") {
  Options options = options_of({"timeZone=+02:00", "comment=#", "schemaHints=zip STRING", "allowForeignFiles=true"});
  options.extra["own"] = "a = b";
  Feed feed = must(Feed::restore(must(Feed::restore(Feed(options).state())).state()));
  CHECK(rows_in(must(feed.read<Csv>("at,zip\n# none\n2026-05-24T10:00:00,8010\n"))) ==
        R"({"at":"2026-05-24T08:00:00Z","zip":"8010"})");
  CHECK((feed.options().extra == options.extra && !feed.options().allow_foreign_files));

  const std::string state = Feed(options_of({"encoding[*.csv]=latin1"})).state();
  CHECK(must(Feed::restore(state)).state() == state);
  CHECK(must(Feed::restore(state, options_of({"encoding[*]=utf-16"}))).options().file_encodings ==
        Recipe{{"encoding[*]", "utf-16"}});
}

TEST_CASE("a column that a feed has given out as text stays text, and one of only nulls takes a type") {
  Feed feed;
  CHECK(rows_in(must(feed.read<Csv>("day,n\n03/04/2026,\n"))) == R"({"day":"03/04/2026"})");
  feed = must(Feed::restore(feed.state()));
  CHECK(rows_in(must(feed.read<Csv>("day,n\n25/04/2026,7\n"))) == R"({"day":"25/04/2026","n":7})");
}

TEST_CASE("a feed does not stop for a new column under the defaults of Databricks") {
  Feed feed{Options()};
  must(feed.read<Csv>("a\n1\n"));
  CHECK(rows_in(must(feed.read<Csv>("a,b\n1,2\n"))) == R"({"a":"1","b":"2"})");
}

TEST_CASE("an input that fails, or has no column, leaves a feed as it was") {
  Feed feed(options_of({"mode=FAILFAST"}));
  const std::string fresh = feed.state();
  CHECK(must(feed.read<Csv>("")).rows.rows() == 0);
  CHECK((feed.state() == fresh && feed.schema().fields.empty()));
  must(feed.read<Json>(R"({"a":1})"));
  const std::string saved = feed.state();
  const Result<Feed::Step> failed = feed.read<Json>("{\"a\":1.5,\"b\":2}\n{oops\n", {"bad.json"});
  CHECK((class_of(failed) == errors::malformed_record && failed.error().file == "bad.json"));
  CHECK(feed.state() == saved);
}

TEST_CASE("a state opens as editors save it, and one that is cut short or damaged is refused") {
  Feed feed;
  must(feed.read<Json>(R"({"it's = 100%\n\u0000ø":null,"o":{"p":[null],"q":{}}})"));
  const std::string state = feed.state();
  CHECK(state.find_first_of("'\"\\") == std::string::npos);
  std::string edited(byte_order_mark);
  for (const char c : state) edited += c == '\n' ? "\r\n" : std::string{c};
  CHECK(must(Feed::restore(edited + "\r\n")).schema() == feed.schema());
  for (std::size_t size = 0; size + 1 < state.size(); ++size)
    REQUIRE(class_of(Feed::restore(state.substr(0, size))) == errors::invalid_feed_state);
  for (const char* line :
       {"x", "schema ddl=(", "metadata 99:k=1", "metadata k=1", "option nonsense=1", "recipe header=2"})
    CHECK(class_of(Feed::restore(state.substr(0, state.size() - 4) + line + "\nend")) == errors::invalid_feed_state);
  CHECK(class_of(Feed::restore("widen feed 2\nend\n")) == errors::unsupported_format_version);
}

TEST_CASE("a long input whose types move late gives the rows of two passes") {
  std::string text = "id,n,note\n";
  for (int row = 0; row < 30'000; ++row)
    text += std::to_string(row) + ",7,a note that is long enough for many windows\n";
  text += "x,2.5,end,surplus\n30000,0.125,\n";
  const Feed::Step step = must(Feed(Options::automatic()).read<Csv>(text, {"a.csv"}));
  const Schema schema = must(infer(must(profile<Csv>(text)))).schema;
  const RecordBatch expected = must(convert<Csv>(text, schema, Options::automatic(), {"a.csv"}));
  CHECK((to_json_lines(step.rows) == to_json_lines(expected) && step.rows.rescued == expected.rescued));
}

TEST_CASE("the deepest schema is restored") {
  std::string text = "1";
  for (int level = 0; level < 249; ++level) text.insert(0, "{\"a\":[").append("]}");
  Feed feed;
  must(feed.read<Json>(text));
  CHECK(must(Feed::restore(feed.state())).schema() == feed.schema());
}

TEST_CASE("a feed that is restored before each input goes as one that lives, and only ever widens") {
  for_each_seed(120, [](RandomData& random, FileFormat format) {
    Options options = random.one_in(3) ? Options::automatic() : Options::usual();
    options.row_tag = "r";
    Feed living(options);
    std::string saved = living.state();
    for (int day = 0; day < 4; ++day) {
      const std::string text = RandomData(static_cast<unsigned>(random.below(1000))).text(format, 1 + random.below(6));
      const Schema before = living.schema();
      Feed restored = must(Feed::restore(saved));
      const Result<Feed::Step> expected = feed_step(living, format, text);
      const Result<Feed::Step> actual = feed_step(restored, format, text);
      REQUIRE(class_of(actual) == class_of(expected));
      saved = restored.state();
      REQUIRE(saved == living.state());
      if (!expected) continue;
      REQUIRE(to_json_lines(actual->rows) == to_json_lines(expected->rows));
      REQUIRE(changes_in(*actual) == changes_in(*expected));
      REQUIRE(class_of(to_alter_table(before, living.schema(), "t", SqlDialect::duckdb)) == "no error");
    }
  });
}

std::string alterations(const char* before, const char* after, SqlDialect dialect) {
  const Result<Strings> statements = to_alter_table(must(parse_ddl(before)), must(parse_ddl(after)), "t", dialect);
  return statements ? join_text(*statements, "\n") : statements.error().error_class;
}

TEST_CASE("only a change that the database sees gets a statement") {
  CHECK(alterations("a INT, d DATE", "A BIGINT, d TIMESTAMP_NTZ", SqlDialect::sqlite).empty());
  CHECK(alterations("s STRUCT<a: INT>", "s STRUCT<a: INT, b: INT>", SqlDialect::postgres).empty());
  CHECK(alterations("a INT, gone INT", "a BIGINT", SqlDialect::bigquery).empty());
  CHECK(alterations("a INT", "a DECIMAL(12,2), b DATE", SqlDialect::bigquery) ==
        "ALTER TABLE `t` ALTER COLUMN `a` SET DATA TYPE NUMERIC;\nALTER TABLE `t` ADD COLUMN `b` DATE;");
  CHECK(alterations("gone INT NOT NULL", "b INT NOT NULL", SqlDialect::postgres) ==
        "ALTER TABLE \"t\" ALTER COLUMN \"gone\" DROP NOT NULL;\nALTER TABLE \"t\" ADD COLUMN \"b\" INTEGER;");
}

TEST_CASE("no statement is given that could lose a value") {
  for (const char* after : {"a INT, s STRUCT<b: INT, c: INT>", "a BIGINT, s STRUCT<b: INT>", "a BIGINT, s INT"})
    CHECK(alterations("a BIGINT, s STRUCT<b: INT, c: INT>", after, SqlDialect::duckdb) ==
          errors::schema_not_compatible);
  CHECK(alterations("a STRING", "a INT", SqlDialect::sqlite) == errors::schema_not_compatible);
  CHECK(alterations("a DATE", "a TIMESTAMP_NTZ", SqlDialect::bigquery) == errors::unsupported_feature);
}

TEST_CASE("an INSERT names its columns, and has the parameters of its database") {
  const Schema schema = must(parse_ddl("a INT, `b\"` INT"));
  CHECK(must(to_insert(schema, "t", SqlDialect::sqlite)) == R"(INSERT INTO "t" ("a", "b""") VALUES (?, ?);)");
  CHECK(must(to_insert(schema, "t", SqlDialect::postgres)) == R"(INSERT INTO "t" ("a", "b""") VALUES ($1, $2);)");
}

}}  // namespace widen::test
