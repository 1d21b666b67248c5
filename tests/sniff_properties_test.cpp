// The promise under sniffing, and advice that works.
#include <set>

#include "oracles/oracles.hpp"
#include "oracles/random_export.hpp"
#include "support.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen::test { namespace {

void check_each_seed(unsigned count, std::string (*check)(oracles::Choices&)) {
  for (unsigned seed = 0; seed < seeds(count); ++seed) {
    CAPTURE(seed);
    oracles::Choices choices(seed);
    const std::string fault = check(choices);
    CHECK_MESSAGE(fault.empty(), fault);
  }
}

TEST_CASE("each value of an export has its meaning or its text, or the read stops") {
  check_each_seed(1000, oracles::check_export);
}

TEST_CASE("so has each value of a feed, in whichever order its files come") {
  check_each_seed(500, oracles::check_feed);
}

TEST_CASE("each value of a document stays with those around it") { check_each_seed(500, oracles::check_document); }

TEST_CASE("an export is sniffed alike however it is cut") {
  for (unsigned seed = 0; seed < seeds(30); ++seed)
    REQUIRE(oracles::check_sniffing(detail::parse_as<Csv>,
                                    {oracles::export_of_seed(seed, false), Options::sniffing()}) == "");
}

/// The settings of one choice, out of the words that a shell makes of the advice.
Recipe as_printed(const std::string& text, std::size_t choice) {
  Strings words(1);
  bool is_quoted = false;
  for (std::size_t at = text.rfind("; try ") + 6; at < text.size(); ++at) {
    if (text[at] == '\'') {
      is_quoted = !is_quoted;
    } else if (text[at] == ' ' && !is_quoted) {
      words.emplace_back();
    } else {
      words.back() += text[at] == '\\' && !is_quoted ? text[++at] : text[at];
    }
  }
  Recipe settings;
  for (const std::string& word : words) {
    if (word == "or" && choice-- == 0) break;
    if (word == "or") settings.clear();
    if (word != "or" && word != "-o")
      settings.push_back({word.substr(0, word.find('=')), word.substr(word.find('=') + 1)});
  }
  return settings;
}

TEST_CASE("advice that is taken as printed succeeds, and is not given again") {
  unsigned taken = 0;
  for (unsigned seed = 0; seed < seeds(200); ++seed) {
    const std::string written = oracles::export_of_seed(seed, true);
    CAPTURE(seed);
    CAPTURE(written);
    Options options = seed % 2 == 0 ? Options::automatic() : Options::sniffing();
    std::set<std::string> given;
    for (Result<Sniffed> found = sniff<Csv>(written, options);; ++taken) {
      if (given.empty() && class_of(found) == "AMBIGUOUS_SEPARATOR") break;
      const std::vector<Advice> all = must(std::move(found)).advice;
      const auto open = std::find_if(all.begin(), all.end(),
                                     [](const Advice& advice) { return !advice.is_taken && !advice.choices.empty(); });
      if (open == all.end()) break;
      const std::string text = open->to_string();
      CAPTURE(text);
      REQUIRE(given.insert(text).second);
      const std::size_t choice = seed / 2 % open->choices.size();
      REQUIRE(as_printed(text, choice) == open->choices[choice]);
      must(set_options(options, open->choices[choice], core_options()));
      found = sniff<Csv>(written, options);
      const Schema schema = must(infer(must(found).profile, must(found).options)).schema;
      if (!open->path.empty()) REQUIRE(detail::find_field(schema.fields, open->path[0])->type != string);
    }
  }
  CHECK(taken > seeds(200));
}

}  // namespace
}  // namespace widen::test
