// The lane for dates and times in a plain pattern, such as `d.M.yyyy`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "widen/values/classifier.hpp"
#include "widen/values/lanes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// As `DateTimeLane::screen`, for the classifier's plain patterns. It places no time in a zone.
WIDEN_NOINLINE inline StripVerdict screen_patterns(const Kernels& kernels, const Classifier& classifier,
                                                   const Ranges& cells, std::size_t size, char quote, Kinds allowed,
                                                   std::int64_t* values) {
  static const DateTimeScreen of_days = screen_like("2000-01-01", '\0');
  static const DateTimeScreen of_times = screen_like("2000-01-01T00:00:00", '\0');
  const DateTimeScreen& screen = allowed == bits_of(Kind::date) ? of_days : of_times;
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
  return screen_each(cells, left, [](std::size_t, std::string_view) { return false; });
}

}}}  // namespace widen
