// A small stable sort. That of the standard library is some forty templates for each order, and the core has a dozen
// orders, which every file that includes it would have to compile.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Sorts by merging halves. Items that are in order already cost one comparison each.
template <class T, class Less>
void sort_stably(T* first, T* last, const Less& less) {
  constexpr std::ptrdiff_t few = 12;
  if (last - first <= few) {
    for (T* next = first; next != last; ++next) {
      for (T* at = next; at != first && less(*at, at[-1]); --at) std::swap(*at, at[-1]);
    }
    return;
  }
  T* const middle = first + (last - first) / 2;
  sort_stably(first, middle, less);
  sort_stably(middle, last, less);
  if (!less(*middle, middle[-1])) return;
  std::vector<T> left;
  left.reserve(static_cast<std::size_t>(middle - first));
  for (T* item = first; item != middle; ++item) left.push_back(std::move(*item));
  T* right = middle;
  for (T& item : left) {
    while (right != last && less(*right, item)) *first++ = std::move(*right++);
    *first++ = std::move(item);
  }
}

template <class Items, class Less>
void sort_stably(Items& items, const Less& less) {
  sort_stably(items.data(), items.data() + items.size(), less);
}

}}}  // namespace widen
