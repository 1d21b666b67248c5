// The order in which advice is given.
#pragma once

#include <algorithm>
#include <vector>

#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline void put_misreadings_first(std::vector<Advice>& advice) {
  std::stable_partition(advice.begin(), advice.end(),
                        [](const Advice& one) { return one.may_be_misread && !one.is_taken; });
}

}}}  // namespace widen
