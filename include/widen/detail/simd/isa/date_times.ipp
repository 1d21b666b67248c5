// Judges and reads dates and times that are all spelled alike, several cells to a vector.
//
// It leaves years before 1000 and leap days to the general path, which keeps the calendar free of tables.

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace WIDEN_ISA {

/// Keeps each word of the cells in its own array, so that a vector holds the same word of several cells.
template <class Words, bool Timed>
class DateTimeStrip {
  using Vector = typename Words::Type;
  static constexpr std::size_t parts = Timed ? 4 : 2;

 public:
  template <bool Quoted>
  WIDEN_INLINE void gather(Ranges cells, std::size_t count, const DateTimeScreen& screen) {
    const std::uint32_t span = screen.size + cells.gap;
    const char quote = screen.quote;
    const std::uint32_t* bounds = cells.bounds;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i, bounds += cells.stride) {
      const char* const text = cells.text + (bounds[0] + cells.gap) + (Quoted ? 1 : 0);
      std::uint32_t fault = bounds[1] - bounds[0] - span;
      if constexpr (Quoted)
        fault |= static_cast<std::uint8_t>((text[-1] ^ quote) | (*(cells.text + bounds[1] - 1) ^ quote));
      faults_[i] = fault;
      for (std::size_t part = 0; part < parts; ++part)
        words_[part][i] = load<std::uint64_t>(text + DateTimeScreen::offsets[part]);
    }
    for (std::size_t i = count; i % (sizeof(Vector) / 8) != 0; ++i) {
      faults_[i] = 0;
      for (auto& words : words_) words[i] = 0;
    }
  }

  /// Does what `gather` does, for cells in a pattern. A day may have one digit or two, so each part is taken off the
  /// front in turn.
  WIDEN_INLINE void respell(Ranges cells, std::size_t count, const PlainPattern& pattern, char quote) {
    alignas(block_bytes) std::array<std::array<std::uint64_t, strip_size>, 3> texts;
    const std::size_t filled = (count + sizeof(Vector) / 8 - 1) & ~(sizeof(Vector) / 8 - 1);
    for (std::size_t i = 0; i < filled; ++i) {
      const std::string_view cell = unwrapped(cells[std::min(i, count - 1)], quote);
      faults_[i] = cell.size();
      for (std::size_t word = 0; word < texts.size(); ++word)
        texts[word][i] = load<std::uint64_t>(cell.data() + 8 * word);
    }
    for (std::size_t i = 0; i < count; i += sizeof(Vector) / 8) {
      std::array rest{load<Vector>(&texts[0][i]), load<Vector>(&texts[1][i]), load<Vector>(&texts[2][i])};
      auto size = load<Vector>(&faults_[i]);
      Vector faults{};
      std::array<Vector, PlainPattern::letters.size()> digits;
      for (Vector& missing : digits) missing = Vector{} + 0x3030U;
      for (std::size_t at = 0; at < pattern.size; ++at) {
        const PlainPattern::Part part = pattern.parts[at];
        const Vector has_two = Words::all_if_zero(Words::excess((rest[0] >> 8U & 0xFFU) ^ '0', Vector{} + 9));
        const bool has_four = part.least_digits == 4;
        Vector length = has_four ? Vector{} + 4 : 1 - has_two;
        digits[part.letter] =
            has_four ? rest[0] & UINT32_MAX : ((rest[0] & has_two) | ((rest[0] << 8U | '0') & ~has_two)) & 0xFFFFU;
        if (part.least_digits != 1) faults |= ~has_two;
        if (part.letter == 0 && !has_four) digits[0] = whole_year(digits[0], pattern, faults);
        if (part.mark != '\0') {
          faults |= (rest[0] >> (length << 3U) & 0xFFU) ^ static_cast<std::uint8_t>(part.mark);
          length += 1;
        }
        size -= length;
        const Vector bits = length << 3U;
        rest = {rest[0] >> bits | rest[1] << (64 - bits), rest[1] >> bits | rest[2] << (64 - bits), rest[2] >> bits};
      }
      if (pattern.has_half_day) {
        digits[3] = hour_of_day(digits[3], rest[0] & 0xFFFFU, faults);
        size -= 2;
      }
      store(&faults_[i], faults | size);
      store(&words_[0][i], digits[0] | digits[1] << 40U | load<std::uint64_t>("\0\0\0\0-\0\0-"));
      store(&words_[1][i], digits[2] | digits[3] << 24U | digits[4] << 48U | load<std::uint64_t>("\0\0T\0\0:\0\0"));
      if constexpr (Timed) {
        store(&words_[2][i], digits[3] | digits[4] << 24U | digits[5] << 48U | load<std::uint64_t>("\0\0:\0\0:\0\0"));
        store(&words_[3][i], Vector{});
      }
    }
  }

  /// Returns the cells that fail. Those get garbage for a value.
  template <bool Reads>
  WIDEN_INLINE std::uint64_t judge(std::size_t count, const DateTimeScreen& given, std::int64_t* values) {
    const DateTimeScreen screen = given;
    Vector any{};
    for (std::size_t i = 0; i < count; i += sizeof(Vector) / 8) {
      auto faults = load<Vector>(&faults_[i]);
      const auto digits = [&](std::size_t part) WIDEN_INLINE_LAMBDA {
        const Vector word = load<Vector>(&words_[part][i]) ^ screen.picture[part];
        faults |= Words::excess(word, Vector{} + screen.room[part]);
        return word;
      };
      const Vector head = digits(0);
      const Vector middle = digits(1);
      // XOR with the picture has left each digit's value. 2025-03- and 09 are moved together and read in pairs, which
      // gives the century, year, month and day in 16 bits each: 20, 25, 3 and 9.
      const Vector date = Words::pairs((head & UINT32_MAX) | (head >> 8U & 0xFFFF00000000U) | middle << 48U);
      const Vector month = date >> 32U & 0xFFU;
      // Odd months have 31 days up to July, and even ones from August (8) on. February is taken as 28.
      const Vector length = 30 + ((month + (month >> 3U)) & 1U) - (Words::all_if_zero(month ^ 2U) & 2U);
      // Less their least values (century 10, month 1, day 1), the four may be at most 89, 99, 11 and 30.
      faults |=
          Words::excess(date - 0x000100010000000AU, Vector{} + 0x001E000B00630059U) | (length - (date >> 48U)) >> 63U;
      Vector micros{};
      if constexpr (Timed) {
        const Vector clock = Words::pairs(digits(2));  // The hour first, at most 0x17, and the second last.
        const Vector fraction = digits(3) & screen.fraction_digits;
        faults |= Words::excess(clock, Vector{} + 0xFFFFFFFFFFFFFF17U);
        const Vector minutes = Words::times(clock & 0xFFU, Vector{} + 60) + (Words::pairs(middle) >> 48U);
        const Vector seconds = Words::times(minutes, Vector{} + 60) + (clock >> 48U);
        micros = Words::times(seconds, Vector{} + 1'000'000) + Words::number_of(fraction << 8U);
      }
      if constexpr (Reads) store(values + i, count_since_1970(date, month) + micros);
      store(&faults_[i], faults);
      any |= faults;
    }

    std::uint64_t rejected = 0;
    if (Words::are_zero(any)) return rejected;
    for (std::size_t i = count; i-- > 0;) rejected = 2 * rejected + (faults_[i] != 0 ? 1 : 0);
    return rejected;
  }

 private:
  WIDEN_INLINE static Vector times(Vector value, std::uint64_t factor) {
    return Words::times(value, Vector{} + factor);
  }

  // These take and give characters, with the first in the lowest byte.

  WIDEN_INLINE static Vector value_of_two(Vector digits, Vector& faults) {
    faults |= Words::excess(digits ^ 0x3030U, Vector{} + 0x0909U);
    return Words::pairs(digits ^ 0x3030U) & 0xFFU;
  }

  WIDEN_INLINE static Vector two_digits_of(Vector below_100) {
    const Vector tens = times(below_100, 103) >> 10U;
    return tens | (below_100 - times(tens, 10)) << 8U | 0x3030U;
  }

  WIDEN_INLINE static Vector whole_year(Vector digits, const PlainPattern& pattern, Vector& faults) {
    const Vector within = value_of_two(digits, faults);
    const Vector century = pattern.first_year / 100 + ((within - pattern.first_year % 100) >> 63U);
    faults |= (pattern.last_year - times(century, 100) - within) >> 63U;
    return two_digits_of(century) | digits << 16U;
  }

  WIDEN_INLINE static Vector hour_of_day(Vector digits, Vector half, Vector& faults) {
    const Vector hour = value_of_two(digits, faults);
    half ^= Words::all_if_zero(half >> 8U ^ 'm') & 0x2020U;  // `pm` becomes `PM`, and `Pm` no half of a day.
    const Vector is_late = Words::all_if_zero(half ^ load<std::uint16_t>("PM"));
    faults |= (~is_late & (half ^ load<std::uint16_t>("AM"))) | ((hour - 1) | (12 - hour)) >> 63U;
    return two_digits_of((hour & ~Words::all_if_zero(hour ^ 12U)) + (is_late & 12U));
  }

  /// The days since 1970, or their microseconds. Years count from March, so that a leap day is the last of its year.
  /// Vectors cannot divide: y * 5243 >> 19 is y / 100, and (979 * m - 2919) >> 5 gives the days from March up to the
  /// month m.
  WIDEN_INLINE static Vector count_since_1970(Vector date, Vector month) {
    const Vector is_early = (month - 3) >> 63U;
    const Vector years = times(date & 0xFFU, 100) + (date >> 16U & 0xFFU) - is_early;
    const Vector centuries = times(years, 5243) >> 19U;
    const Vector before_month = (times(month + times(is_early, 12), 979) - 2919) >> 5U;
    const Vector days = (times(years, 1461) >> 2U) - centuries + (centuries >> 2U) + before_month + (date >> 48U);
    constexpr std::uint64_t epoch = 719'469;
    constexpr std::uint64_t odd_part_of_day = 10'546'875;  // A day has this times 2^13 microseconds.
    return Timed ? (times(days, odd_part_of_day) - epoch * odd_part_of_day) << 13U : days - epoch;
  }

  alignas(block_bytes) std::array<std::array<std::uint64_t, strip_size>, parts> words_;
  alignas(block_bytes) std::array<std::uint64_t, strip_size> faults_;
};

