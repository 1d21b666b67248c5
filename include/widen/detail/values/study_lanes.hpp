// Lanes for texts that an option could type. They pass those that add nothing to the clues that a column has.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/values/pattern_lane.hpp"
#include "widen/detail/values/text_study.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The pictures of numbers that were studied: `$1,234.50` and `$9,876.00` have the same.
class NumberPictures {
 public:
  /// `raw` lies in a window.
  void add(std::string_view raw) {
    if (raw.size() > longest) return;
    known_.resize(std::size_t{1} << slot_bits);
    const Picture picture = picture_of(raw);
    known_[slot_of(picture)] = picture;
  }

  /// Returns those of the cells in `which` that have such a picture.
  std::uint64_t find(const Ranges& cells, std::uint64_t which) const {
    std::uint64_t found = 0;
    for (which = known_.empty() ? 0 : which; which != 0; which &= which - 1) {
      const std::string_view raw = cells[lowest_bit(which)];
      if (raw.empty() || raw.size() > longest) continue;
      const Picture picture = picture_of(raw);
      if (known_[slot_of(picture)] == picture) found |= which & (0 - which);
    }
    return found;
  }

 private:
  using Picture = UInt128;
  static constexpr std::size_t longest = sizeof(Picture) - 1;
  static constexpr unsigned slot_bits = 7;

  /// Each digit becomes a 0. The last byte has the size, and whether the first digit was one.
  WIDEN_INLINE static Picture picture_of(std::string_view raw) {
    constexpr Picture each = ~Picture{0} / 0xFF;
    const Picture own = (Picture{1} << (8 * raw.size())) - 1;
    const Picture values = (load<Picture>(raw.data()) ^ '0' * each) & own;
    // Adding 0x76 sets the top bit of what is above 9.
    const Picture tops = ~(((values & 0x7F * each) + 0x76 * each) | values) & 0x80 * each & own;
    const Picture ones = tops >> 7U;
    const bool starts_with_zero = (values & (ones & (0 - ones)) * 0x0F) == 0;
    return (values & ~(tops - ones)) | Picture{raw.size() | std::size_t{starts_with_zero} << 4U} << 120U;
  }

  static std::size_t slot_of(Picture picture) {
    const auto mixed = static_cast<std::uint64_t>(picture) + 31 * static_cast<std::uint64_t>(picture >> 64U);
    return (mixed ^ mixed >> 29U) * 0x9E3779B97F4A7C15U >> (64 - slot_bits);
  }

  std::vector<Picture> known_;
};

/// This is the lane for the dates of one outline, if its patterns are plain.
class DateStudyLane {
 public:
  /// The lane keeps its outline for as long as that passes any cell.
  void follow(std::string_view outline, const TextStudy::Patterns& patterns) {
    if (std::exchange(is_of_use_, true) || outline == outline_) return;
    outline_ = outline;
    patterns_.clear();
    // Some texts of such an outline are ISO dates.
    if (outline.starts_with("yyyy-")) return;
    for (const auto& [order, pattern] : patterns) {
      PlainPattern plain = pattern.plain({});
      if (plain.size == 0) return patterns_.clear();
      // As the outliner has it, a short year needs full parts unless they have slashes between them.
      for (std::size_t i = 0; i < 3 && has_short_year(outline) && plain.parts[0].mark != '/'; ++i)
        plain.parts[i].least_digits = 2;
      patterns_.emplace_back(order, plain);
    }
  }

  /// Returns the cells that are dates of the outline, and leave its clue as it is.
  std::uint64_t find(const Kernels& kernels, const Ranges& cells, std::size_t size, char quote,
                     const ValueClues& clues) {
    const auto known = patterns_.empty() ? clues.dates.end() : clues.dates.find(outline_);
    is_of_use_ = false;
    if (known == clues.dates.end()) return 0;
    const DateClue clue = known->second;
    if (may_be_clock(outline_) && !clue.is_no_clock) return 0;
    const bool is_timed = has_time(outline_);
    const auto start_of = [is_timed](unsigned year) {
      return days_since_1970(year, 1, 1) * (is_timed ? micros_per_day : 1);
    };
    std::uint64_t dates = 0;
    std::uint64_t news = 0;
    for (const auto& [order, pattern] : patterns_) {
      std::array<std::int64_t, strip_size> values;
      const std::uint64_t read =
          ~kernels.screen_pattern(cells, size, pattern, quote, screen_for_patterns(is_timed), values.data());
      dates |= read;
      const YearSpan years = clue.years_under(order);
      news |= (clue.all & order) != 0 ? ~read : 0;
      news |= years.is_empty() ? read : 0;
      if (years.is_empty()) continue;
      const std::int64_t begin = start_of(years.first);
      const std::int64_t end = start_of(years.last + 1U);
      for (std::size_t i = 0; i < size; ++i) news |= std::uint64_t{values[i] < begin || values[i] >= end} << i & read;
    }
    // The kernel fails every leap day. Only among three orders can another one read it, and so hide what it tells.
    for (std::size_t i = 0; i < size && patterns_.size() > 2; ++i)
      news |= std::uint64_t{cells[i].substr(0, 10).find("29") != std::string_view::npos} << i;
    const std::uint64_t found = dates & ~news & low_bits(size);
    is_of_use_ = found != 0;
    return found;
  }

 private:
  std::string outline_;
  std::vector<std::pair<DateOrder, PlainPattern>> patterns_;
  bool is_of_use_ = false;
};

class StudyLanes {
 public:
  /// Call it after the general path has studied a cell.
  void learn(const TextStudy::Found& found, const Batch& batch, const Cell& cell) {
    if (found.patterns != nullptr) dates_.follow(found.outline, *found.patterns);
    if (found.is_number && is_among(cell.kind, CellKind::text, CellKind::csv_quoted)) numbers_.add(batch.raw(cell));
  }

  /// Returns those of the cells in `which` that are texts and bring no clue.
  std::uint64_t find(const Batch& batch, const Classifier& classifier, const Ranges& cells, std::size_t size,
                     std::uint64_t which, const ValueClues& clues) {
    const Syntax syntax = batch.syntax();
    std::uint64_t known = which & dates_.find(*batch.window.kernels, cells, size, classifier.quote(syntax), clues);
    known |= numbers_.find(cells, which & ~known);
    if (known != 0 && classifier.has_null_values(syntax)) known &= ~classifier.possible_nulls(cells, size, syntax);
    return known;
  }

 private:
  DateStudyLane dates_;
  NumberPictures numbers_;
};

}}}  // namespace widen
