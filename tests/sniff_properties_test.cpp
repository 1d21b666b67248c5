// The promise under sniffing, and advice that works.
#include <set>

#include "oracles/oracles.hpp"
#include "random_export.hpp"
#include "support.hpp"
#include "widen/detail/testing/meaning.hpp"
#include "widen/detail/testing/records.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen::test { namespace {

/// Each column is the one that was meant, or else its very text with advice about it.
void check_table(const RandomExport& written, const Sniffed& found) {
  const Schema schema = must(infer(found.profile, found.options)).schema;
  const RecordBatch batch = must(convert<Csv>(written.text, schema, found.options));
  const std::size_t width = written.rows[0].size();
  REQUIRE(batch.rows() == written.rows.size());
  REQUIRE(batch.summary.rescued + batch.summary.dropped + batch.summary.malformed == 0);
  REQUIRE(schema.fields.size() == width);

  const std::string lines = to_json_lines(batch);
  detail::Records output;
  REQUIRE(oracles::read_records(FileFormat::json, lines, {}, output));
  for (std::size_t column = 0; column < width; ++column) {
    const Field& field = schema.fields[column];
    const auto is_about_it = [&](const Advice& advice) {
      return advice.path == Path{field.name} && !advice.is_taken && !advice.choices.empty();
    };
    const bool is_left_open =
        field.type == string && std::any_of(found.advice.begin(), found.advice.end(), is_about_it);
    for (std::size_t row = 0; row < written.rows.size(); ++row) {
      const RandomExport::Value& value = written.rows[row][column];
      const std::string& read = output.rows[row].parts[column].text;
      if (is_left_open) REQUIRE(read == value.written);
      if (!is_left_open) REQUIRE(detail::meaning(read) == detail::meaning(value.meant));
    }
  }
}

TEST_CASE("sniffing gives the table that was written, or its text with advice, and never another value") {
  for (unsigned seed = 0; seed < seeds(600); ++seed) {
    const RandomExport written(seed);
    CAPTURE(seed);
    CAPTURE(written.text);
    Result<Sniffed> found = sniff<Csv>(written.text);
    if (class_of(found) == "AMBIGUOUS_SEPARATOR") continue;  // A few rows with commas in them can prove no separator.
    check_table(written, must(std::move(found)));
    if (seed % 20 == 1)
      REQUIRE(oracles::check_sniffing(detail::parse_as<Csv>, {written.text, Options::sniffing()}) == "");
  }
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
    const RandomExport written(seed);
    CAPTURE(seed);
    CAPTURE(written.text);
    Options options = seed % 2 == 0 ? Options::automatic() : Options::sniffing();
    std::set<std::string> given;
    for (Result<Sniffed> found = sniff<Csv>(written.text, options);; ++taken) {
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
      found = sniff<Csv>(written.text, options);
      const Schema schema = must(infer(must(found).profile, must(found).options)).schema;
      if (!open->path.empty()) REQUIRE(detail::find_field(schema.fields, open->path[0])->type != string);
    }
  }
  CHECK(taken > seeds(200));
}

}  // namespace
}  // namespace widen::test