template <class Block, class Gather>
WIDEN_INLINE std::uint64_t screen_gathered(std::size_t count, const DateTimeScreen& screen, std::int64_t* values,
                                           Gather gather) {
  WIDEN_ASSERT(count <= strip_size && screen.size != 0);
  const auto run = [&](auto&& strip) WIDEN_INLINE_LAMBDA {
    gather(strip);
    return values == nullptr ? strip.template judge<false>(count, screen, values)
                             : strip.template judge<true>(count, screen, values);
  };
  if (screen.has_time) {
    DateTimeStrip<WordsOf<Block>, true> times;
    return run(times);
  }
  DateTimeStrip<WordsOf<Block>, false> dates;
  return run(dates);
}

template <class Block>
std::uint64_t screen_date_times(const Ranges& cells, std::size_t count, const DateTimeScreen& screen,
                                std::int64_t* values) {
  return screen_gathered<Block>(count, screen, values, [&](auto& strip) WIDEN_INLINE_LAMBDA {
    if (screen.quote == '\0') {
      strip.template gather<false>(cells, count, screen);
    } else {
      strip.template gather<true>(cells, count, screen);
    }
  });
}

template <class Block>
std::uint64_t screen_pattern(const Ranges& cells, std::size_t count, const PlainPattern& pattern, char quote,
                             const DateTimeScreen& screen, std::int64_t* values) {
  return screen_gathered<Block>(count, screen, values,
                                [&](auto& strip) WIDEN_INLINE_LAMBDA { strip.respell(cells, count, pattern, quote); });
}

}}}}  // namespace widen
