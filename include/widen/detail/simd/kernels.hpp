// The table of kernels. Each takes a block or a strip of a column, so one indirect call costs next to nothing, and
// everything outside this folder is the same code for every instruction set.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The byte ranges of a column's cells. They are read with a stride, so that the list of a CSV window's separators
/// serves every column as it is. For `a,bc\nd,e\n` that list is -1 1 4 6 8. The second column starts at its second
/// entry, with the stride 2 and the gap 1, and so has the bytes from 2 up to 4 and from 7 up to 8.
struct Ranges {
  const char* text = nullptr;
  const std::uint32_t* bounds = nullptr;  ///< Each cell has these: its start less `gap`, then its end.
  std::size_t stride = 0;
  std::uint32_t gap = 0;

  WIDEN_INLINE std::uint32_t begin(std::size_t index) const { return bounds[index * stride] + gap; }
  WIDEN_INLINE std::uint32_t end(std::size_t index) const { return bounds[index * stride + 1]; }
  WIDEN_INLINE std::string_view operator[](std::size_t index) const {
    WIDEN_ASSERT(begin(index) <= end(index));
    return {text + begin(index), end(index) - begin(index)};
  }
  Ranges from(std::size_t index) const { return {text, bounds + index * stride, stride, gap}; }
};

/// Gives a cell without the quotes that may stand around it. What is inside may still need decoding.
WIDEN_INLINE std::string_view unwrapped(std::string_view raw, char quote) {
  if (*raw.data() != quote || raw.size() < 3 || raw.back() != quote || quote == '\0') return raw;
  return {raw.data() + 1, raw.size() - 2};
}

struct CsvMarks {
  char separator = ',';
  char quote = '"';  ///< NUL: none.
  /// A byte whose presence calls for the careful parser, such as an escape; NUL: none.
  char alarm = '\0';
};

struct CsvIndex {
  std::size_t boundaries = 0;  ///< Separators, CRs and LFs outside quotes.
  std::size_t line_ends = 0;   ///< The CRs and LFs among them.
  bool regular = true;         ///< Every quote opens a cell, closes one or is doubled.
  bool quoted_line_ends = false;
};

inline constexpr std::size_t strip_size = 64;
/// Columns take turns at this many cells, so that the rows that they share stay in the nearest cache.
inline constexpr std::size_t tile_size = 2 * strip_size;
inline constexpr std::size_t longest_screened_number = 16;

/// Tells which plain numbers a kernel lets through. A lone 0 before the point counts as no digit.
struct NumberScreen {
  std::uint32_t whole_digits = 0;     ///< Bit d: integers of d digits.
  std::uint32_t fraction_digits = 0;  ///< Bit d: d digits before a point.
  std::uint32_t scales = 0;           ///< Bit s: s digits after it.
  std::uint32_t padded_scales = 0;    ///< Bit s: only if the last `zeros[s]` digits are 0.
  std::array<std::uint8_t, longest_screened_number> zeros{};
  char point = '.';
  char minus = '-';                      ///< A byte that is never in UTF-8 keeps negative numbers out.
  char quote = '\0';                     ///< If set, a number may stand in these quotes.
  std::uint32_t strips_until_fixed = 0;  ///< The kernel tries one scale for all cells less often once that fails.
  bool wide = false;                     ///< The kernel sets this once cells outgrow 8 bytes.

  /// A cell that is one of these texts passes as an empty one. Each is flush right in its word, behind bytes of 0xFF.
  std::array<std::uint64_t, 3> markers{};
  std::uint32_t marker_count = 0;
  std::uint32_t marked = 0;  ///< The kernel sets this to the count of such cells in the last strip.
};

/// Bit i speaks of cell i of a strip.
struct StripVerdict {
  std::uint64_t rejected = 0;
  std::uint64_t empty = 0;
};

/// The numbers of a strip without their points: 12.50 is 1250 with scale 2.
struct StripNumbers {
  std::array<std::int64_t, strip_size> digits;
  std::array<std::int64_t, strip_size> scales;
  bool has_negative_zero;  ///< It may also be set for a cell that was rejected.
};

/// The slots of a column of numbers, in Arrow's layout.
struct NumberSlots {
  std::size_t width = 0;  ///< The width is in bytes. 16 is a decimal.
  bool are_doubles = false;
  int scale = 0;
  bool fit_one_word = false;  ///< The decimal has at most 18 digits.
};

/// All that a type asks of a long number, in 32 bits. Two numbers of one form have the same shape.
struct LongNumberForm {
  static constexpr std::uint8_t is_read = 1;
  static constexpr std::uint8_t is_fraction = 2;  ///< It has a point or an exponent.
  static constexpr std::uint8_t has_exponent = 4;
  static constexpr std::uint8_t has_double = 8;  ///< The double that was found prints back as the number.
  /// The flags have this from that bit on: how many of the integer types it overflows.
  static constexpr unsigned range_shift = 4;

  std::uint8_t flags;
  std::uint8_t digits;  ///< They are counted without leading zeros.
  std::uint8_t trailing_zeros;
  std::int8_t scale;  ///< The digits after the point, less the exponent.
};

