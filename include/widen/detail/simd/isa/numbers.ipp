// Judges and reads the plain numbers of a column, several cells to a vector.
//
// Cells are gathered into slots of 8 or 16 bytes, flush right and filled with 0xFF, which UTF-8 never contains. One
// block then gives masks for 8 or 4 cells, and the grammar of a number is checked for all of them in a few word-wide
// operations. A lower bit is an earlier character.

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace WIDEN_ISA {

/// Sizes are counted from `full_slot - Width`, so a cell that fills its slot has 127 and any longer one a higher bit.
/// One OR of all the sizes then tells whether each cell fits.
inline constexpr std::uint32_t full_slot = 127;

/// Read from such a size on, this has 0xFF for each byte of the slot before the cell. A cell of 3 bytes in a slot of 8
/// has the size 122, and the eight bytes from there are five times 0xFF and three times 0.
inline constexpr std::array<std::uint8_t, 256 + longest_screened_number> slot_fill = [] {
  std::array<std::uint8_t, 256 + longest_screened_number> bytes{};
  for (std::size_t i = 0; i < full_slot; ++i) bytes[i] = 0xFF;
  return bytes;
}();

/// The lowest 16 bits, in the opposite order.
WIDEN_INLINE std::uint32_t reversed(std::uint32_t bits) {
  bits = (bits & 0x5555U) << 1U | (bits >> 1U & 0x5555U);
  bits = (bits & 0x3333U) << 2U | (bits >> 2U & 0x3333U);
  bits = (bits & 0x0F0FU) << 4U | (bits >> 4U & 0x0F0FU);
  return (bits & 0x00FFU) << 8U | (bits >> 8U & 0x00FFU);
}

/// Gives 0xFF for each of the lowest eight bits that is set. 0b101 is copied into every byte, and each keeps its own
/// bit: 01 00 04. Adding 7F carries into the top bit of those that are not 0, which gives FF 00 FF.
WIDEN_INLINE std::uint64_t bytes_of(std::uint64_t bits) {
  const std::uint64_t apart = (bits & 0xFFU) * 0x0101010101010101U & 0x8040201008040201U;
  return ((apart + 0x7F7F7F7F7F7F7F7FU) >> 7U & 0x0101010101010101U) * 0xFFU;
}

/// Tells what each byte of a slot may be, for the numbers of one scale that a screen lets through. For the scale 2,
/// `picture` is `00000.00`. A byte XOR the picture may be at most `room`, which is 9 for a digit and 0 for the point.
template <unsigned Width>
struct FixedPoint {
  using Bytes = std::array<std::uint64_t, Width / 8>;

  WIDEN_INLINE FixedPoint(std::size_t scale, const NumberScreen& screen) {
    const std::size_t point = Width - 1 - scale;
    const std::uint32_t zeros = (screen.padded_scales >> scale & 1U) != 0 ? screen.zeros[scale] : 0;
    const std::uint64_t digit_starts = std::uint64_t{reversed(screen.fraction_digits >> 1U)} << point >> 16U;
    const std::uint64_t zero_start = std::uint64_t{screen.fraction_digits & 1U} << point >> 1U;
    for (std::size_t word = 0; word < Width / 8; ++word) {
      const auto bytes_at = [word](std::uint64_t bits) WIDEN_INLINE_LAMBDA { return bytes_of(bits >> (8 * word)); };
      const std::uint64_t at_point = bytes_at(std::uint64_t{1} << point);
      picture[word] =
          0x3030303030303030U ^ (at_point & 0x0101010101010101U * static_cast<std::uint8_t>(screen.point ^ '0'));
      room[word] = 0x0909090909090909U & ~at_point & bytes_at(low_bits(Width - zeros));
      barred[word] = ~bytes_at(digit_starts);
      differs_for_zero[word] = bytes_at(digit_starts ^ zero_start);
      before_point[word] = bytes_at(low_bits(point));
    }
  }

  Bytes picture;
  Bytes room;
  Bytes barred;            ///< This is where a number may not start,
  Bytes differs_for_zero;  ///< unless its first digit is 0.
  Bytes before_point;
  Bytes first_byte{0xFF};
};

template <unsigned Width>
class Slots {
  static constexpr std::size_t words = Width / 8;
  static constexpr std::size_t per_block = block_bytes / Width;
  static constexpr std::uint64_t whole_slot = low_bits(Width);
  static constexpr std::uint64_t first_bytes = ~std::uint64_t{0} / whole_slot;
  static constexpr std::uint64_t last_bytes = first_bytes << (Width - 1);
  static constexpr std::uint64_t even_slots = ~std::uint64_t{0} / low_bits(2 * std::size_t{Width}) * whole_slot;

 public:
  /// Returns false if a cell is longer than a slot.
  template <bool Quoted>
  WIDEN_INLINE bool gather(Ranges cells, std::size_t count, char quote) {
    constexpr std::uint32_t empty_slot = full_slot - Width;
    const std::uint32_t bias = empty_slot - cells.gap;
    const std::uint32_t* bounds = cells.bounds;
    std::uint32_t sizes = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i, bounds += cells.stride) {
      const char* end = cells.text + bounds[1];
      std::uint32_t size = bounds[1] + bias - bounds[0];
      if constexpr (Quoted) {
        const std::uint32_t strip = size > empty_slot + 2 && end[-1] == quote && *(end - (size - empty_slot)) == quote;
        end -= strip;
        size -= 2 * strip;
      }
      sizes |= size;
      asm("" : "+r"(sizes));  // Or the compiler moves this to vector registers and back.
      for (std::size_t word = 0; word < words; ++word) {
        words_[i * words + word] =
            load<std::uint64_t>(end - Width + 8 * word) | load<std::uint64_t>(&slot_fill[(size & 0xFFU) + 8 * word]);
      }
    }
    for (std::size_t i = count * words; i % (8 * words) != 0; ++i) words_[i] = ~std::uint64_t{0};
    return sizes <= full_slot;
  }

  /// Gives the cells that are longer than a slot, and fills their slots with bytes that nothing matches.
  WIDEN_INLINE std::uint64_t spoil_long_cells(Ranges cells, std::size_t count) {
    std::uint64_t spoiled = 0;
    for (std::size_t i = count; i-- > 0;) {
      const std::uint64_t is_long = cells.end(i) - cells.begin(i) > Width ? 1 : 0;
      words_[i * words + words - 1] &= is_long - 1;
      spoiled = 2 * spoiled + is_long;
    }
    return spoiled;
  }

  /// Empties the slots that hold the marker, and counts them. A marker has at most seven bytes, so the last word of
  /// a slot tells.
  WIDEN_INLINE std::uint32_t empty_marked(std::size_t count, std::uint64_t marker) {
    std::uint64_t marked = 0;
    for (std::size_t i = 0; i < count; ++i) {
      std::uint64_t& last = words_[i * words + words - 1];
      const std::uint64_t matches = 0 - std::uint64_t{last == marker};
      last |= matches;
      marked -= matches;
    }
    return static_cast<std::uint32_t>(marked);
  }

  /// Finds the cells that are empty, and those that the screen does not let through. Without `Points`, a cell that has
  /// a point is rejected. For the slot of -12.50, where _ is 0xFF, and a screen that allows two digits on each side:
  ///
  ///     slot          __-12.50
  ///     fill          11......
  ///     starts        ..1.....   the first byte behind the fill
  ///     firsts        ...1....   the first digit: a start, or what follows a minus
  ///     first_points  .....1..
  ///     reached       .....1..   `firsts`, moved on by each allowed count of digits before the point
  ///     point_places  .....1..   the bytes that have an allowed count of digits behind them
  ///
  /// A point is good only if it is the first, is reached, and stands in such a place. Any bit in `bad` rejects its
  /// slot.
  template <class Block, bool Points>
  WIDEN_INLINE StripVerdict judge(std::size_t count, const NumberScreen& screen) const {
    const std::uint64_t whole_starts = counts_from_end(screen.whole_digits >> 1U);
    const std::uint64_t point_places = counts_from_end(screen.scales);
    const std::uint64_t zero_barred = (screen.whole_digits & 1U) != 0 ? 0 : last_bytes;
    const std::uint64_t distances = screen.fraction_digits & whole_slot;
    StripVerdict verdict;
    for (std::size_t cell = 0; cell < count; cell += per_block) {
      const Block block(&words_[cell * words]);
      const std::uint64_t fill = block.equal(0xFF);
      const std::uint64_t digits = block.within('0', '9');
      const std::uint64_t zeros = block.equal('0');
      const std::uint64_t minus = block.equal(screen.minus);
      const std::uint64_t points = Points ? block.equal(screen.point) : 0;

      const std::uint64_t starts = ~fill & (fill << 1U | first_bytes);
      const std::uint64_t firsts = (starts & ~minus) | (minus & ~last_bytes) << 1U;
      const std::uint64_t first_zeros = firsts & zeros;
      const std::uint64_t after_zeros = (first_zeros & ~last_bytes) << 1U;
      std::uint64_t bad = ~(fill | digits | minus | points) | (minus & ~starts) | ((minus | points) & last_bytes) |
                          (after_zeros & digits) | (first_zeros & zero_barred);
      std::uint64_t whole = ~std::uint64_t{0};
      if constexpr (Points) {
        // Subtracting 1 in each slot flips the bits up to its lowest, so `x & ~(x - 1)` is that bit alone. The last
        // byte stands in for a missing point, so that the subtraction never borrows from the next slot.
        const std::uint64_t guarded = points | last_bytes;
        const std::uint64_t first_points = guarded & ~(guarded - first_bytes);
        whole = ((first_points & last_bytes) >> (Width - 1)) * whole_slot;
        // A single bit times 0b110 is that bit moved on by 1 and by 2, so one product gives every place where the point
        // may be.
        // It can run into the next slot, so the even and the odd slots are multiplied apart.
        const std::uint64_t leads = ((firsts & ~zeros) | after_zeros) & ~whole;
        const std::uint64_t reached =
            ((leads & even_slots) * distances & even_slots) | ((leads & ~even_slots) * distances & ~even_slots);
        bad |= points & ~(first_points & reached & point_places);
        for (std::uint32_t scales = screen.padded_scales & low_bits(Width); scales != 0; scales &= scales - 1) {
          const std::uint32_t scale = lowest_bit(scales);
          const std::uint64_t tail = whole_slot & ~(whole_slot >> screen.zeros[scale]);
          bad |= ((points >> (Width - 1 - scale)) & first_bytes) * tail & ~zeros;
        }
      }
      bad |= firsts & whole & ~zeros & ~whole_starts;

      verdict.empty |= per_cell(fill & last_bytes) << cell;
      // Adding ones to the lower bits of a slot carries into its last bit if any of them is set.
      if (bad != 0) verdict.rejected |= per_cell((((bad & ~last_bytes) + ~last_bytes) | bad) & last_bytes) << cell;
    }
    verdict.empty &= low_bits(count);
    return verdict;
  }

  /// Tells whether every cell is empty, or passes and has `scale` digits after its point, as amounts of money have.
  /// With the point in one place the test needs no masks, and takes half the time.
  template <class Words>
  WIDEN_INLINE bool all_pass_at(std::size_t scale, std::size_t count, const NumberScreen& screen) const {
    using Vector = typename Words::Type;
    const FixedPoint<Width> form(scale, screen);
    Vector faults{};
    for (std::size_t i = 0; i < count * words; i += sizeof(Vector) / 8) {
      const auto of_form = [i](const auto& part) WIDEN_INLINE_LAMBDA { return Words::repeat(part, i); };
      const auto bytes = load<Vector>(&words_[i]);
      const auto before = load<Vector>(reinterpret_cast<const char*>(&words_[i]) - 1);
      const Vector minus = Words::bytes_equal(bytes, screen.minus);
      const Vector body = ~(Words::bytes_equal(bytes, '\xFF') | minus);
      const Vector at_start = Words::bytes_equal(before, '\xFF') | of_form(form.first_byte);
      const Vector first_digit = (at_start | Words::bytes_equal(before, screen.minus)) & body;
      const Vector barred = of_form(form.barred) ^ (Words::bytes_equal(bytes, '0') & of_form(form.differs_for_zero));
      faults |= (Words::excess(bytes ^ of_form(form.picture), of_form(form.room)) & body) | (first_digit & barred) |
                (minus & ~(at_start & of_form(form.before_point)));
    }
    return Words::are_zero(faults);
  }

  /// The digits after the point of the first cell; 0 if it has none.
  WIDEN_INLINE std::size_t first_scale(char point) const {
    std::size_t scale = Width - 1;
    for (const char* byte = reinterpret_cast<const char*>(words_.data()); scale != 0 && *byte != point; ++byte) --scale;
    return scale;
  }

  template <class Block>
  WIDEN_INLINE std::uint64_t find_empty(std::size_t count) const {
    std::uint64_t empty = 0;
    for (std::size_t cell = 0; cell < count; cell += per_block)
      empty |= per_cell(Block(&words_[cell * words]).equal(0xFF) & last_bytes) << cell;
    return empty & low_bits(count);
  }

  /// Reads each cell as its digits and its scale. A cell that was rejected gets a meaningless value.
  template <class Words, bool Points>
  WIDEN_INLINE void read(std::size_t count, char point, StripNumbers& numbers) const {
    using Vector = typename Words::Type;
    Vector negative_zeros{};
    for (std::size_t i = 0; i < count; i += sizeof(Vector) / 8) {
      const std::uint64_t* const slot = &words_[i * words];
      Part<Words, Points> number(words == 1 ? load<Vector>(slot) : Words::load_alternate(slot + 1), point);
      if constexpr (words == 2) number.prepend({Words::load_alternate(slot), point});
      const Vector positive = Words::all_if_zero(number.minus);
      store(&numbers.digits[i], positive - (number.value ^ positive));
      store(&numbers.scales[i], number.scale);
      negative_zeros |= number.minus & Words::all_if_zero(number.value);
    }
    numbers.has_negative_zero = !Words::are_zero(negative_zeros);
  }

 private:
  /// Holds what eight bytes of a number spell. In `__-12.50`, all that is no digit becomes 0, which gives 00012050. The
  /// digits up to the point then move one byte on and close its gap: 00001250. The two bytes behind the point are the
  /// scale.
  template <class Words, bool Points>
  struct Part {
    using Vector = typename Words::Type;

    WIDEN_INLINE Part(Vector bytes, char point) : minus(Words::bytes_equal(bytes, '-')) {
      Vector digits = Words::digit_values(bytes);
      if constexpr (Points) {
        const Vector points = Words::bytes_equal(bytes, point);
        const Vector up_to_point = points | (points - 1);
        whole = Words::all_if_zero(points);
        const Vector moved = digits & up_to_point & ~whole;
        digits = (digits ^ moved) | moved << 8U;
        scale = Words::sum_bytes(~up_to_point & 0x0101010101010101U);
      }
      value = Words::number_of(digits);
    }

    WIDEN_INLINE void prepend(const Part& first) {
      value += Words::times(first.value, (whole & 90'000'000) + 10'000'000);
      scale += (first.scale + 8) & ~first.whole;
      minus |= first.minus;
    }

    Vector minus;
    Vector whole = ~Vector{};
    Vector scale{};
    Vector value;
  };

  /// Bit n of `counts` becomes, in every slot, the byte that has n bytes after it. In a slot of 8, 0b110 gives .....11.
  WIDEN_INLINE static std::uint64_t counts_from_end(std::uint32_t counts) {
    return (reversed(counts) >> (16 - Width)) * first_bytes;
  }

  /// Packs a flag in the last byte of each slot into one bit per cell. With slots of 8, cell i has its flag in
  /// bit 8i + 7. The factor has a bit at each multiple of 7, and the one at 49 - 7i moves that flag to bit 56 + i.
  WIDEN_INLINE static std::uint64_t per_cell(std::uint64_t flags) {
    return Width == 8 ? flags * 0x0002040810204081U >> 56U : flags * 0x0000200040008001U >> 60U;
  }

  alignas(block_bytes) std::array<char, block_bytes> before_words_{};  ///< Its last byte is read with the first slot.
  std::array<std::uint64_t, strip_size * words> words_;
};

