// The schema step without a file or a store.
#include "widen/detail/rules/schema_step.hpp"
#include "support.hpp"
#include "widen/widen.hpp"

namespace widen::test { namespace {

SchemaDecision decide(const detail::StepRequest& request, const std::optional<FeedState>& stored,
                      std::string_view csv) {
  const auto survey = [csv](const Options& options, const ProfileScope& scope) {
    return profile<Csv>(csv, options, {"day"}, scope);
  };
  return must(detail::decide_schema(request, stored, {{survey}}));
}

TEST_CASE("the state of a feed carries its schema and its recipe to the next batch") {
  const detail::StepRequest request{Options::sniffing(), {}, {}, false, true};
  const SchemaDecision first = decide(request, std::nullopt, "item;price\nbolt;2,50\n");
  REQUIRE(first.next);
  CHECK(to_ddl(first.next->schema) == "item STRING, price DECIMAL(18,2)");

  const std::string_view later = "item;price\nnut;1.250\n";
  const SchemaDecision second = decide(request, first.next, later);
  CHECK(to_json_lines(must(convert<Csv>(later, second.evolution.schema, second.options))).find("1250.00") !=
        std::string::npos);
  CHECK(!decide(request, second.next ? second.next : first.next, later).next);
  CHECK(recipe_of(request.options) == recipe_of(Options::sniffing()));
}

TEST_CASE("without a preset a new column is saved, and stops its batch once") {
  const detail::StepRequest request{{}, {}, {}, false, true};
  const SchemaDecision evolved = decide(request, FeedState{must(parse_ddl("a STRING"))}, "a,b\n1,2\n");
  CHECK(class_of(evolved.stop) == errors::new_fields_in_file);
  REQUIRE(evolved.next);
  CHECK(evolved.history == Strings{R"(b: new STRING, "2" at day:2)"});
  CHECK(decide(request, evolved.next, "a,b\n1,2\n").stop);
}

TEST_CASE("the table's types win over the stored ones, but for the batch that those were saved for") {
  const detail::StepRequest request{Options::automatic(), {}, {must(parse_ddl("n INT")).fields}, false, true};
  const SchemaDecision widened = decide(request, FeedState{must(parse_ddl("n INT"))}, "n\n3000000000\n");
  REQUIRE(widened.next);
  CHECK(to_ddl(decide(request, widened.next, "n\n1\n").evolution.schema) == "n BIGINT");
  CHECK(to_ddl(decide(request, FeedState{widened.next->schema, {}, "another batch"}, "n\n1\n").evolution.schema) ==
        "n INT");
}

}}  // namespace widen::test