/// The numbers of some cells of a strip, without gaps for the others. -12.50e+01 has the magnitude 1250 and the
/// scale 1.
struct LongNumbers {
  std::array<std::uint64_t, strip_size> magnitudes;
  std::array<std::uint64_t, strip_size> forms;    ///< A LongNumberForm, and in the top bit the sign.
  std::array<std::uint64_t, strip_size> doubles;  ///< Their bits.
};

/// Tells how the texts of some cells are written.
struct TextQuoting {
  std::uint64_t candidates = 0;  ///< Bit i: cell i is in quotes if it begins with one.
  char quote = '"';
  bool is_json = false;  ///< Otherwise a quote inside is doubled.
};

/// The one spelling of a date or time that a kernel lets through, as four overlapping words:
/// `yyyy-MM-`, `ddTHH:mm`, `HH:mm:ss` and `.SSSSSSZ`.
struct DateTimeScreen {
  static constexpr std::array<std::size_t, 4> offsets{0, 8, 11, 19};

  std::array<std::uint64_t, 4> picture{};  ///< The picture has 0 for each digit.
  std::array<std::uint64_t, 4> room{};     ///< The most that a byte may be once the picture is taken out of it.
  std::uint64_t fraction_digits = 0;       ///< The bytes of the last word that are digits.
  std::uint32_t size = 0;                  ///< The size has the quotes, and is 0 until there is a spelling.
  char quote = '\0';
  bool has_time = false;
};

/// A spelling of a date or time that has only numbers, with one mark between each two, and perhaps `AM` or `pm`.
struct PlainPattern {
  static constexpr std::string_view letters = "yMdHms";

  struct Part {
    std::size_t letter = 0;        ///< Its position in `letters`.
    std::size_t least_digits = 1;  ///< It is 4 for a whole year. Other parts have up to 2.
    char mark = '\0';              ///< Behind it; NUL after the last.

    friend bool operator==(const Part&, const Part&) = default;
  };
  std::array<Part, letters.size()> parts{};
  std::size_t size = 0;
  bool has_half_day = false;
  unsigned first_year = 0;  ///< Two digits can stand for the years from this to the next.
  unsigned last_year = 0;

  friend bool operator==(const PlainPattern&, const PlainPattern&) = default;
};

/// Every text that a kernel is given has `padding` readable bytes on both sides. Structures go by reference: a copy
/// would read in one piece what was just written in several, and so wait for every store before it.
struct Kernels {
  std::string_view name;
  /// It is false in the reference table, which sends every record and value down the general path.
  bool fast_lanes;

  std::size_t (*valid_utf8_prefix)(const char* text, std::size_t size);
  std::size_t (*count_byte)(const char* text, std::size_t size, char byte);
  /// Sets a bit for each of the four bytes and, if asked, for every control character. Writes (size + 63) / 64 words.
  void (*mark_bytes)(const char* text, std::size_t size, std::array<char, 4> bytes, bool controls, std::uint64_t* bits);
  /// Writes the offsets of the boundaries, and up to 64 more.
  CsvIndex (*index_csv)(const char* text, std::size_t size, CsvMarks marks, std::uint32_t* boundaries);
  /// Appends the decoded texts of up to `strip_size` cells to the `size` bytes of `texts`, and writes where each ends.
  /// It writes up to 64 bytes more, and returns the cells that are not empty.
  std::uint64_t (*copy_texts)(const Ranges& cells, std::size_t count, TextQuoting quoting, char* texts,
                              std::size_t size, std::int32_t* ends);
  /// Judges up to `strip_size` cells, and reads the numbers that pass if `numbers` is given.
  StripVerdict (*screen_numbers)(const Ranges& cells, std::size_t count, NumberScreen& screen, StripNumbers* numbers);
  /// Writes numbers that passed a screen for such slots. Returns those that are out of range. A zero is written
  /// without its sign.
  std::uint64_t (*store_numbers)(const StripNumbers& numbers, std::size_t count, const NumberSlots& layout,
                                 char* slots);
  /// Reads the cells whose bits are set in `which`, with the screen's point and quote. It takes 19 digits in up to 24
  /// bytes, with a sign and an exponent such as `e-05`.
  void (*read_long_numbers)(const Ranges& cells, std::uint64_t which, const NumberScreen& screen, bool finds_doubles,
                            LongNumbers& numbers);
  /// Returns the cells that fail. If given, `values` has room for a strip, and gets days or microseconds since 1970.
  std::uint64_t (*screen_date_times)(const Ranges& cells, std::size_t count, const DateTimeScreen& screen,
                                     std::int64_t* values);
  /// This does the same for cells in a pattern, which may stand in quotes. It spells them as the screen has it, which
  /// is `yyyy-MM-dd` or `yyyy-MM-ddTHH:mm:ss`.
  std::uint64_t (*screen_pattern)(const Ranges& cells, std::size_t count, const PlainPattern& pattern, char quote,
                                  const DateTimeScreen& screen, std::int64_t* values);
};

}}}  // namespace widen
