// The lane for dates and times in a plain pattern, such as `d.M.yyyy`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "widen/detail/values/classifier.hpp"
#include "widen/detail/values/lanes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// With a time the kernel gives microseconds, and else days.
inline const DateTimeScreen& screen_for_patterns(bool has_time) {
  static const std::array screens{screen_like("2000-01-01", '\0'), screen_like("2000-01-01T00:00:00", '\0')};
  return screens[has_time ? 1 : 0];
}

/// Does what `DateTimeLane::screen` does, for the classifier's plain patterns. It places no time in a zone. `iso`
/// takes the ISO dates among them.
WIDEN_NOINLINE inline StripVerdict screen_patterns(const Kernels& kernels, const Classifier& classifier,
                                                   DateTimeLane& iso, const Ranges& cells, std::size_t size, char quote,
                                                   Kinds allowed, std::int64_t* values) {
  const DateTimeScreen& screen = screen_for_patterns(allowed != bits_of(Kind::date));
  const std::uint64_t all = low_bits(size);
  std::uint64_t left = all;
  for (const auto& [pattern, kind] : classifier.plain_patterns()) {
    if (left == 0 || kind == Kind::placed_time || (bits_of(kind) & allowed) == 0) continue;
    std::array<std::int64_t, strip_size> more;
    const bool merges = values != nullptr && left != all;
    const std::uint64_t failed =
        kernels.screen_pattern(cells, size, pattern, quote, screen, merges ? more.data() : values);
    for (std::uint64_t read = merges ? left & ~failed : 0; read != 0; read &= read - 1)
      values[lowest_bit(read)] = more[lowest_bit(read)];
    left &= failed;
  }
  StripVerdict verdict = screen_each(cells, left, [](std::size_t, std::string_view) { return false; });
  if (verdict.rejected == 0 || !classifier.reads_iso_apart()) return verdict;
  std::array<std::int64_t, strip_size> more;
  left = iso.screen(kernels, cells, size, quote, allowed, values == nullptr ? nullptr : more.data(), verdict.rejected)
             .rejected;
  for (std::uint64_t read = values == nullptr ? 0 : verdict.rejected & ~left; read != 0; read &= read - 1)
    values[lowest_bit(read)] = more[lowest_bit(read)];
  return {left, verdict.empty};
}

}}}  // namespace widen
