// The evidence in the texts of a column: what an option would make a null, a number, a boolean or a date.
// It changes no type. Advice is drawn from it.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/values/date_outline.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

// Profiles store the entries of these lists as bits, so new ones go at the end.

inline constexpr std::array<std::string_view, 45> null_markers{
    "NA",      "N/A",     "n/a",          "na",
    "#N/A",    "null",    "NULL",         "Null",
    "None",    "none",    "nil",          "nan",
    "\\N",     "-",       "--",           "?",
    ".",       "n.a.",    "(null)",       "<NA>",
    "missing", "unknown", "---",          "..",
    "...",     "*",       "**",           "***",
    "****",    ":",       "\xE2\x80\x93", "\xE2\x80\x94",
    "N.A.",    "N/D",     "#NA",          "#NULL!",
    "#DIV/0!", "#VALUE!", "NaT",          "undefined",
    "Unknown", "NONE",    "0000-00-00",   "0000-00-00 00:00:00",
    ""};

/// A symbol that another begins or ends with comes after it. Codes that are also words or names, as PHP is, are left
/// out.
inline constexpr std::array<std::string_view, 62> currency_symbols{
    "US$", "R$",  "$",   "€",   "£",   "¥",   "￥",  "₹",   "₽", "₩",   "₺",   "₪",   "₫",   "₴",   "₦",   "฿",
    "zł",  "Kč",  "円",  "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK", "ISK", "PLN",
    "CZK", "HUF", "RON", "BGN", "RUB", "UAH", "TRY", "ILS", "AED", "SAR", "INR", "CNY", "HKD", "TWD", "KRW", "SGD",
    "THB", "IDR", "MYR", "VND", "ZAR", "NGN", "KES", "BRL", "MXN", "ARS", "CLP", "kr.", "kr",  "Ft"};

/// One of these may stand between groups of three digits. The last two spaces do not break a line.
inline constexpr std::array<std::string_view, 7> thousands_marks{".", ",", "'", "’", " ", "\xC2\xA0", "\xE2\x80\xAF"};

/// Each word for true stands before its word for false.
inline constexpr std::array<std::string_view, 4> truth_words{"t", "f", "yes", "no"};

enum class NumberClue : std::uint8_t {
  any,
  point,         ///< A text such as `$2.50` has shown a point.
  comma,         ///< A text such as `2,50` has shown a comma.
  either_point,  ///< `1.250` may be a fraction or a thousand.
  either_comma,
  address,         ///< A text such as `192.168.100.200` may be an address.
  accounting,      ///< A text such as `(2.50)` may be negative.
  former_amount,   ///< Only profiles of format 2 have it.
  hyphen,          ///< A number has a hyphen as its minus.
  brackets,        ///< A number stands in brackets.
  trailing_minus,  ///< A hyphen follows a number.
  not_a_note,      ///< A number with an accountant's sign is no bare `(12)` or `1999-`, which may be a note or a span.
  plain_fraction,  ///< A text without a separator of thousands has a fraction.
  bare_whole,      ///< A text such as `$950` has neither a fraction nor a separator of thousands.
  // A list such as `1,4` has only commas. The next four are about texts with one.
  not_a_list,     ///< No list is written so: `0,5`, `2,05`, `1,250`, or with a sign.
  descends,       ///< A list would most likely be written in the other order, as with `12,5`.
  one_decimal,    ///< One digit follows the comma.
  two_decimals,   ///< Two digits do.
  more_decimals,  ///< More do.
};

/// Holds the first and the last of some years.
struct YearSpan {
  std::uint16_t first = UINT16_MAX;
  std::uint16_t last = 0;

  bool is_empty() const { return last < first; }
  int length() const { return is_empty() ? 0 : last - first; }
  void add(YearSpan more) { *this = {std::min(first, more.first), std::max(last, more.last)}; }

  friend bool operator==(const YearSpan&, const YearSpan&) = default;
};

/// Holds what the texts with one outline tell. The first three members are sets of DateOrder.
struct DateClue {
  std::uint8_t all = any_order;  ///< These orders read every text.
  std::uint8_t some = 0;         ///< These orders read at least one.
  std::uint8_t old = 0;          ///< Under these orders a text has a two-digit year that may be of either century.
  bool is_no_clock = false;      ///< A text such as `24.05.26` cannot be a time of day.
  /// These are the years under each order, without those such as 9999 that stand for "never".
  std::array<YearSpan, 3> years{};

  YearSpan& years_under(DateOrder order) { return years[lowest_bit(order)]; }
  YearSpan years_under(DateOrder order) const { return years[lowest_bit(order)]; }

  friend bool operator==(const DateClue&, const DateClue&) = default;
};

/// The outline of a JSON string that only lacks `inferTimestamp`.
inline constexpr std::string_view iso_outline = "iso";

struct ValueClues {
  static constexpr std::size_t most_outlines = 32;

  /// Too many texts were seen that no option would type. The other members are then empty, so that it does not matter
  /// how many values were looked at after it.
  bool is_hopeless = false;
  std::uint64_t markers = 0;
  std::uint32_t numbers = 0;  ///< This has a bit for each NumberClue.
  std::uint32_t thousands = 0;
  std::uint64_t currencies = 0;
  std::uint32_t truths = 0;
  Kinds date_kinds = 0;
  std::map<std::string, DateClue, std::less<>> dates{};

  bool has(NumberClue clue) const { return (numbers & bits_of(clue)) != 0; }

  void give_up() { *this = {true}; }

  void merge(const ValueClues& other) {
    markers |= other.markers;
    numbers |= other.numbers;
    thousands |= other.thousands;
    currencies |= other.currencies;
    truths |= other.truths;
    date_kinds |= other.date_kinds;
    for (const auto& [outline, more] : other.dates) add(dates[outline], more);
    if (is_hopeless || other.is_hopeless || dates.size() > most_outlines) give_up();
  }

  static void add(DateClue& clue, const DateClue& more) {
    clue.all &= more.all;
    clue.some |= more.some;
    clue.old |= more.old;
    clue.is_no_clock = clue.is_no_clock || more.is_no_clock;
    for (std::size_t order = 0; order < clue.years.size(); ++order) clue.years[order].add(more.years[order]);
  }

  friend bool operator==(const ValueClues&, const ValueClues&) = default;
};

/// The bit of a text in a list, or 0.
template <std::size_t Size>
std::uint64_t bit_among(const std::array<std::string_view, Size>& list, std::string_view text) {
  const auto found = std::find_if(list.begin(), list.end(), [text](std::string_view entry) {
    return entry.size() == text.size() && (text.empty() || entry[0] == text[0]) && entry == text;
  });
  return found == list.end() ? 0 : std::uint64_t{1} << static_cast<unsigned>(found - list.begin());
}

/// The entries of a list whose bits are set.
template <std::size_t Size>
std::vector<std::string> entries_of(const std::array<std::string_view, Size>& list, std::uint64_t bits) {
  std::vector<std::string> entries;
  for (; bits != 0; bits &= bits - 1) entries.emplace_back(list[lowest_bit(bits)]);
  return entries;
}

}}}  // namespace widen
