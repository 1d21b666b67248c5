// Fast lanes for a strip of cells that are no numbers. What a lane rejects goes down the general path.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "widen/detail/values/date_time.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Judges the cells of a strip whose bits are set in `which`. `passes(index, raw)` is asked about each that is not
/// empty, and returns false for one that must take the general path.
template <class Passes>
WIDEN_INLINE StripVerdict screen_each(Ranges cells, std::uint64_t which, Passes passes) {
  StripVerdict verdict;
  for (; which != 0; which &= which - 1) {
    const std::size_t i = lowest_bit(which);
    const std::string_view raw = cells[i];
    if (raw.empty()) {
      verdict.empty |= std::uint64_t{1} << i;
    } else if (!passes(i, raw)) {
      verdict.rejected |= std::uint64_t{1} << i;
    }
  }
  return verdict;
}

/// Makes the screen for the spelling of an ISO date or time. Its size is 0 if the kernel does not take that.
inline DateTimeScreen screen_like(std::string_view text, char quote) {
  constexpr std::string_view widest = "9999-19-39_29:59:59_999999_";
  constexpr std::size_t fraction = DateTimeScreen::offsets[3] + 1;
  const bool has_offset = text.size() > 10 && text.find_first_of("+-", 10) != std::string_view::npos;
  DateTimeScreen screen;
  if (has_offset || (text.size() != 10 && text.size() < 19) ||
      text.size() > widest.size() - (text.ends_with('Z') ? 0 : 1))
    return screen;
  std::array<char, widest.size()> picture{};
  std::array<char, widest.size()> room{};
  room.fill('\xFF');
  for (std::size_t at = 0; at < text.size(); ++at) {
    picture[at] = is_digit(text[at]) ? '0' : text[at];
    room[at] = static_cast<char>(is_digit(text[at]) ? widest[at] - '0' : 0);
    if (at >= fraction && is_digit(text[at]))
      screen.fraction_digits |= std::uint64_t{0xFF} << (8 * (at - fraction + 1));
  }
  for (std::size_t part = 0; part < screen.picture.size(); ++part) {
    screen.picture[part] = load<std::uint64_t>(&picture[DateTimeScreen::offsets[part]]);
    screen.room[part] = load<std::uint64_t>(&room[DateTimeScreen::offsets[part]]);
  }
  screen.size = narrow(text.size() + (quote == '\0' ? 0 : 2));
  screen.quote = quote;
  screen.has_time = text.size() != 10;
  return screen;
}

/// ISO dates and times. The kernel takes those that are spelled as an earlier one was.
class DateTimeLane {
 public:
  /// Passes the kinds in `allowed`, which never shrinks. If given, `values` gets days where only dates are allowed,
  /// and otherwise microseconds. The verdict is only on the cells in `which`.
  StripVerdict screen(const Kernels& kernels, const Ranges& cells, std::size_t size, char quote, Kinds allowed,
                      std::int64_t* values, std::uint64_t which = UINT64_MAX) {
    const bool counts_days = allowed == bits_of(Kind::date);
    if (std::exchange(counts_days_, counts_days) != counts_days) screen_ = {};
    const std::uint64_t left =
        which & (screen_.size == 0 ? low_bits(size) : kernels.screen_date_times(cells, size, screen_, values));
    if (left == 0) return {};
    bool wants_spelling = std::popcount(left) > std::popcount(which & low_bits(size)) / 2;
    return screen_each(cells, left, [&](std::size_t i, std::string_view raw) {
      const std::string_view text = unwrapped(raw, quote);
      const DateTime date_time = read_iso(text);
      if ((bits_of(date_time.kind) & allowed) == 0) return false;
      if (values != nullptr) values[i] = counts_days ? date_time.days : date_time.utc_micros();
      if (std::exchange(wants_spelling, false) && (counts_days || date_time.kind != Kind::date))
        screen_ = screen_like(text, text.size() == raw.size() ? '\0' : quote);
      return true;
    });
  }

 private:
  DateTimeScreen screen_;
  bool counts_days_ = false;
};

/// A lane that passes every cell. It goes backwards, so that doubling the mask moves each earlier bit into its place.
WIDEN_INLINE StripVerdict find_empty(Ranges cells, std::size_t size) {
  std::uint64_t empty = 0;
  for (std::size_t i = size; i-- > 0;) empty = 2 * empty + (cells.begin(i) == cells.end(i) ? 1 : 0);
  return {0, empty};
}

/// Reads booleans without branches, since true, false and null alternate at random. Sets a bit for each that is true.
WIDEN_INLINE StripVerdict screen_booleans(Ranges cells, std::size_t size, char quote, std::uint64_t& truths) {
  constexpr std::uint64_t small = 0x2020202020U;
  std::uint64_t empty = 0;
  std::uint64_t trues = 0;
  std::uint64_t falses = 0;
  for (std::size_t i = size; i-- > 0;) {
    const std::string_view text = unwrapped(cells[i], quote);
    // Cells have padding behind them, so eight bytes can be read. OR with 0x20 makes letters small, and the shift drops
    // what is past the word and frees the lowest byte for the size. `True,12,` so becomes 04 00 00 00 t r u e.
    const std::uint64_t word = (load<std::uint64_t>(text.data()) | small) << 24U;
    const std::uint64_t length = std::min<std::size_t>(text.size(), 6);
    trues = 2 * trues + ((word << 8U | length) == (load<std::uint64_t>("\4\0\0\0true")) ? 1 : 0);
    falses = 2 * falses + ((word | length) == (load<std::uint64_t>("\5\0\0false")) ? 1 : 0);
    empty = 2 * empty + (text.empty() ? 1 : 0);
  }
  truths = trues;
  return {low_bits(size) & ~(trues | falses | empty), empty};
}

}}}  // namespace widen
