// Stored data opens in every later release. The files under stored/ are never changed; a new format adds its own.
#include <sstream>

#include "scratch_folder.hpp"
#include "support.hpp"
#include "widen/adapters/read/schema_store.hpp"
#include "widen/infer/profile_codec.hpp"
#include "widen/infer/resolve.hpp"

namespace widen::test { namespace {

std::string stored_profile() {
  std::ostringstream bytes;
  bytes << std::ifstream(WIDEN_STORED_FOLDER "/profile-1.bin", std::ios::binary).rdbuf();
  return bytes.str();
}

TEST_CASE("a profile of format 1 opens") {
  const Profile profile = must(parse_profile(stored_profile()));
  CHECK(profile.rows() == 3);
  CHECK(to_ddl(must(infer(profile)).schema) ==
        "a DECIMAL(22,0), b ARRAY<DECIMAL(22,2)>, c STRUCT<d: DATE>, e STRING, f STRING, _corrupt_record STRING");
}

TEST_CASE("a profile that is cut short or from a later release is refused") {
  std::string bytes = stored_profile();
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
  folder.write("_schemas/1", "v2\n{}");
  CHECK(class_of(store.latest()) == "UNSUPPORTED_FORMAT_VERSION");
}

}  // namespace
}  // namespace widen::test
