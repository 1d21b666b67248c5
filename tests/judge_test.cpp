// The kit for other people's parsers. tests/planted/ shows which bugs it finds in ordinary ones.
#include <stdexcept>

#include "example/logfmt.hpp"
#include "oracles/oracles.hpp"
#include "support.hpp"

namespace widen::test { namespace {

template <class Check>
std::string first_fault(unsigned inputs, Check check) {
  std::string fault;
  for (unsigned seed = 0; seed < inputs && fault.empty(); ++seed) fault = check(std::to_string(seed));
  return fault;
}

TEST_CASE("widen's own parsers find the true content of generated documents") {
  for (const FileFormat format : {FileFormat::csv, FileFormat::json, FileFormat::xml})
    CHECK(first_fault(seeds(300), [&](const std::string& seed) { return oracles::check_generated(format, seed); }) ==
          "");
}

TEST_CASE("a report has the smallest document, and what was wanted") {
  const auto throws = [](std::string_view) -> std::optional<testing::JsonValue> { throw std::runtime_error("no\x1b"); };
  CHECK(testing::check_json_parser(throws, "1") ==
        "Given this document of 1 byte, shown as a JSON string:\n  \"0\"\nthe parser throws \"no\\u001b\"\n"
        "  expected: {\"number\":\"0\"}");
}

TEST_CASE("a number may come back in another spelling, and as a double only if the rules say so") {
  using testing::JsonValue;
  const auto differ = [](const char* wanted, const char* found, const testing::Rules& rules = {}) {
    return !misreading(JsonValue{JsonValue::Kind::number, wanted}, {JsonValue::Kind::number, found}, rules).empty();
  };
  CHECK((!differ("1.50E+2", "150") && !differ("-0", "0") && differ("-1", "1") && differ("1", "")));
  CHECK(differ("9007199254740993", "9007199254740992"));
  CHECK(!differ("9007199254740993", "9007199254740992", {.exact_numbers = false}));
  CHECK(differ("0.1", "0.10000000000000002", {.exact_numbers = false}));
}

TEST_CASE("narrower rules hold in every document") {
  const testing::Rules narrow{
      .unicode = false, .forbidden = "#", .longest = 50, .deepest = 2, .quotes = false, .crlf = false};
  for (unsigned seed = 0; seed < seeds(400); ++seed) {
    const auto csv = testing::generate_csv(std::to_string(seed), narrow);
    REQUIRE(csv.text.find_first_of("#\"\r") == std::string::npos);
    REQUIRE(std::ranges::all_of(csv.text, is_ascii));
    for (const auto& row : csv.content)
      REQUIRE(std::ranges::all_of(row, [](const auto& cell) { return cell.size() <= 80; }));
    for (const auto& item : testing::generate_json(std::to_string(seed), narrow).content.items) {
      for (const auto& inner : item.items) REQUIRE(inner.items.empty());
    }
    for (const auto& child : testing::generate_xml(std::to_string(seed), narrow).content.children) {
      for (const auto& inner : child.children) REQUIRE(inner.name == "no third level");
    }
  }
}

TEST_CASE("no entropy gives a huge document") {
  for (const char byte : {'\0', '\x63', '\xC7', '\xFF'}) {
    const std::string entropy(100'000, byte);
    CHECK(testing::generate_csv(entropy).text.size() < 2'000'000);
    CHECK(testing::generate_json(entropy).text.size() < 4'000'000);
    CHECK(testing::generate_xml(entropy).text.size() < 4'000'000);
  }
}

enum class Slip : std::uint8_t { none, loses_minus, loses_field, loses_lines, trusts_window };

/// Reads as Logfmt does, but for one slip.
template <Slip slip>
struct SpoiledLogfmt {
  static constexpr Syntax syntax = Syntax::csv;
  explicit SpoiledLogfmt(const Options& /*options*/) {}

  static Result<Parsed> parse(Batch& batch) {
    if (slip == Slip::loses_lines) return Parsed{batch.window.text.size()};
    if (slip == Slip::trusts_window) batch.window.last = true;
    // The cells are offsets, so a changed copy of the text moves their borders.
    std::string text(batch.window.text);
    for (std::size_t at = 1; at + 1 < text.size(); ++at) {
      if (slip == Slip::loses_minus && text.compare(at - 1, 2, "=-") == 0) std::swap(text[at - 1], text[at]);
      if (slip == Slip::loses_field && text[at] == ' ') text[at] = '_';
    }
    const std::string_view own = std::exchange(batch.window.text, text);
    Result<Parsed> parsed = Logfmt::parse(batch);
    batch.window.text = own;
    return parsed;
  }
};

template <Slip slip>
std::string round_trip_fault_of(unsigned inputs) {
  const auto write = [](const std::vector<testing::Record>& records) {
    std::string text;
    for (const testing::Record& record : records) {
      Strings words;
      for (const auto& [key, value] : record) words.push_back(std::string(key).append("=").append(value));
      text += join_text(words, " ") + "\n";
    }
    return text;
  };
  return first_fault(inputs, [&](const std::string& seed) {
    return testing::check_round_trip<SpoiledLogfmt<slip>>(write, seed, {.forbidden = " \n", .longest = 200});
  });
}

TEST_CASE("a round trip finds what a format loses") {
  CHECK(round_trip_fault_of<Slip::none>(seeds(200)) == "");
  CHECK(round_trip_fault_of<Slip::loses_minus>(100).find("=-0\\n\"") != std::string::npos);
  CHECK(round_trip_fault_of<Slip::loses_field>(100).find("misreads") != std::string::npos);
  CHECK(round_trip_fault_of<Slip::loses_lines>(1).ends_with("actual:   []"));
  CHECK(round_trip_fault_of<Slip::trusts_window>(100).find("only with") != std::string::npos);
}

}}  // namespace widen::test
