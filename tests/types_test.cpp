#include <map>
#include <random>
#include <set>

#include "support.hpp"
#include "widen/reconcile.hpp"
#include "widen/schema_json.hpp"
#include "widen/summary.hpp"

namespace widen::test { namespace {

static_assert(join(int32, decimal(5, 2)) == decimal(12, 2));
static_assert(join(int64, decimal(3, 1)) == decimal(21, 1));
static_assert(join(int32, float32) == float64);
static_assert(!join(int64, float64));
static_assert(!join(decimal(38, 0), decimal(2, 1)));

std::vector<Scalar> all_scalars() {
  std::vector<Scalar> types{void_type, boolean, int8,      int16,         int32,  int64, float32,
                            float64,   date,    timestamp, timestamp_ntz, string, binary};
  for (int precision = 1; precision <= max_decimal_precision; ++precision) {
    for (int scale = 0; scale <= precision; ++scale) types.push_back(decimal(precision, scale));
  }
  return types;
}

Schema schema_of(const char* ddl) { return must(parse_ddl(ddl)); }

Strings texts_of(const std::vector<Change>& changes) {
  Strings texts;
  for (const Change& change : changes) texts.push_back(change.to_string());
  return texts;
}

/// The table of docs/schemas.md, written out.
bool table_allows(Scalar from, Scalar to) {
  static const std::set<std::string> pairs{"TINYINT SMALLINT", "TINYINT INT",     "TINYINT BIGINT",    "TINYINT DOUBLE",
                                           "SMALLINT INT",     "SMALLINT BIGINT", "SMALLINT DOUBLE",   "INT BIGINT",
                                           "INT DOUBLE",       "FLOAT DOUBLE",    "DATE TIMESTAMP_NTZ"};
  static const std::map<TypeId, int> digits{
      {TypeId::int8, 10}, {TypeId::int16, 10}, {TypeId::int32, 10}, {TypeId::int64, 20}};
  if (from == to || from == void_type) return true;
  if (to.id != TypeId::decimal) return pairs.contains(to_ddl(from) + " " + to_ddl(to));
  if (from.id == TypeId::decimal)
    return to.scale >= from.scale && to.precision - from.precision >= to.scale - from.scale;
  return digits.contains(from.id) && to.precision - to.scale >= digits.at(from.id);
}

TEST_CASE("every pair of scalar types widens as the table says") {
  const std::vector<Scalar> types = all_scalars();
  Strings wrong;
  for (const Scalar from : types) {
    for (const Scalar to : types) {
      if (widens_to(from, to) != table_allows(from, to)) wrong.push_back(to_ddl(from) + " to " + to_ddl(to));
    }
  }
  CHECK(wrong == Strings{});
}

TEST_CASE("join is commutative, associative and the least bound") {
  const std::vector<Scalar> types = all_scalars();
  std::mt19937 random(1);
  const auto any = [&] { return types[random() % (random() % 2 == 0 ? 13 : types.size())]; };
  const auto joined = [](std::optional<Scalar> a, std::optional<Scalar> b) {
    return a && b ? join(*a, *b) : std::nullopt;
  };
  Strings wrong;
  for (int round = 0; round < 50'000; ++round) {
    const Scalar a = any();
    const Scalar b = any();
    const Scalar c = any();
    const std::optional<Scalar> both = join(a, b);
    const bool is_bound = !both || (widens_to(a, *both) && widens_to(b, *both));
    const bool is_least = !widens_to(a, c) || !widens_to(b, c) || (both && widens_to(*both, c));
    if (both != join(b, a) || joined(both, c) != joined(a, join(b, c)) || join(a, a) != a || !is_bound || !is_least) {
      wrong.push_back(to_ddl(a) + ", " + to_ddl(b) + ", " + to_ddl(c));
    }
  }
  CHECK(wrong == Strings{});
}

TEST_CASE("merge widens at any depth and lists its changes") {
  const Merged merged = merge(schema_of("id INT NOT NULL, o STRUCT<l: ARRAY<INT>, m: MAP<STRING, FLOAT>>"),
                              schema_of("O STRUCT<l: ARRAY<DECIMAL(5,2)>, m: MAP<STRING, INT>, k: DATE>, n STRING"));
  REQUIRE(merged);
  CHECK(to_ddl(merged.schema) ==
        "id INT, o STRUCT<l: ARRAY<DECIMAL(12,2)>, m: MAP<STRING, DOUBLE>, k: DATE>, n STRING");
  CHECK(texts_of(merged.changes) ==
        Strings{"o.l.element: INT -> DECIMAL(12,2)", "o.m.value: FLOAT -> DOUBLE", "o.k: new DATE", "n: new STRING"});
}

TEST_CASE("merge names the path and types of a conflict") {
  const Merged merged = merge(schema_of("o STRUCT<v: BIGINT>"), schema_of("o STRUCT<v: DOUBLE>"));
  const Conflict conflict = merged.conflict.value_or(Conflict{});
  CHECK(conflict.path == Path{"o", "v"});
  CHECK(to_ddl(conflict.left) + " " + to_ddl(conflict.right) == "BIGINT DOUBLE");
  CHECK(!merge(schema_of("v ARRAY<INT>"), schema_of("v INT")));
}

TEST_CASE("diff tells widened, replaced, added and removed apart") {
  const std::vector<Change> changes = diff(schema_of("a INT, b INT, c DATE"), schema_of("a BIGINT, b STRING, d INT"));
  CHECK(texts_of(changes) == Strings{"a: INT -> BIGINT", "b: INT -> STRING", "d: new INT", "c: removed DATE"});
  CHECK(changes[0].kind == ChangeKind::widened);
  CHECK(changes[1].kind == ChangeKind::replaced);
}

TEST_CASE("DDL reads Spark's spellings and prints one") {
  CHECK(to_ddl(
            schema_of("a long, b: integer not null, `x``y z` dec, c numeric(5), d struct<>, e real comment 'it''s'")) ==
        "a BIGINT, b INT NOT NULL, `x``y z` DECIMAL(10,0), c DECIMAL(5,0), d STRUCT<>, e FLOAT");
  CHECK(to_string(schema_of("a ARRAY<INT>, s ARRAY<STRUCT<k: DATE>>")) ==
        "a: ARRAY<INT>\ns: ARRAY\n  element: STRUCT\n    k: DATE\n");
  for (const char* bad :
       {"a", "a INT,", "a INT, A INT", "a DECIMAL(39,0)", "a DECIMAL(2,3)", "a ARRAY<INT", "`a INT"}) {
    CAPTURE(bad);
    CHECK(class_of(parse_ddl(bad)) == "PARSE_SYNTAX_ERROR");
  }
}

TEST_CASE("schema JSON goes both ways, with its metadata") {
  const std::string text =
      R"j({"type":"struct","fields":[{"name":"a\"b","type":{"type":"array","elementType":"decimal(5,2)",)j"
      R"j("containsNull":false},"nullable":false,"metadata":{"k":[1,"x"]}},{"name":"m","type":{"type":"map",)j"
      R"j("keyType":"string","valueType":"timestamp_ntz","valueContainsNull":true},"nullable":true,"metadata":{}}]})j";
  CHECK(to_ddl(must(parse_schema_json(text))) == "`a\"b` ARRAY<DECIMAL(5,2)> NOT NULL, m MAP<STRING, TIMESTAMP_NTZ>");
  CHECK(to_json(must(parse_schema_json(text))) == text);
  for (const char* bad : {"", "[]", R"("long")", R"({"type":"struct","fields":[{"name":"a","type":"text"}]})"}) {
    CHECK(class_of(parse_schema_json(bad)) == "INVALID_SCHEMA_JSON");
  }
}

}  // namespace
}  // namespace widen::test
