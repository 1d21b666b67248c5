// Finds the clues in one text. It tries the readers that the options would use, so what it finds is sure to read.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "widen/detail/values/classifier.hpp"
#include "widen/detail/values/clues.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A year of two digits is taken to be of this century up to this one. Later ones are more often those of birthdays.
inline constexpr int last_short_year = 2039;

/// Programs write these years for "always" and "never".
constexpr bool is_placeholder_year(int year) { return is_among(year, 1, 2999, 3000, 4000, 4712, 9998, 9999); }

/// Tells whether the outline is that of `14.05.30`, which may also be a time of day.
constexpr bool may_be_clock(std::string_view outline) { return outline == "A.B.C"; }

class TextStudy {
 public:
  using Patterns = std::vector<std::pair<DateOrder, DateTimePattern>>;

  /// Holds what a text has shown. It holds until the next call of `add`.
  struct Found {
    bool has_clue = false;               ///< Some option would give the text a type.
    std::string_view outline{};          ///< This is the outline of a date, or of what only looks like one.
    const Patterns* patterns = nullptr;  ///< These are set if it is a date.
    bool is_number = false;  ///< So is each text that differs only in its digits, and has a leading 0 if it has.
    bool is_news = false;    ///< The clues have changed.
    bool is_marker = false;
  };

  /// Adds what the text shows to the clues. They stay as they were if no option would give the text a type.
  Found add(const Token& token, ValueClues& clues) {
    const auto bits = [&] {
      return std::tuple(clues.markers, clues.numbers, clues.thousands, clues.currencies, clues.truths);
    };
    const auto before = bits();
    Found found;
    found.has_clue = study(token, clues, found);
    found.is_news = found.is_news || bits() != before;
    return found;
  }

 private:
  static constexpr std::size_t longest = 64;
  static constexpr std::uint32_t no_list = bits_of(NumberClue::not_a_list, NumberClue::descends);
  static constexpr std::array<DateOrder, 3> orders{day_first, month_first, year_first};

  bool study(const Token& token, ValueClues& clues, Found& found) {
    const std::string_view text = token.text;
    if (last_marker_ != 0 && text == null_markers[lowest_bit(last_marker_)]) {
      clues.markers |= last_marker_;
      return found.is_marker = true;
    }
    if (text.size() > longest) return false;
    if (text.find_first_of("123456789") == std::string_view::npos && add_word(token, clues, found)) return true;
    return !text.empty() && (add_date(token, clues, found) || (!token.is_string && add_number(text, clues, found)));
  }

  bool add_word(const Token& token, ValueClues& clues, Found& found) {
    if (const std::uint64_t marker = bit_among(null_markers, token.text); marker != 0) {
      clues.markers |= last_marker_ = marker;
      return found.is_marker = true;
    }
    // A capital T or F is more often a grade or a sex.
    const std::uint64_t truth =
        token.is_string || token.text.size() > 3
            ? 0
            : bit_among(truth_words, token.text.size() == 1 ? std::string(token.text) : fold_case(token.text));
    clues.truths |= narrow(truth);
    return truth != 0;
  }

  bool reads(std::string_view digits, char point, std::string_view thousands = {}) {
    Number number;
    return read_number(digits, {point, thousands}, number, scratch_);
  }

  static bool may_be_address(std::string_view text) {
    constexpr std::size_t shortest = std::string_view("1.000.000.000").size();
    return text.size() >= shortest && text.size() <= shortest + 2 && text.find(',') == std::string_view::npos;
  }

  static bool is_address(std::string_view text) {
    if (!may_be_address(text)) return false;
    const std::vector<std::string> parts = split_text(text, '.');
    return std::all_of(parts.begin(), parts.end(),
                       [](const std::string& part) { return part.size() < 3 || part <= "255"; });
  }

  bool add_number(std::string_view text, ValueClues& clues, Found& found) {
    const std::optional<BareNumber> bare = undecorated(text, currency_symbols);
    // Letters that touch the digits make a code, such as `CAD101`.
    if (!bare || (!bare->currency.empty() && is_letter(bare->currency.back()) && !bare->is_currency_apart))
      return false;
    const std::string_view digits = bare->digits;
    const std::string_view from_mark = digits.substr(std::min(digits.find_first_not_of("0123456789"), digits.size()));
    const std::string_view mark = from_mark.substr(0, from_mark.find_first_of("0123456789"));
    std::uint32_t thousands = narrow(bit_among(thousands_marks, mark));
    const bool with_point = reads(digits, '.', mark == "." || thousands == 0 ? "" : mark);
    const bool with_comma = reads(digits, ',', mark == "," || thousands == 0 ? "" : mark);
    if (!with_point && !with_comma) return false;

    std::uint32_t seen = bits_of(NumberClue::any);
    if (mark == "." && !with_point && digits.size() == text.size() && is_address(digits)) {
      seen |= bits_of(NumberClue::address);
      thousands = 0;
    } else if (with_point != with_comma) {
      seen |= bits_of(with_point ? NumberClue::point : NumberClue::comma);
      if (mark == (with_point ? "." : ",")) thousands = 0;
    } else if (mark == "." || mark == ",") {
      seen |= bits_of(mark == "." ? NumberClue::either_point : NumberClue::either_comma);
      thousands = 0;
    }
    const bool is_bare = mark.empty() && bare->currency.empty();
    if (bare->is_accounting) seen |= bits_of(NumberClue::accounting);
    if (bare->is_accounting && !(is_bare && is_among(bare->minus, '(', '>'))) seen |= bits_of(NumberClue::not_a_note);
    if (bare->minus != '\0') seen |= bits_of(clue_of_minus(bare->minus));
    if (mark.empty()) seen |= bits_of(NumberClue::bare_whole);
    if (with_point != with_comma && thousands == 0 && mark == (with_point ? "." : ","))
      seen |= bits_of(NumberClue::plain_fraction);
    const bool may_be_list =
        digits.size() == text.size() && text.find_first_not_of("0123456789,") == std::string_view::npos;
    if (digits.find(',') != std::string_view::npos) seen |= may_be_list ? clues_against_a_list(text) : no_list;
    clues.numbers |= seen;
    // The digits themselves tell a list from a number, so no lane may pass such a text until that is settled.
    found.is_number =
        found.outline.empty() && !may_be_address(text) && (!may_be_list || clues.has(NumberClue::not_a_list));
    clues.thousands |= thousands;
    if (!bare->currency.empty()) clues.currencies |= bit_among(currency_symbols, bare->currency);
    return true;
  }

