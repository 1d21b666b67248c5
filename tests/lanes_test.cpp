// The shortcuts for real files, each on input that is made to reach it, against the way that takes none.
#include <charconv>

#include "oracles/oracles.hpp"
#include "oracles/random_export.hpp"
#include "random_data.hpp"
#include "seeded.hpp"
#include "widen/detail/infer/profile_data.hpp"
#include "widen/detail/sniff/first_rows.hpp"
#include "widen/detail/testing/token_properties.hpp"
#include "widen/detail/values/print.hpp"
#include "widen/formats.hpp"
#include "widen/infer.hpp"
#include "widen/sniff.hpp"

namespace widen::test { namespace {

void check_every_way(FileFormat format, const testing::Trial& trial) {
  CAPTURE(trial.data);
  REQUIRE(detail::check_tokens(oracles::parser_of(format), trial) == "");
  const auto outcome = [&](const detail::Way& way) -> std::string {
    const Result<Profile> profile = detail::profile_with(oracles::parser_of(format), way, trial.data);
    Result<Profile> quick =
        detail::profile_with(oracles::parser_of(format), way, trial.data, {}, {ProfileDepth::advice});
    if (!profile) return profile.error().to_string();
    // At this depth a settled column stops counting its texts, a little sooner or later.
    for (auto& column : detail::data_of(*quick).root.children) column.second.texts = 0;
    const RecordBatch rows = must(
        detail::convert_with(oracles::parser_of(format), way, trial.data, must(infer(*profile, way.options)).schema));
    return serialize(*profile) + serialize(*quick) + to_json_lines(rows) + std::to_string(rows.summary.null_markers);
  };
  const std::vector<detail::Way> ways = detail::ways_for(trial);
  const std::string expected = outcome(ways[0]);
  for (const detail::Way& way : std::span(ways).last(4)) {
    const std::string actual = outcome(way);
    REQUIRE_MESSAGE((actual == expected), way.name(), detail::first_difference(expected, actual));
  }
}

TEST_CASE("rows of uneven width and line end are read from the index as the scanner reads them") {
  for_each_seed(120, [](RandomData& random) {
    const std::string end = random.one_of({"", "", ","});
    std::string text = "a,b,c" + random.one_of({"", end}) + "\n";
    for (std::size_t rows = random.below(60); rows != 0; --rows) {
      text += random.below(5) != 0 ? "1," + random.one_of({"x", "", "\"y,\"\"z\"\"\"", "\"two\nlines\""}) + ",2.5" + end
                                   : random.one_of({"", " ", "7", "7,\"x\"", "7,x,1,more,\"and more\"", ",,", "a,b,c",
                                                    "--,--,--", "Total,,"});
      text += random.below(4) != 0 ? "\n" : random.one_of({"\r\n", "\r"});
    }
    text += random.one_of({"", "9,x,1" + end, "9,x", "\nSource: a note\nand another", "9,\"open"});
    check_every_way(FileFormat::csv, {text, options_of({"sep=,", random.one_of({"sniff=true", "sniff=false"}),
                                                        random.one_of({"mode=PERMISSIVE", "mode=DROPMALFORMED"})})});
  });
}

TEST_CASE("null markers, repeated words and local spellings count and convert as on the general path") {
  for_each_seed(40, [](RandomData& random) {
    const auto or_marker = [&](const std::string& value) {
      const std::string text = random.below(4) != 0 ? value : random.one_of({"NA", "N/A", " NA ", "", "-", "NAN"});
      return random.below(8) == 0 ? "\"" + text + "\"" : text;
    };
    const auto upto = [&](std::size_t most) { return std::to_string(1 + random.below(most)); };
    std::string text = "n;t;d;ts\n";
    for (int row = 0; row < 150; ++row) {
      const std::string day = upto(28) + "." + upto(12) + ".2024";
      text += or_marker(upto(999) + "," + upto(99)) + ";" + or_marker(random.one_of({"Namibia", "x"})) + ";";
      text += or_marker(day) + ";" + or_marker(day + " " + upto(23) + ":30") + "\n";
    }
    Strings settings{"sep=;",
                     "decimalSeparator=,",
                     "dateFormat=d.M.yyyy",
                     "timestampFormat=d.M.yyyy H:mm",
                     random.one_of({"timeZone=", "timeZone=+02:00"}),
                     random.one_of({"nullValue=NA", "nullValue="})};
    for (const std::string column : {"n", "t", "d", "ts"}) {
      if (random.below(4) == 0) continue;
      for (const char* marker : {"NA", "N/A", "-", "NAN"}) settings.push_back("nullValue[" + column + "]=" + marker);
    }
    check_every_way(FileFormat::csv, {text, options_of(settings)});
  });
}

TEST_CASE("the lanes for texts that an option could type leave the clues of the general path") {
  for_each_seed(60, [](RandomData& random) {
    const auto upto = [&](std::size_t most) { return std::to_string(random.below(most + 1)); };
    const auto pair = [&](std::size_t most) { return std::to_string(101 + random.below(most)).substr(1); };
    const std::string gap = random.one_of({"/", "-", "."});
    const std::string century = random.one_of({"", "20"});
    const std::string time = random.one_of({"", " 9:30", " 12:30:00 PM"});
    const std::string sign = random.one_of({"$", "", "€ "});
    std::string text = "d;n\n";
    // The later rows bring what the first ones lack: a day past 12, a year past 49, a leading 0.
    const std::array<std::size_t, 3> late{random.below(2) * 17, random.below(2) * 17, random.below(2) * 60};
    for (std::size_t row = 0; row < 260; ++row) {
      const std::size_t is_late = row > 130 && random.below(40) == 0 ? 1 : 0;
      text.append(pair(12 + is_late * late[0])).append(gap).append(pair(12 + is_late * late[1])).append(gap);
      text.append(century).append(pair(12 + is_late * late[2])).append(time).append(";").append(sign);
      text += is_late != 0 ? random.one_of({"0", "", "1."}) : "";
      text += std::to_string(1 + random.below(999)) + "," + pair(99) + (is_late != 0 ? upto(9) : "") + "\n";
    }
    check_every_way(FileFormat::csv, {text, options_of({"sep=;"})});
  });
}

TEST_CASE("a column that is mostly long numbers has the profile and the values of the general path") {
  for_each_seed(20, [](RandomData& random) {
    std::string text = "v,w\n";
    for (int row = 0; row < 400; ++row) {
      std::array<char, 32> digits{};
      const double value = static_cast<double>(random.below(1'000'000)) / 7;
      const std::string printed(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
      text += (random.below(5) != 0 ? printed : random.one_of({"", "127", "128", "-0", "2.50"})) + ",";
      text += printed.substr(0, 1) + random.one_of({"e+05", ".250e-03", ".5E+11"}) + "\n";
    }
    check_every_way(FileFormat::csv,
                    {text, options_of({random.one_of({"prefersDecimal=true", "prefersDecimal=false"})})});
  });
}

TEST_CASE("the lane for attributes leaves to the general path what is doubled, nil or broken") {
  for_each_seed(150, [](RandomData& random) {
    std::string text = "<d>";
    for (std::size_t rows = 1 + random.below(8); rows != 0; --rows) {
      text += "<r";
      for (const char* usual : {" a=\"1\"", " ab=\" x &amp; y \"", " a_name_of_more_than_16_bytes='2'"}) {
        if (random.below(6) != 0) text += usual;
        if (random.below(12) != 0) continue;
        text +=
            random.one_of({" a=\"2\"", " p:a=\"3\"", "\n  c = \"4\"", " p:nil=\"true\"", " xsi:nil=\"true\"", "e=\"5\"",
                           " xmlns:p=\"http://www.w3.org/2001/XMLSchema-instance\"", " f=6", " g=\"<\""});
      }
      text += random.one_of({"/>", " />", "></r>"});
    }
    check_every_way(
        FileFormat::xml,
        {text + "</d>", options_of({"rowTag=r", random.one_of({"ignoreNamespace=true", "ignoreNamespace=false"})})});
  });
}

TEST_CASE("an attribute that is given twice is refused in any row") {
  CHECK(xml(R"(<r a="1" b="2"/><r a="1" b="2" a="3"/>)").schema == "[MALFORMED_XML]");
}

TEST_CASE("numbers and times print as the standard library prints them") {
  for_each_seed(2000, [](RandomData& random) {
    const std::uint64_t units = (random.below(1U << 31U) << 32U | random.below(1U << 31U)) >> random.below(63);
    const std::size_t scale = random.below(60);
    std::string expected = std::to_string(units);
    expected.insert(0, std::max(scale + 1, expected.size()) - expected.size(), '0');
    if (scale != 0) expected.insert(expected.size() - scale, ".");
    std::string actual;
    detail::append_decimal(actual, units, scale);
    REQUIRE(actual == expected);

    const std::string time =
        random.day() + "T23:0" + std::to_string(random.below(10)) + random.one_of({":59", ":00.000120"});
    const detail::DateTime read = detail::read_iso(time);
    actual.clear();
    detail::append_timestamp(actual, read.utc_micros());
    if (read.kind != detail::Kind::text) REQUIRE(actual == time);
  });
}

TEST_CASE("going on with further inputs gives the merge of their profiles") {
  for_each_seed(60, [](RandomData& random) {
    const auto format = static_cast<FileFormat>(random.below(3));
    const detail::Way way{options_of({"rowTag=r", random.one_of({"sniff=true", "sniff=false"})})};
    Profile merged;
    std::optional<Profiler> one;
    for (std::uint64_t order = 0; order < 4; ++order) {
      Source source{std::to_string(order) + random.one_of({"", ".jsonl"}), order};
      if (random.below(2) == 0) source.partitions.emplace_back("p", random.one_of({"1", "300", "x", " "}));
      const std::string text = RandomData(static_cast<unsigned>(random.below(3))).text(format, random.below(12));
      merged.merge(must(detail::profile_with(oracles::parser_of(format), way, text, source)));
      one ? detail::go_on_with(*one, source) : static_cast<void>(one.emplace(way.options, source));
      REQUIRE(way.parse(oracles::parser_of(format), text, {[&](const Batch& batch) { return one->consume(batch); }}));
    }
    REQUIRE((serialize(one->take()) == serialize(merged)));
  });
}

/// The reason that is given for a reading may name another value, and a null marker may get advice of its own.
std::string described(const Sniffed& found) {
  std::string text =
      to_json(recipe_of(found.options)) + std::to_string(std::hash<std::string>{}(serialize(found.profile)));
  std::set<std::string> told;
  for (const Advice& advice : found.advice) told.insert(advice.is_taken ? path_text(advice.path) : advice.to_string());
  return text + join_text({told.begin(), told.end()}, "\n");
}

std::optional<Sniffed> by_head(const std::string& text, std::size_t head_size) {
  const auto survey_of = [](std::string part) -> Survey {
    return [part = std::move(part)](const Options& options, const ProfileScope& scope) {
      return profile<Csv>(part, options, {}, scope);
    };
  };
  return detail::sniff_by_head(survey_of(text.substr(0, head_size)), survey_of(text), Options::sniffing(),
                               ProfileDepth::advice);
}

TEST_CASE("what the first rows prove is kept only where all rows would prove the same") {
  const std::string head = "d;n;m\n13.1.2024;1,5;1,250\n2.2.2024;2,25;2,500\n";
  for (const char* later : {"3.3.2024;3;4,5\n", "3.3.2024;NA;4\n"}) {
    const std::optional<Sniffed> quick = by_head(head + later, head.size());
    CHECK((quick ? described(*quick) : "none") == described(must(sniff<Csv>(head + later))));
  }
  for (const char* later : {"soon;3;4\n", "3.3.2024;3.5;4\n", "3.3.2024;1.000,5;4\n"})
    CHECK_MESSAGE(!by_head(head + later, head.size()), later);

  for (unsigned seed = 0; seed < seeds(600); ++seed) {
    const std::string text = oracles::export_of_seed(seed, false);
    CAPTURE(text);
    if (const std::optional<Sniffed> found = by_head(text, text.find('\n', text.size() * (1 + seed % 3) / 4)))
      REQUIRE(described(*found) == described(must(sniff<Csv>(text))));
  }
}

}  // namespace
}  // namespace widen::test
