#include "delta/property_values.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "delta/protocol.hpp"
#include "io/durations.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Spark would do without the word `interval`, but deltalake then falls back to its default.
std::string interval_text(std::chrono::milliseconds length) {
  constexpr std::array<std::pair<const char*, std::int64_t>, 4> larger_units{
      {{"seconds", 1000}, {"minutes", 60}, {"hours", 60}, {"days", 24}}};
  std::int64_t count = length.count();
  const char* unit = "milliseconds";
  for (const auto& [name, size] : larger_units) {
    if (count % size != 0) break;
    count /= size;
    unit = name;
  }
  return "interval " + std::to_string(count) + " " + unit;
}

}  // namespace

Expectation read_interval(std::string_view text, std::chrono::milliseconds& length) {
  constexpr std::string_view word = "interval";
  text = trim(text);
  return read_duration(trim(text.substr(equal_ignoring_case(text.substr(0, word.size()), word) ? word.size() : 0)),
                       length);
}

Expectation respell_property(const std::string& key, std::string& value) {
  if (key == file_retention_key || key == log_retention_key) {
    std::chrono::milliseconds length{};
    Expectation expected = read_interval(value, length);
    if (expected.empty()) value = interval_text(length);
    return expected;
  }
  if (key == "delta.appendOnly" || key == widening_key || key == log_cleanup_key) {
    bool truth = false;
    Expectation expected = read_value(value, truth);
    if (expected.empty()) value = truth ? "true" : "false";
    return expected;
  }
  if (key == indexed_columns_key && value == "-1") return {};
  const std::uint64_t least = key == checkpoint_interval_key ? 1 : 0;
  std::uint64_t count = 0;
  if (!read_value(value, count).empty() || count < least || count > INT32_MAX)
    return "a whole number from " + std::to_string(least) + " to " + std::to_string(INT32_MAX);
  value = std::to_string(count);
  return {};
}

void mend_spellings(Properties& properties) {
  for (auto& [key, value] : properties) {
    if (key == checkpoint_interval_key || key == indexed_columns_key) {
      const std::uint64_t least = key == checkpoint_interval_key ? 1 : 0;
      if (std::uint64_t count = 0; read_value(value, count).empty())
        value = std::to_string(std::clamp<std::uint64_t>(count, least, INT32_MAX));
    } else if (key == file_retention_key || key == log_retention_key) {
      // Spark wants a space before the count and after it, and the unit as a word.
      std::vector<std::string> words = split_text(value, ' ');
      std::erase_if(words,
                    [](const std::string& word) { return word.empty() || equal_ignoring_case(word, "interval"); });
      const bool is_sparks = words.size() == 2 && is_digit(words[0][0]) && words[1].size() > 2;
      if (std::chrono::milliseconds length{}; !is_sparks && read_interval(value, length).empty())
        value = interval_text(length);
    }
  }
}

}}}  // namespace widen