  static NumberClue clue_of_minus(char minus) {
    return minus == '(' ? NumberClue::brackets : minus == '>' ? NumberClue::trailing_minus : NumberClue::hyphen;
  }

  /// `text` has only digits and commas, and is a number in some spelling.
  static std::uint32_t clues_against_a_list(std::string_view text) {
    const std::string_view first = text.substr(0, text.find(','));
    const std::string_view rest = text.substr(first.size() + 1);
    const std::string_view second = rest.substr(0, rest.find(','));
    const std::uint32_t decimals = bits_of(second.size() == 1   ? NumberClue::one_decimal
                                           : second.size() == 2 ? NumberClue::two_decimals
                                                                : NumberClue::more_decimals);
    // The items of a list are about equally long, and none begins with a zero.
    if (first.empty() || first[0] == '0' || text.find(",0") != std::string_view::npos ||
        (second.size() > 2 && first.size() != second.size()) || first.size() > second.size() + 1)
      return no_list | decimals;
    const bool descends = first.size() != second.size() ? first.size() > second.size() : first >= second;
    return decimals | (descends ? bits_of(NumberClue::descends) : 0);
  }

  const Patterns& patterns_of(std::string_view outline) {
    if (const auto known = patterns_.find(outline); known != patterns_.end()) return known->second;
    if (patterns_.size() > 2 * ValueClues::most_outlines) patterns_.clear();
    Patterns& patterns = patterns_[std::string(outline)];
    const std::size_t count = !has_open_order(outline) ? 1 : outline.find('C') == std::string_view::npos ? 2 : 3;
    for (const DateOrder order : std::span(orders).first(count)) {
      Result<DateTimePattern> pattern = DateTimePattern::compile(pattern_of(outline, order), has_time(outline));
      if (pattern) patterns.emplace_back(count == 1 ? any_order : order, *std::move(pattern));
    }
    return patterns;
  }

  bool add_date(const Token& token, ValueClues& clues, Found& found) {
    Kind kind = token.is_string ? read_iso(token.text).kind : Kind::text;
    DateClue seen{0, kind == Kind::text ? std::uint8_t{0} : std::uint8_t{any_order}};
    const std::string_view outline = kind != Kind::text ? iso_outline : outliner_.outline(token.text);
    found.outline = outline;
    if (outline.empty()) return false;
    const Patterns* const patterns = kind == Kind::text ? &patterns_of(outline) : nullptr;
    if (patterns != nullptr) {
      for (const auto& [order, pattern] : *patterns) {
        const DateTime read = pattern.read(token.text);
        if (read.kind == Kind::text) continue;
        kind = read.kind;
        seen.some |= order;
        const int year = calendar_day(read.days).year;
        if (year > last_short_year && has_short_year(outline)) seen.old |= order;
        const auto kept = static_cast<std::uint16_t>(year);
        if (!is_placeholder_year(year)) seen.years_under(order) = {kept, kept};
      }
    }
    if (kind == Kind::text) return false;
    seen.all = seen.some;
    seen.is_no_clock = may_be_clock(outline) && (token.text.substr(0, 2) > "23" || token.text.substr(6) > "59");
    auto known = clues.dates.find(outline);
    if (known == clues.dates.end() && clues.dates.size() == ValueClues::most_outlines) return false;
    if (known == clues.dates.end()) known = clues.dates.emplace(outline, DateClue{}).first;
    const DateClue before = known->second;
    ValueClues::add(known->second, seen);
    found.is_news = known->second != before;
    clues.date_kinds |= bits_of(kind);
    found.patterns = patterns;
    return true;
  }

  std::uint64_t last_marker_ = 0;
  DateOutliner outliner_;
  std::map<std::string, Patterns, std::less<>> patterns_;
  std::string scratch_;
};

}}}  // namespace widen
