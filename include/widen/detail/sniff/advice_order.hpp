// The order in which advice is given.
#pragma once

#include <algorithm>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline void put_misreadings_first(std::vector<Advice>& advice) {
  const auto warns = [](const Advice& one) { return one.is_warning(); };
  sort_stably(advice, [&](const Advice& a, const Advice& b) { return warns(a) && !warns(b); });
}

}}}  // namespace widen
