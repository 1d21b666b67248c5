#include "../fuzz/example/logfmt.hpp"
#include "oracles/oracles.hpp"
#include "seeded.hpp"
#include "widen/formats.hpp"
#include "widen/testing/harness.hpp"

namespace widen::test { namespace {

Options random_options(RandomData& random) {
  return options_of({"rowTag=r", random.one_of({"readerCaseSensitive=true", "readerCaseSensitive=false"}),
                     "schemaEvolutionMode=" + random.one_of({"addNewColumnsWithTypeWidening", "addNewColumns"})});
}

Profile profile_of(FileFormat format, const std::string& text, const Options& options, std::uint64_t order = 0) {
  return must(detail::profile_with(oracles::parser_of(format), {options}, text, {std::to_string(order), order}));
}

Profile merged(Profile first, const Profile& second) {
  first.merge(second);
  return first;
}

TEST_CASE("first data: every way agrees, nothing vanishes, and the inferred schema holds it") {
  for_each_seed(36, [](RandomData& random, FileFormat format) {
    const std::string data = random.text(format, format == FileFormat::csv ? 200 : 70);
    const testing::Trial trial{data, random_options(random)};
    CHECK(profile_of(format, data, trial.options).malformed() == 0);
    CHECK(detail::check_tokens(oracles::parser_of(format), trial) == "");
    CHECK(detail::check_pipeline(oracles::parser_of(format), trial) == "");
  });
}

TEST_CASE("drifting data: nothing vanishes, and the same input never stops twice") {
  for_each_seed(150, [](RandomData& random, FileFormat format) {
    const std::string earlier = random.text(format, 1 + random.below(3));
    const std::string data = RandomData(static_cast<unsigned>(random.below(1000))).text(format, 4);
    const std::string similar = random.text(format, 20);
    testing::Trial trial{random.below(2) == 0 ? data : similar, random_options(random), earlier};
    if (random.below(4) == 0) trial.options.schema_evolution_mode = EvolutionMode::rescue;
    CHECK(detail::check_pipeline(oracles::parser_of(format), trial) == "");
  });
}

TEST_CASE("damaged data: every way agrees, and so do other parsers") {
  for_each_seed(300, [](RandomData& random, FileFormat format) {
    const std::string data = random.damaged(random.text(format, format == FileFormat::csv ? 8 : 2));
    const testing::Trial trial{data, random_options(random)};
    CHECK(detail::check_tokens(oracles::parser_of(format), trial) == "");
    CHECK(detail::check_pipeline(oracles::parser_of(format), trial) == "");
    CHECK(oracles::compare_with_plain_csv(data) + oracles::compare_with_json_dom(data.substr(0, data.find('\n'))) +
              oracles::compare_with_expat(data) ==
          "");
  });
}

TEST_CASE("profiles merge in any order, and data seen twice changes no type") {
  for_each_seed(90, [](RandomData& random, FileFormat format) {
    const Options options = random_options(random);
    const Profile a = profile_of(format, random.text(format, 6), options, 0);
    const Profile b = profile_of(format, random.text(format, 6), options, 1);
    const Profile c = profile_of(format, RandomData(7).text(format, 3), options, 2);
    CHECK(serialize(merged(a, b)) == serialize(merged(b, a)));
    CHECK(serialize(merged(merged(a, b), c)) == serialize(merged(a, merged(b, c))));
    CHECK(to_ddl(must(infer(merged(a, a), options)).schema) == to_ddl(must(infer(a, options)).schema));
  });
}

TEST_CASE("the order of rows changes no type") {
  for_each_seed(60, [](RandomData& random, FileFormat /*format*/) {
    std::string forward = "v\n";
    std::string backward;
    for (int row = 0; row < 100; ++row) {
      const std::string value = random.value(0);
      if (value.find('\n') != std::string::npos) continue;
      forward += value + "\n";
      backward.insert(0, value + "\n");
    }
    const Options options = random_options(random);
    const auto type_of = [&](const std::string& text) {
      return to_ddl(must(infer(profile_of(FileFormat::csv, text, options), options)).schema);
    };
    CHECK(type_of(forward) == type_of("v\n" + backward));
  });
}

TEST_CASE("a profile of less depth gives the same schema") {
  for_each_seed(60, [](RandomData& random, FileFormat format) {
    const Options options = random_options(random);
    const std::string text = random.text(format, 80);
    for (const ProfileDepth depth : {ProfileDepth::types, ProfileDepth::advice}) {
      const Profile quick = must(detail::profile_with(oracles::parser_of(format), {options}, text, {}, {depth}));
      CHECK(to_ddl(must(infer(quick, options)).schema) ==
            to_ddl(must(infer(profile_of(format, text, options), options)).schema));
    }
  });
}

TEST_CASE("among plain texts, a value that is more than text is still seen") {
  std::string texts = "v\n";
  for (int row = 0; row < 130; ++row) texts += "some text\n";
  for (const char* rare : {"N/A", "\"None\"", "TRUE", "-Infinity", " true", "Inf ", "1e+5", "2025-03-09T10:00Z", "gone",
                           "\"gone\"", "\"\"", "é", "1.5x"}) {
    for (const char* setting : {"nullValue=gone", "escape=\\", "sep=;"})
      CHECK(testing::check<Csv>({texts + rare + "\n", options_of({setting})}) == "");
  }
}

TEST_CASE("the pipeline property tells a false refusal from a right one") {
  const Options narrow = options_of({"maxColumns=20"});
  std::string wide;
  for (int key = 0; key < 30; ++key) wide += "k" + std::to_string(key) + "=1 ";
  CHECK(detail::check_pipeline(detail::parse_as<Logfmt>, {wide, narrow}) == "");
  // From its third run on, which is the one that profiles, this format refuses what it took before.
  const detail::Parser moody = [](std::span<const std::string_view> chunks, const Options& options,
                                  detail::CallbackSink sink) -> Status {
    static int runs = 0;
    if (++runs > 2 && !chunks.empty()) return Error{ErrorKind::bad_input, errors::too_many_fields};
    return detail::parse_as<Logfmt>(chunks, options, std::move(sink));
  };
  CHECK(detail::check_pipeline(moody, {"a=1\n", narrow}).starts_with("sound data is refused"));
}

/// Skips the line that the end of a window cuts.
struct Forgetful : Logfmt {
  using Logfmt::Logfmt;
  static Result<Parsed> parse(Batch& batch) {
    const bool was_last = std::exchange(batch.window.last, false);
    const Result<Parsed> progress = Logfmt::parse(batch);
    batch.window.last = was_last;
    return progress->used == 0 ? progress : Parsed{batch.window.text.size()};
  }
};

TEST_CASE("the harness passes a sound format of a user's, and catches one that depends on its window") {
  std::string lines;
  for (int i = 0; i < 40; ++i) lines += "level=info ms=" + std::to_string(i * 37) + "\n";
  CHECK(testing::check<Logfmt>({lines}) == "");
  CHECK(testing::check<Forgetful>({lines}).starts_with("the cells differ"));
}

}  // namespace
}  // namespace widen::test
