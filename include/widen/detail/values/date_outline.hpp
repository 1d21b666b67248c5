// From a date or time in an unknown spelling to the pattern that may read it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "widen/detail/values/date_time.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The order of the parts of a date, as a bit.
enum DateOrder : std::uint8_t { day_first = 1, month_first = 2, year_first = 4, any_order = 7 };

/// An outline is a pattern in which A, B and C stand for numbers whose meaning the text does not tell: `A/B/yyyy H:mm`.
inline std::string pattern_of(std::string_view outline, DateOrder order) {
  const std::array<const char*, 3> parts{order == day_first     ? "d"
                                         : order == month_first ? "M"
                                                                : "yy",
                                         order == month_first ? "d" : "M", order == year_first ? "d" : "yy"};
  std::string pattern;
  for (const char c : outline) {
    if (c >= 'A' && c <= 'C') {
      pattern += parts[static_cast<std::size_t>(c - 'A')];
    } else {
      pattern += c;
    }
  }
  return pattern;
}

constexpr bool has_open_order(std::string_view outline) { return outline.find('A') != std::string_view::npos; }
constexpr bool has_time(std::string_view outline) { return outline.find(':') != std::string_view::npos; }

constexpr bool has_short_year(std::string_view outline) { return outline.find("yyyy") == std::string_view::npos; }

/// Goes by the runs of digits and letters alone. Whether the pattern reads the text is for the pattern to say.
class DateOutliner {
 public:
  /// The result is empty if the text has no shape of a date. It holds until the next call.
  std::string_view outline(std::string_view text) {
    rest_ = text;
    out_.clear();
    take_weekday();
    return take_date() && (rest_.empty() || take_time()) ? std::string_view(out_) : std::string_view();
  }

 private:
  struct Part {
    std::size_t digits = 0;
    std::size_t letters = 0;

    bool is_short() const { return digits == 1 || digits == 2; }
    bool is_year() const { return digits == 2 || digits == 4; }
    const char* year() const { return digits == 2 ? "yy" : "yyyy"; }
    const char* month() const { return letters == 3 ? "MMM" : "MMMM"; }
  };

  template <class Test>
  std::size_t take_while(Test test) {
    std::size_t count = 0;
    while (count < rest_.size() && test(rest_[count])) ++count;
    rest_.remove_prefix(count);
    return count;
  }

  Part take_part() {
    const std::size_t digits = take_while(is_digit);
    return {digits, digits == 0 ? take_while(is_letter) : 0};
  }

  std::string_view take_one_of(std::initializer_list<std::string_view> marks) {
    for (const std::string_view mark : marks) {
      if (!rest_.starts_with(mark)) continue;
      rest_.remove_prefix(mark.size());
      return mark;
    }
    return {};
  }

  void add(std::initializer_list<std::string_view> pieces) {
    for (const std::string_view piece : pieces) out_ += piece;
  }

  void take_weekday() {
    if (!is_letter(rest_[0])) return;
    for (const std::string_view day : {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"}) {
      if (!equal_ignoring_case(rest_.substr(0, 3), day)) continue;
      out_ = take_while(is_letter) == 3 ? "E" : "EEEE";
      out_ += take_one_of({", ", " "});
      return;
    }
  }

  bool take_date() {
    const auto take_gap = [this] { return take_one_of({"/", "-", ". ", ".", ", ", " ", "年", "月"}); };
    const Part first = take_part();
    const std::string_view gap = take_gap();
    const Part second = take_part();
    const std::string_view next_gap = take_gap();
    const Part third = take_part();
    if (first.letters >= 3 && second.is_short() && third.is_year()) {
      add({first.month(), gap, "d", next_gap, third.year()});
    } else if (second.letters >= 3 && first.is_short() && third.is_year()) {
      add({"d", gap, second.month(), next_gap, third.year()});
    } else if (first.digits == 4 && third.is_short() && gap != " " &&
               (gap == next_gap || !is_ascii(gap.empty() ? ' ' : gap[0]))) {
      add({"yyyy", gap, second.letters >= 3 ? second.month() : "M", next_gap, "d",
           take_one_of({"日", gap.starts_with('.') ? "." : ""})});
    } else {
      return first.is_short() && second.is_short() && gap == next_gap && add_numbers(first, gap, second, third);
    }
    return true;
  }

  /// Short numbers between points or dashes are often versions or codes, so there a short year needs full parts.
  bool add_numbers(Part first, std::string_view gap, Part second, Part third) {
    const bool has_points = gap.starts_with('.');
    if (!third.is_year() || (!has_points && gap != "/" && gap != "-")) return false;
    if (third.digits == 2 && gap != "/" && first.digits + second.digits != 4) return false;
    const bool is_day_first = has_points && third.digits == 4;
    add({is_day_first ? "d" : "A", gap, is_day_first ? "M" : "B", gap, third.digits == 2 ? "C" : third.year()});
    return true;
  }

  bool take_time() {
    const std::string_view gap = take_one_of({", ", "  ", " ", "T", ":"});
    const bool has_clock = take_part().is_short() && !take_one_of({":"}).empty() && take_while(is_digit) == 2;
    if (gap.empty() || !has_clock) return false;
    out_ += gap == "T" ? "'T'" : gap;
    const std::size_t hour = out_.size();
    out_ += "H:mm";
    if (!take_one_of({":"}).empty() && take_while(is_digit) == 2) {
      out_ += ":ss";
      if (const std::string_view point = take_one_of({".", ","}); take_while(is_digit) != 0) add({point, "S"});
    }
    std::string_view space = take_one_of({" ", "\xE2\x80\xAF"});
    if (!take_one_of({"AM", "PM", "am", "pm"}).empty()) {
      out_[hour] = 'h';
      add({space, "a"});
      space = take_one_of({" "});
    }
    if (!rest_.empty()) add({space, is_letter(rest_[0]) && rest_ != "Z" ? "z" : "XXX"});
    return true;
  }

  std::string_view rest_;
  std::string out_;
};

}}}  // namespace widen
