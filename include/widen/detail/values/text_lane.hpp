// The lane for cells that are plainly text: no number, boolean, date or null. A profile only counts them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "widen/detail/values/classifier.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The entry of a first byte has bit n set if a text of n bytes may be more than text: `true`, `-Inf`.
inline constexpr std::array<std::uint16_t, 256> doubtful_sizes = [] {
  std::array<std::uint16_t, 256> sizes{};
  const auto add = [&](std::string_view word) {
    sizes[static_cast<unsigned char>(word[0])] |= static_cast<std::uint16_t>(1U << word.size());
  };

  for (const std::string_view word : {"true", "True", "false", "False", "NaN", "Inf", "-Inf", "Infinity", "-Infinity"})
    add(word);
  for (const char c : {' ', '\t', '\r', '\n', '\\'}) sizes[static_cast<unsigned char>(c)] = UINT16_MAX;
  return sizes;
}();

/// This tells whether the first eight bytes have one that no number and no ISO date has there: a letter but e, or no
/// ASCII.
///
/// Each byte is tested in its own top bit. For `4Be`, setting bit 5 gives the bytes 34 62 65. Adding 1F sets the top
/// bit from `a` on (53 81 84), and adding 05 past `z` (39 67 6A). XOR with `e` (51 07 00) and adding 7F sets it in all
/// but the `e` (D0 86 7F). Only the `B` passes all three tests.
WIDEN_INLINE bool starts_with_a_word(std::string_view cell) {
  constexpr std::uint64_t each = 0x0101010101010101U;
  const auto bytes = load<std::uint64_t>(cell.data());
  const std::uint64_t small = (bytes | 0x20 * each) & 0x7F * each;
  const std::uint64_t letters = (small + 0x1F * each) & ~(small + 0x05 * each) & ((small ^ 'e' * each) + 0x7F * each);
  return ((letters | bytes) & 0x80 * each & low_bits(8 * cell.size())) != 0;
}

/// Other settings let a letter be part of a number or a date, or make decoding change a cell's first bytes.
inline bool allows_text_lane(const Options& options, const Classifier& classifier) {
  const Spellings& spellings = classifier.spellings();
  const bool has_usual_quote = options.quote == '"' || options.quote == '\'' || options.quote == '\0';
  return classifier.has_plain_words() && spellings.nulls.empty() && spellings.thousands.empty() &&
         !spellings.is_accounting && !spellings.has_percentages && !spellings.cuts_nanoseconds && has_usual_quote &&
         (options.escape == options.quote || options.escape == '"' || options.escape == '\\' || options.escape == '\0');
}

/// Gives false means only that the general path must judge the cell.
WIDEN_INLINE bool is_plain_text(const Batch& batch, const Cell& cell, const Options& options) {
  std::string_view text = batch.raw(cell);
  const bool is_quoted = cell.kind == CellKind::csv_quoted || cell.kind == CellKind::json_string;
  if (is_quoted) text = {text.data() + 1, text.size() - 2};
  if (batch.syntax() == Syntax::json) return cell.kind == CellKind::json_string && (text.size() < 10 || text[4] != '-');
  if ((!is_quoted && cell.kind != CellKind::text) || text.empty()) return false;
  // Decoding shortens a quoted cell, so one that is longer than nullValue may still be it.
  const std::string& null_value = options.null_value;
  const bool may_be_null = !null_value.empty() && (is_quoted ? text[0] == null_value[0] || text[0] == options.quote
                                                             : text.size() == null_value.size());
  return (doubtful_sizes[static_cast<unsigned char>(text[0])] >> std::min<std::size_t>(text.size(), 15) & 1U) == 0 &&
         !is_space(text.back()) && !may_be_null && starts_with_a_word(text);
}

}}}  // namespace widen
