// The values of Delta's own properties. widen reads them as it reads options, so `7d` and `1k` are taken, and stores
// them as every other engine spells them.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/delta/protocol.hpp"
#include "widen/adapters/io/durations.hpp"
#include "widen/detail/base/option_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr const char* checkpoint_interval_key = "delta.checkpointInterval";
inline constexpr const char* indexed_columns_key = "delta.dataSkippingNumIndexedCols";
inline constexpr const char* file_retention_key = "delta.deletedFileRetentionDuration";
inline constexpr const char* log_retention_key = "delta.logRetentionDuration";
inline constexpr const char* log_cleanup_key = "delta.enableExpiredLogCleanup";
inline constexpr const char* protection_key = "delta.requireCheckpointProtectionBeforeVersion";

/// `7 days`, with or without `interval` before it.
inline Expectation read_interval(std::string_view text, std::chrono::milliseconds& length) {
  constexpr std::string_view word = "interval";
  text = trim(text);
  return read_duration(trim(text.substr(equal_ignoring_case(text.substr(0, word.size()), word) ? word.size() : 0)),
                       length);
}

/// Spark would do without the word `interval`, but deltalake then falls back to its default.
inline std::string interval_text(std::chrono::milliseconds length) {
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

/// Respells the value of a property that is a length of time, a count or a truth, or says what is wrong with it.
inline Expectation respell_property(const std::string& key, std::string& value) {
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

/// Release 0.1.0 stored such values as they were given, and Spark fails on most. One that Spark reads is left alone.
inline void mend_spellings(Properties& properties) {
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
