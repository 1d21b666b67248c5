// Runs a parser on a generated document, and words the report of the smallest one that it gets wrong.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/testing/difference.hpp"
#include "widen/detail/testing/meaning.hpp"
#include "widen/detail/testing/shrinker.hpp"
#include "widen/testing/generate.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds text in a block of exactly its size, so that ASan sees a read on either side of it.
class ExactCopy {
 public:
  explicit ExactCopy(std::string_view text) : bytes_(text.begin(), text.end()) {}
  std::string_view text() const { return {bytes_.data(), bytes_.size()}; }

 private:
  std::vector<char> bytes_;
};

// Each of these brings content into a form that is equal wherever the meaning is.

inline void normalise(testing::Table& /*table*/, const testing::Rules& /*rules*/) {}

inline void normalise(std::vector<testing::Record>& records, const testing::Rules& /*rules*/) {
  for (testing::Record& record : records) std::sort(record.begin(), record.end());
}

inline void normalise(testing::XmlElement& element, const testing::Rules& rules) {
  std::sort(element.attributes.begin(), element.attributes.end());
  for (testing::XmlElement& child : element.children) normalise(child, rules);
}

inline void normalise(testing::JsonValue& value, const testing::Rules& rules) {
  using JsonKind = testing::JsonValue::Kind;
  if (value.kind == JsonKind::null || value.kind == JsonKind::array || value.kind == JsonKind::object)
    value.text.clear();
  if (const auto number = value.kind == JsonKind::number ? ExactNumber::read(value.text) : std::nullopt) {
    // This text has no point, so the locale has no say. Adding 0 takes the sign from a zero.
    value.text = rules.exact_numbers
                     ? number->text()
                     : std::to_string(std::bit_cast<std::uint64_t>(std::strtod(number->text().c_str(), nullptr) + 0.0));
  }
  for (testing::JsonValue& item : value.items) normalise(item, rules);
  if (value.kind == JsonKind::object)
    std::sort(value.items.begin(), value.items.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
}

/// Gives the empty string if both mean the same, and else what was wanted and what came.
template <class Content>
std::string misreading(const Content& wanted, const Content& found, const testing::Rules& rules) {
  if (wanted == found) return {};
  Content plain_wanted = wanted;
  Content plain_found = found;
  normalise(plain_wanted, rules);
  normalise(plain_found, rules);
  if (plain_wanted == plain_found) return {};
  return "misreads it" + first_difference(testing::to_json(wanted), testing::to_json(found));
}

template <class Content>
std::string refusal(const std::string& how, const Content& wanted) {
  const std::string json = testing::to_json(wanted);
  const std::string_view shown = utf8_prefix(json, 400);
  return how + "\n  expected: " + printable(shown) + (shown.size() < json.size() ? "..." : "");
}

/// Gives the fault of a parser that takes text and gives its content, or none if it refuses the text.
template <class Content>
std::string fault_of(const std::function<std::optional<Content>(std::string_view)>& parse,
                     const testing::Document<Content>& document, const testing::Rules& rules) {
  const ExactCopy copy(document.text);
  std::optional<Content> found;
#ifdef __cpp_exceptions
  try {
    found = parse(copy.text());
  } catch (const std::exception& failure) {
    return refusal("throws " + printable(json_string(failure.what())), document.content);
  }
#else
  found = parse(copy.text());
#endif
  return found ? misreading(document.content, *found, rules) : refusal("refuses it", document.content);
}

/// `make` turns Choices into a Document. `fault_in` gives what the parser does wrong with one, or the empty string.
template <class Make, class FaultIn>
std::string judge(std::string_view entropy, const Make& make, const FaultIn& fault_in) {
  Choices choices = Choices::from_entropy(entropy);
  auto document = make(choices);
  std::string fault = fault_in(document);
  if (fault.empty()) return {};

  const auto attempt = [&](Choices& tried, std::size_t largest) {
    const auto other = make(tried);
    return Shrinker::Outcome{other.text.size() <= largest && !fault_in(other).empty(), other.text.size()};
  };
  Choices smallest(Shrinker(attempt, choices.made(), document.text.size()).run());
  // A parser that keeps something between its calls may not fail again. Then the first document is reported.
  auto small = make(smallest);
  if (std::string its_fault = fault_in(small); !its_fault.empty()) {
    fault = std::move(its_fault);
    document = std::move(small);
  }
  const std::string_view shown = utf8_prefix(document.text, 1000);
  return "Given this document of " + counted(document.text.size(), "byte") + ", shown as a JSON string:\n  " +
         with_escaped_controls(json_string(shown)) + (shown.size() < document.text.size() ? "..." : "") +
         "\nthe parser " + fault;
}

}}}  // namespace widen
