// Reads numbers that are too long for a slot, or have an exponent: printed doubles, and identifiers of 19 digits.
//
// Their lengths and digits vary at random, so nothing here branches on them. A condition is a word of ones or of zeros.

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace WIDEN_ISA {

/// Multiplying by entry n divides a multiple of 5^n by that, since the products wrap around.
inline constexpr WordTable inverse_powers_of_five = [] {
  WordTable inverses{1};
  for (std::size_t i = 1; i < inverses.size(); ++i) inverses[i] = inverses[i - 1] * 0xCCCCCCCCCCCCCCCDU;
  return inverses;
}();

inline constexpr WordTable bits_of_exact_powers = [] {
  WordTable bits{};
  for (std::size_t i = 0; i < exact_powers.size(); ++i) bits[i] = __builtin_bit_cast(std::uint64_t, exact_powers[i]);
  return bits;
}();

/// Keeps each word of the cells in its own array, so that a vector holds the same word of several cells.
template <class Words>
class LongNumberStrip {
  using Vector = typename Words::Type;
  using Form = LongNumberForm;
  static constexpr std::size_t parts = 3;
  static constexpr std::uint64_t each_byte = 0x0101010101010101U;

 public:
  /// Puts the last 24 bytes of each cell's digits into three words. Its frame has its first three bytes, its size
  /// without an exponent, and the four bytes of that.
  template <bool Quoted>
  WIDEN_INLINE void gather(Ranges cells, std::uint64_t which, char quote) {
    std::size_t count = 0;
    for (; which != 0; which &= which - 1, ++count) {
      const std::string_view raw = cells[lowest_bit(which)];
      const std::string_view cell = Quoted ? unwrapped(raw, quote) : raw;
      const char* const begin = cell.data();
      const char* end = begin + cell.size();
      std::uint64_t exponent = 0;
      if ((end[-4] | 0x20) == 'e' && end - begin > 4) exponent = load<std::uint32_t>(end -= 4);
      for (std::size_t part = 0; part < parts; ++part)
        words_[part][count] = load<std::uint64_t>(end - 8 * (parts - part));
      const std::uint64_t size = std::min<std::uint64_t>(static_cast<std::uint64_t>(end - begin), 0xFF);
      frames_[count] = (load<std::uint32_t>(begin) & 0xFFFFFFU) | size << 24U | exponent << 32U;
    }
    for (count_ = count; count % (sizeof(Vector) / 8) != 0; ++count) {
      frames_[count] = 0;
      for (auto& words : words_) words[count] = 0;
    }
  }

  WIDEN_INLINE void read(char point, LongNumbers& out) const {
    for (std::size_t i = 0; i < count_; i += sizeof(Vector) / 8) {
      const auto frame = load<Vector>(&frames_[i]);
      const Vector sign = Words::bytes_equal(frame, '-') & 1U;
      const Vector size = (frame >> 24U & 0xFFU) - sign;
      const Digits number = read_digits(i, size, point);
      const Vector has_exponent = ~Words::all_if_zero(frame >> 32U);
      Vector faults = number.faults | faults_of_start(frame >> (sign << 3U), size, point);
      const Vector scale = number.scale - (read_exponent(frame >> 32U, has_exponent, faults) & has_exponent);
      const Vector is_fraction = ~number.is_whole | has_exponent;
      const Vector flags = Form::is_read | (is_fraction & Form::is_fraction) | (has_exponent & Form::has_exponent) |
                           (range_of(number.value, sign) & ~is_fraction) << Form::range_shift;
      const Vector form = flags | number.count << 8U | number.trailing_zeros << 16U | (scale & 0xFFU) << 24U;
      store(&out.forms[i], (form | sign << 63U) & Words::all_if_zero(faults));
      store(&out.magnitudes[i], number.value);
    }
  }

  /// A loop of its own, since the processor overlaps the rounds only of short ones.
  WIDEN_INLINE void find_doubles(LongNumbers& out) const {
    for (std::size_t i = 0; i < count_; i += sizeof(Vector) / 8) {
      const auto form = load<Vector>(&out.forms[i]);
      Digits number;
      number.value = load<Vector>(&out.magnitudes[i]);
      number.count = form >> 8U & 0xFFU;
      number.trailing_zeros = form >> 16U & 0xFFU;
      number.scale = ((form >> 24U & 0xFFU) ^ 0x80U) - 0x80U;
      Vector bits{};
      const Vector is_found = find_double(number, bits) & ~Words::all_if_zero(form);
      store(&out.forms[i], form | (is_found & Form::has_double));
      store(&out.doubles[i], bits | form >> 63U << 63U);
    }
  }

 private:
  struct Digits {
    Vector faults{};
    Vector is_whole = ~Vector{};
    Vector value{};
    Vector scale{};
    Vector count{};
    Vector trailing_zeros{};
  };

  /// Compares numbers that differ by less than 2^63.
  WIDEN_INLINE static Vector is_less(Vector a, Vector b) { return 0 - ((a - b) >> 63U); }
  WIDEN_INLINE static Vector is_below(Vector a, std::uint64_t limit) { return is_less(a, Vector{} + limit); }
  WIDEN_INLINE static Vector negated_if(Vector condition, Vector value) { return (value ^ condition) - condition; }

  /// As in a slot, the digits before the point move one byte on and close its gap.
  WIDEN_INLINE Digits read_digits(std::size_t i, Vector size, char point) const {
    Digits number;
    Vector point_count{};
    std::array<Vector, parts> digits;
    std::array<Vector, parts> up_to_point;
#pragma GCC unroll 3
    for (std::size_t part = 0; part < parts; ++part) {
      const Vector foreign = 8 * (parts - part) - size;  // The bytes of this word that stand before the digits.
      const Vector own = (~Vector{} << (foreign << 3U & 63U) | is_below(foreign, 0)) & is_below(foreign, 8);
      const Vector word = (load<Vector>(&words_[part][i]) ^ '0' * each_byte) & own;
      const Vector points = Words::bytes_equal(word, static_cast<char>(point ^ '0'));
      digits[part] = word & ~points;
      up_to_point[part] = (points | (points - 1)) & number.is_whole;
      number.is_whole &= Words::all_if_zero(points);
      number.faults |=
          Words::excess(digits[part], Vector{} + 9 * each_byte) | (part == parts - 1 ? points >> 56U : Vector{});
      number.scale += ~up_to_point[part] & each_byte;
      point_count += points & each_byte;
    }
    number.faults |= Words::sum_bytes(point_count) >> 1U;
    number.scale = Words::sum_bytes(number.scale);

    Vector carried{};
    Vector is_zero = ~Vector{};
    Vector trailing{};
#pragma GCC unroll 3
    for (std::size_t part = 0; part < parts; ++part) {
      const Vector moved = digits[part] & up_to_point[part] & ~number.is_whole;
      const Vector word = (digits[part] ^ moved) | moved << 8U | carried;
      carried = moved >> 56U;
      const Vector eight = Words::number_of(word);
      if (part == 0) number.faults |= ~is_below(eight, 1000);
      // The first word counts 10^16 times, which is 5^16 shifted. Vectors multiply only 32 bits by 32 quickly.
      number.value += part == 0   ? Words::times(Words::times(eight, Vector{} + 390'625), Vector{} + 390'625) << 16U
                      : part == 1 ? Words::times(eight, Vector{} + 100'000'000)
                                  : eight;

      // Negating sets every bit above the lowest, and the shifts set every byte below the highest.
      Vector nonzero = ~Words::bytes_equal(word, 0);
      number.count += (nonzero | (0 - nonzero) | ~is_zero) & each_byte;
      nonzero |= nonzero >> 8U;
      nonzero |= nonzero >> 16U;
      nonzero |= nonzero >> 32U;
      const Vector has_no_digit = Words::all_if_zero(word);
      trailing = (trailing & has_no_digit) + (~nonzero & each_byte);
      is_zero &= has_no_digit;
    }
    number.count = Words::sum_bytes(number.count);
    number.trailing_zeros = Words::sum_bytes(trailing) & ~is_zero;
    return number;
  }

  /// A number must begin with a digit, and a 0 there must be the only one before the point.
  WIDEN_INLINE static Vector faults_of_start(Vector head, Vector size, char point) {
    const Vector points = Words::bytes_equal(head, point);
    const Vector is_code = Words::bytes_equal(head, '0') & ~(points >> 8U) & ~is_below(size, 2);
    return ((points | is_code) & 0xFFU) | is_below(size, 1) | ~is_below(size, 8 * parts + 1);
  }

  /// Reads the four bytes `e`, sign, digit and digit.
  WIDEN_INLINE static Vector read_exponent(Vector bytes, Vector is_there, Vector& faults) {
    const Vector is_negative = Words::all_if_zero((bytes >> 8U & 0xFFU) ^ '-');
    const Vector is_positive = Words::all_if_zero((bytes >> 8U & 0xFFU) ^ '+');
    const Vector digits = bytes >> 16U ^ 0x3030U;
    faults |= (~(is_negative | is_positive) | Words::excess(digits, Vector{} + 0x0909U)) & is_there;
    return negated_if(is_negative, Words::pairs(digits) & 0xFFU);
  }

  /// Two's complement reaches one further below zero.
  WIDEN_INLINE static Vector range_of(Vector magnitude, Vector sign) {
    const Vector reach = magnitude - (sign & ~Words::all_if_zero(magnitude));
    return 3 + Words::all_if_zero(reach >> 7U) + Words::all_if_zero(reach >> 15U) + Words::all_if_zero(reach >> 31U) +
           (reach >> 63U);
  }

  /// Returns the numbers whose nearest double surely prints back as them, and gives its bits. Up to 15 digits one
  /// division or product is that double. With 16 or 17 it comes close, and integers then tell the error exactly, as
  /// `nearest_that_prints_back` explains.
  WIDEN_INLINE static Vector find_double(const Digits& number, Vector& bits) {
    const Vector zeros = number.trailing_zeros;
    const Vector significand = (number.value >> zeros) * Words::look_up(inverse_powers_of_five, zeros);
    const Vector significant = number.count - zeros;
    const Vector decimals = number.scale - zeros;
    const Vector is_product = is_below(decimals, 0);
    const Vector distance = negated_if(is_product, decimals);
    const Vector has_power = is_below(distance, exact_powers.size());
    const Vector power = Words::look_up(bits_of_exact_powers, distance & has_power);
    bits = Words::scaled_double(significand, power, is_product);
    const Vector is_whole = Words::all_if_zero(decimals);
    const Vector is_exact = is_below(significant, 16) | (is_whole & Words::all_if_zero(significand >> 53U));

    constexpr std::uint64_t hidden_bit = std::uint64_t{1} << 52U;
    const Vector fraction = bits & (hidden_bit - 1);
    const Vector shift = 1075 - (bits >> 52U) - decimals;
    const Vector is_provable = is_below(significant, 18) & ~is_product & ~is_whole & is_below(shift, 63) &
                               ~is_below(shift, 1) & ~is_below(fraction, 4) & is_below(fraction, hidden_bit - 4);
    // The digits of the double 10^n are those of 5^n.
    const Vector step = ((power & (hidden_bit - 1)) | hidden_bit) >> ((1075 + decimals - (power >> 52U)) & 63U);
    const Vector error = (significand << (shift & 63U)) - (fraction | hidden_bit) * step;
    const Vector goes_up = is_less(step, 2 * error);
    const Vector goes_down = is_less(2 * error, 0 - step);
    const Vector left = 2 * (error - (step & goes_up) + (step & goes_down));
    const Vector miss = negated_if(is_below(left, 0), left);
    const Vector is_sure = is_provable & is_less(miss, step) & is_less(miss, (Vector{} + 1) << (shift & 63U));
    bits += (goes_down - goes_up) & ~is_exact;
    return has_power & (is_exact | is_sure);
  }

  alignas(block_bytes) std::array<std::array<std::uint64_t, strip_size>, parts> words_;
  alignas(block_bytes) std::array<std::uint64_t, strip_size> frames_;
  std::size_t count_;
};

template <class Block>
void read_long_numbers(const Ranges& cells, std::uint64_t which, const NumberScreen& screen, bool finds_doubles,
                       LongNumbers& numbers) {
  LongNumberStrip<WordsOf<Block>> strip;
  if (screen.quote == '\0') {
    strip.template gather<false>(cells, which, screen.quote);
  } else {
    strip.template gather<true>(cells, which, screen.quote);
  }
  strip.read(screen.point, numbers);
  if (finds_doubles) strip.find_doubles(numbers);
}

}}}}  // namespace widen
