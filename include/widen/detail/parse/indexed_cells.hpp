// Cells as the ranges that kernels take.
#pragma once

#include <cstddef>
#include <cstdint>

#include "widen/cells.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline Ranges ranges_of(const char* text, const Cell* cells, std::size_t bytes_apart = sizeof(Cell)) {
  return {text, reinterpret_cast<const std::uint32_t*>(cells), bytes_apart / sizeof(std::uint32_t), 0};
}

}}}  // namespace widen