template <class Block, unsigned Width>
WIDEN_INLINE bool screen_in_slots(Ranges cells, std::size_t count, NumberScreen& screen, StripNumbers* numbers,
                                  StripVerdict& verdict) {
  Slots<Width> slots;
  const bool all_fit = screen.quote == '\0' ? slots.template gather<false>(cells, count, '\0')
                                            : slots.template gather<true>(cells, count, screen.quote);
  if (!all_fit && Width < longest_screened_number) return false;
  const std::uint64_t too_long = all_fit ? 0 : slots.spoil_long_cells(cells, count);
  screen.marked = 0;
  for (std::size_t i = 0; i < screen.marker_count; ++i) screen.marked += slots.empty_marked(count, screen.markers[i]);
  if ((screen.scales & low_bits(Width)) != 0) {
    const std::size_t scale = screen.strips_until_fixed == 0 ? slots.first_scale(screen.point) : 0;
    if (scale != 0 && (screen.scales >> scale & 1U) != 0 &&
        slots.template all_pass_at<WordsOf<Block>>(scale, count, screen)) {
      verdict = {0, slots.template find_empty<Block>(count)};
    } else {
      verdict = slots.template judge<Block, true>(count, screen);
      screen.strips_until_fixed = (screen.strips_until_fixed + 15) % 16;
    }
    if (numbers != nullptr) slots.template read<WordsOf<Block>, true>(count, screen.point, *numbers);
  } else {
    verdict = slots.template judge<Block, false>(count, screen);
    if (numbers != nullptr) slots.template read<WordsOf<Block>, false>(count, screen.point, *numbers);
  }
  verdict.rejected |= too_long;
  verdict.empty &= ~verdict.rejected;
  return true;
}

template <class Block>
StripVerdict screen_numbers(const Ranges& cells, std::size_t count, NumberScreen& screen, StripNumbers* numbers) {
  WIDEN_ASSERT(count <= strip_size);
  StripVerdict verdict;
  screen.wide = screen.wide || !screen_in_slots<Block, 8>(cells, count, screen, numbers, verdict);
  if (screen.wide) screen_in_slots<Block, longest_screened_number>(cells, count, screen, numbers, verdict);
  return verdict;
}

}}}}  // namespace widen
