// Turns the clues of the earlier formats of profiles into today's.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "widen/detail/values/clues.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::size_t markers_of_format_1 = 22;
inline constexpr std::uint32_t all_spellings_of_format_1 = (1U << 24U) - 1;

/// Format 2 had one clue for all that is more than a bare `(12)`, and took no number for a list.
inline void upgrade_clues_of_format_2(ValueClues& clues) {
  if (clues.has(NumberClue::former_amount)) clues.numbers |= bits_of(NumberClue::not_a_note, NumberClue::not_a_list);
}

/// Format 1 had a bit for each of a list of spellings that read all the texts of a column.
inline ValueClues clues_of_format_1(std::uint32_t markers, std::uint32_t spellings) {
  if (spellings == 0) return {true};
  ValueClues clues{false, markers};
  if (spellings == all_spellings_of_format_1) return clues;

  // The first five bits were 1,5 and 1,000.5 and 1.000,5 and 1 000,5 and 1'000.5.
  constexpr std::array<std::string_view, 5> marks{"", ",", ".", " ", "'"};
  if (const std::uint32_t first = lowest_bit(spellings); first < marks.size()) {
    const NumberClue point = (spellings & 3U) == 3      ? NumberClue::either_comma
                             : first == 1 || first == 4 ? NumberClue::point
                                                        : NumberClue::comma;
    clues.numbers = bits_of(NumberClue::any, NumberClue::not_a_note, NumberClue::not_a_list, point);
    clues.thousands = narrow(bit_among(thousands_marks, marks[first]));
    return clues;
  }

  constexpr std::array<std::pair<std::string_view, DateOrder>, 19> dates{{{iso_outline, any_order},
                                                                          {"A/B/yyyy", month_first},
                                                                          {"A/B/yyyy", day_first},
                                                                          {"d.M.yyyy", any_order},
                                                                          {"yyyy/M/d", any_order},
                                                                          {"A-B-yyyy", month_first},
                                                                          {"A-B-yyyy", day_first},
                                                                          {"A/B/yy", month_first},
                                                                          {"A/B/yy", day_first},
                                                                          {"d-MMM-yyyy", any_order},
                                                                          {"d MMM yyyy", any_order},
                                                                          {"MMM d, yyyy", any_order},
                                                                          {"A/B/yyyy H:mm[:ss]", month_first},
                                                                          {"A/B/yyyy H:mm[:ss]", day_first},
                                                                          {"d.M.yyyy H:mm[:ss]", any_order},
                                                                          {"yyyy/M/d H:mm[:ss]", any_order},
                                                                          {"A/B/yy H:mm[:ss]", month_first},
                                                                          {"A/B/yy H:mm[:ss]", day_first},
                                                                          {"A/B/yyyy h:mm[:ss] a", month_first}}};
  for (std::uint32_t left = spellings >> marks.size(); left != 0; left &= left - 1) {
    const auto& [outline, order] = dates[lowest_bit(left)];
    DateClue& clue = clues.dates[std::string(outline)];
    clue.all = clue.some |= order;
    clue.old = has_short_year(outline) && outline != iso_outline ? clue.all : 0;  // The years were not looked at.
    clues.date_kinds |= bits_of(has_time(outline) ? Kind::local_time : Kind::date);
  }
  return clues;
}

}}}  // namespace widen
