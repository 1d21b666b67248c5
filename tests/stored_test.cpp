// Stored data opens in every later release. The files under stored/ are never changed; a new format adds its own.
#include <sstream>

#include "scratch_folder.hpp"
#include "support.hpp"
#include "widen/adapters/file_state.hpp"
#include "widen/adapters/schema_store.hpp"
#include "widen/detail/infer/profile_migration.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen::test { namespace {

template <class... Enums>
constexpr bool count_from_zero(Enums... values) {
  int next = 0;
  return (... && (static_cast<int>(values) == next++));
}

// Profiles and checkpoints store the numbers of these enumerators, so a new one goes at the end.
static_assert(count_from_zero(FileFormat::csv, FileFormat::json, FileFormat::xml, FileFormat::parquet, FileFormat::avro,
                              FileFormat::orc, FileFormat::text, FileFormat::binary_file));
static_assert(count_from_zero(Syntax::csv, Syntax::json, Syntax::xml));
static_assert(count_from_zero(Role::member, Role::attribute, Role::text, Role::element, Role::surplus,
                              Role::partition));
static_assert(count_from_zero(detail::Range::int8, detail::Range::int16, detail::Range::int32, detail::Range::int64,
                              detail::Range::beyond));
using detail::Kind;
static_assert(count_from_zero(Kind::null, Kind::blank, Kind::boolean, Kind::integer, Kind::fraction, Kind::special,
                              Kind::date, Kind::local_time, Kind::placed_time, Kind::zoned_time, Kind::text,
                              Kind::object, Kind::array));
static_assert(count_from_zero(CleanSource::off, CleanSource::move, CleanSource::remove));
static_assert(count_from_zero(Ingestion::pending, Ingestion::processing, Ingestion::ingested,
                              Ingestion::skipped_corrupted, Ingestion::skipped_missing, Ingestion::excluded,
                              Ingestion::unfinished, Ingestion::skipped_link, Ingestion::failed));

std::string stored_bytes(const std::string& name = "profile-1.bin") {
  std::ostringstream bytes;
  bytes << std::ifstream(WIDEN_STORED_FOLDER "/" + name, std::ios::binary).rdbuf();
  return bytes.str();
}

TEST_CASE("a profile of format 1 opens") {
  const Profile profile = must(parse_profile(stored_bytes()));
  CHECK(profile.rows() == 3);
  CHECK(to_ddl(must(infer(profile)).schema) ==
        "a DECIMAL(22,0), b ARRAY<DECIMAL(22,2)>, c STRUCT<d: DATE>, e STRING, f STRING, _corrupt_record STRING");
}

TEST_CASE("a profile of format 2 opens with its clues") {
  const Profile profile = must(parse_profile(stored_bytes("profile-2.bin")));
  Strings advice;
  for (const Advice& one : must(advise(profile, Options::sniffing())))
    advice.push_back(to_json(one.choices.at(0)).substr(26));
  CHECK(profile.passed_over() == PassedOver{{"lines above the table", 1}});
  CHECK(advice == Strings{"\"dateFormat[day]\": \"d/M/yyyy\"\n}",
                          "\"decimalSeparator[cost]\": \",\",\n  \"nullValue[cost]\": \"NA\"\n}"});
}

TEST_CASE("a profile of format 3 opens with the years of each order, and its odd values") {
  const Profile profile = must(parse_profile(stored_bytes("profile-3.bin")));
  Strings advice;
  for (const Advice& one : must(advise(profile, Options::sniffing()))) advice.push_back(one.to_string());
  REQUIRE(advice.size() == 3);
  CHECK(advice[0].find("dateFormat[day]=yy/M/d") != std::string::npos);
  CHECK(advice[2].find(R"("about 3" at line 6)") != std::string::npos);
}

TEST_CASE("the spellings in a profile of format 1 become clues") {
  using namespace detail;
  CHECK(clues_of_format_1(1, 0).is_hopeless);
  CHECK(clues_of_format_1(2, all_spellings_of_format_1) == ValueClues{false, bit_among(null_markers, "N/A")});
  CHECK(clues_of_format_1(0, 0b1101).has(NumberClue::comma));
  CHECK(clues_of_format_1(0, 1U << 7U).dates.at("A/B/yyyy").all == day_first);
}

TEST_CASE("a schema location of format 2 opens with its recipe of format 1") {
  const SchemaVersion latest = must(SchemaStore(WIDEN_STORED_FOLDER "/location-2").latest()).value_or(SchemaVersion{});
  CHECK(to_ddl(latest.schema) == "day DATE, cost DECIMAL(18,2)");
  CHECK(latest.recipe == Recipe{{"sniff", "true"},
                                {"decimalSeparator[cost]", ","},
                                {"nullValue[cost]", "NA"},
                                {"dateFormat[day]", "d/M/yyyy"}});
}

TEST_CASE("the state of a feed of format 1 opens with its options, recipe and metadata") {
  Feed feed = must(Feed::restore(stored_bytes("feed-1.txt")));
  CHECK(feed.options().extra.at("own") == "1");
  const Feed::Step step = must(feed.read<Csv>("day;cost;note\n03/04/2026;1.250;7\n"));
  CHECK(to_json_lines(step.rows) == R"({"day":"2026-04-03","cost":1250.00,"note":7,"rest":null})"
                                    "\n");
}

TEST_CASE("a profile that is cut short or from a later release is refused") {
  std::string bytes = stored_bytes();
  for (std::size_t size = 0; size < bytes.size(); ++size)
    REQUIRE(class_of(parse_profile(bytes.substr(0, size))) == "INVALID_PROFILE");
  bytes[bytes.find('\n') + 1] = 99;
  CHECK(class_of(parse_profile(bytes)) == "UNSUPPORTED_FORMAT_VERSION");
}

TEST_CASE("a schema location of format 1 opens") {
  const SchemaStore store(WIDEN_STORED_FOLDER "/location-1");
  const SchemaVersion latest = must(store.latest()).value_or(SchemaVersion{});
  CHECK(latest.number == 1);
  CHECK(to_ddl(latest.schema) == "id BIGINT, note STRING, _file_path_2 INT");
  CHECK(latest.schema.fields.at(1).metadata.contains(detail::undecided_key));
  CHECK(latest.changes == Strings{R"(id: INT -> BIGINT, "3000000000" at 2.csv:2)"});
  CHECK(to_ddl(must(store.load(0)).schema) == "id INT, note STRING, _file_path_2 INT");
}

TEST_CASE("a saved version is never replaced, and a damaged one is named") {
  const ScratchFolder folder;
  const SchemaStore store(folder.path());
  CHECK(!must(store.latest()));
  CHECK(must(store.save({0, must(parse_ddl("a INT")), {}})));
  CHECK(!must(store.save({0, must(parse_ddl("b INT")), {}})));
  CHECK(to_ddl(must(store.load(0)).schema) == "a INT");
  folder.write("_schemas/1", "v1\n{");
  CHECK(class_of(store.latest()) == "INVALID_SCHEMA_LOCATION");
  folder.write("_schemas/1", "v3\n{}");
  CHECK(class_of(store.latest()) == "UNSUPPORTED_FORMAT_VERSION");
}

}  // namespace
}  // namespace widen::test
