// The first step of sniffing: how a CSV file quotes its cells. Its separator is found in each file, by
// csv_separator.hpp.
#pragma once

#include <optional>
#include <string>

#include "widen/detail/sniff/reading.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// One spoiled row among many that the reading mends is no evidence against it.
inline bool mends_most_rows(const ProfileData& before, const ProfileData& after) {
  return 10 * after.malformed <= before.malformed;
}

/// Rows that are malformed for another cause, such as short ones, are no evidence either.
inline bool mends_the_quotes(const ProfileData& before, const ProfileData& after) {
  return mends_most_rows(before, after) || (after.malformed <= before.malformed && !after.layout.has(Sign::odd_quotes));
}

inline Reading other_quoting(const char* option, const char* value, const std::string& sign) {
  return {{{}, sign, {{{option, value}}}, true, true},
          {option, "\""},
          *value == '\0' ? mends_most_rows : mends_the_quotes,  // Without quoting, no quote can be odd.
          sign + ", but other rows would be malformed without that"};
}

inline std::optional<Reading> dialect_step(const LayoutClues& clues, const Options& options) {
  if (clues.has(Sign::swallowed_rows) && options.quote == '"' && !options.quote.is_chosen())
    return other_quoting("quote", "", "a quote joins or spoils lines that would each be a whole row");
  if (clues.has(Sign::single_quotes) && options.quote == '"' && !options.quote.is_chosen())
    return other_quoting("quote", "'", "the cells stand in single quotes");
  if (clues.has(Sign::backslash_quotes) && !options.escape.is_chosen())
    return other_quoting("escape", "\\", "quotes in quoted cells are written with a backslash");
  if (clues.has(Sign::split_numbers) && options.separator.empty())
    return Reading{
        {{}, "the header has one cell, so the commas below it may be parts of numbers", {{{"sep", ";"}}}, false, true}};
  return std::nullopt;
}

}}}  // namespace widen
