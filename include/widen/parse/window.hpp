// The bytes that a format parses in one call, and their place in the input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/base/result.hpp"
#include "widen/simd/kernels.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct Position {
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
  std::uint64_t line_start = 0;  ///< The offset at which that line began.
};

class Window {
 public:
  /// Valid UTF-8, followed by a NUL, with 64 readable bytes on both sides.
  std::string_view text;
  Position start;
  bool last = false;  ///< The input ends here.
  bool full = false;  ///< The window is as large as maxRecordSize allows.
  /// A format that can be split among threads leaves a record that starts here or later.
  std::size_t stop = SIZE_MAX;
  /// The byte by which lines are counted. A format may change it before it uses any text.
  char line_end = '\n';
  const detail::Kernels* kernels = nullptr;

  /// No window is larger unless its first record is.
  static constexpr std::size_t usual_limit = std::size_t{4} << 20U;

  /// Cells take far more memory than their text, so here a format first makes sure that the record ends.
  bool is_grown() const { return text.size() > usual_limit && !last; }

  void move_to(std::string_view bytes, Position position) {
    text = bytes;
    start = position;
    lines_before_.clear();
    known_ = {};
  }

  /// A format that knows how many line ends stand before an offset saves counting them.
  void note_lines(std::size_t at, std::uint64_t line_ends) { known_ = {at, line_ends}; }

  std::uint64_t line_at(std::size_t at) const {
    WIDEN_ASSERT(at <= text.size());
    if (at == known_.first) return start.line + known_.second;
    const auto count = [this](std::size_t from, std::size_t size) {
      return kernels->count_byte(text.data() + from, size, line_end);
    };
    if (lines_before_.empty()) lines_before_.push_back(0);
    while (lines_before_.size() <= at / stretch) {
      lines_before_.push_back(lines_before_.back() + count((lines_before_.size() - 1) * stretch, stretch));
    }
    return start.line + lines_before_[at / stretch] + count(at - at % stretch, at % stretch);
  }

  Position position_at(std::size_t at) const {
    Position position{start.offset + at, line_at(at), start.line_start};
    if (position.line != start.line) position.line_start = start.offset + text.rfind(line_end, at - 1) + 1;
    return position;
  }

  /// `error`, placed at a byte of the window.
  Error at(std::size_t offset, Error error) const {
    const Position position = position_at(offset);
    error.line = position.line;
    error.column = position.offset - position.line_start + 1;
    return error;
  }

 private:
  static constexpr std::size_t stretch = 4096;
  /// Line ends before each stretch, counted on demand: few values are ever asked for their line.
  mutable std::vector<std::uint64_t> lines_before_;
  std::pair<std::size_t, std::uint64_t> known_;
};

/// What a format did with a window.
struct Parsed {
  std::size_t used = 0;  ///< Whole records only. The rest comes again, with more behind it.
  bool stopped = false;  ///< A record starts at `used`, which is at or past the window's `stop`.
};

}}  // namespace widen
