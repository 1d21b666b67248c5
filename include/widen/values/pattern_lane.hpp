// The lane for dates and times in a plain pattern, such as `d.M.yyyy`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "widen/values/classifier.hpp"
#include "widen/values/lanes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// As `DateTimeLane::screen`, for a classifier that `has_plain_patterns`.
WIDEN_NOINLINE inline StripVerdict screen_patterns(const Classifier& classifier, const Ranges& cells, std::size_t size,
                                                   char quote, Kinds allowed, std::int64_t* values) {
  const bool counts_days = allowed == bits_of(Kind::date);
  return screen_each(cells, low_bits(size), [&](std::size_t i, std::string_view raw) {
    const DateTime date_time = classifier.read_by_plain_pattern(unwrapped(raw, quote));
    if (values != nullptr) values[i] = counts_days ? date_time.days : date_time.utc_micros();
    return (bits_of(date_time.kind) & allowed) != 0;
  });
}

}}}  // namespace widen
