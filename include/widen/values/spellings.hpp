// Text that an option would make a null, a number or a date. It changes no type; it only feeds the advice.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "widen/values/classifier.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

// Profiles store these as bits, so new entries go at the end.
inline constexpr std::array<std::string_view, 22> null_markers{
    "NA",  "N/A", "n/a", "na", "#N/A", "null", "NULL", "Null",   "None", "none",    "nil",
    "nan", "\\N", "-",   "--", "?",    ".",    "n.a.", "(null)", "<NA>", "missing", "unknown"};

struct Spelling {
  std::string_view option;
  std::string_view value;
  NumberForm form{};
};

inline constexpr std::array<Spelling, 24> spellings{{
    {"decimalSeparator", ",", {','}},
    {"thousandsSeparator", ",", {'.', ","}},
    {"decimalSeparator=, with thousandsSeparator", ".", {',', "."}},
    {"decimalSeparator=, with thousandsSeparator", " ", {',', " "}},
    {"thousandsSeparator", "'", {'.', "'"}},
    {"inferTimestamp", "true"},
    {"dateFormat", "M/d/yyyy"},
    {"dateFormat", "d/M/yyyy"},
    {"dateFormat", "d.M.yyyy"},
    {"dateFormat", "yyyy/M/d"},
    {"dateFormat", "M-d-yyyy"},
    {"dateFormat", "d-M-yyyy"},
    {"dateFormat", "M/d/yy"},
    {"dateFormat", "d/M/yy"},
    {"dateFormat", "d-MMM-yyyy"},
    {"dateFormat", "d MMM yyyy"},
    {"dateFormat", "MMM d, yyyy"},
    {"timestampFormat", "M/d/yyyy H:mm[:ss]"},
    {"timestampFormat", "d/M/yyyy H:mm[:ss]"},
    {"timestampFormat", "d.M.yyyy H:mm[:ss]"},
    {"timestampFormat", "yyyy/M/d H:mm[:ss]"},
    {"timestampFormat", "M/d/yy H:mm[:ss]"},
    {"timestampFormat", "d/M/yy H:mm[:ss]"},
    {"timestampFormat", "M/d/yyyy h:mm[:ss] a"},
}};

inline constexpr auto all_spellings = static_cast<std::uint32_t>(low_bits(spellings.size()));

constexpr bool spells_date_times(const Spelling& spelling) {
  return spelling.option.find("Separator") == std::string::npos;
}

/// The marker's bit, or 0.
inline std::uint32_t null_marker_bit(std::string_view text) {
  const auto* const found = std::find(null_markers.begin(), null_markers.end(), text);
  return found == null_markers.end() ? 0 : 1U << static_cast<unsigned>(found - null_markers.begin());
}

inline bool is_spelled(const Token& token, std::size_t index) {
  static const std::vector<Result<DateTimePattern>> patterns = [] {
    std::vector<Result<DateTimePattern>> compiled;
    compiled.reserve(spellings.size());
    for (const Spelling& spelling : spellings) {
      compiled.push_back(DateTimePattern::compile(spelling.value, spelling.option == "timestampFormat"));
    }
    return compiled;
  }();
  if (patterns[index]) return patterns[index]->read(token.text).kind != Kind::text;
  if (spells_date_times(spellings[index])) return token.is_string && read_iso(token.text).kind != Kind::text;
  Number number;
  std::string scratch;
  return !token.is_string && read_number(token.text, spellings[index].form, number, scratch);
}

/// Those of the candidates under which the text is a value.
inline std::uint32_t spellings_of(const Token& token, std::uint32_t candidates) {
  for (std::uint32_t left = candidates; left != 0; left &= left - 1) {
    if (!is_spelled(token, lowest_bit(left))) candidates &= ~(1U << lowest_bit(left));
  }
  return candidates;
}

}}}  // namespace widen
