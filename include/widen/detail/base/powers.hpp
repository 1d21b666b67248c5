// The powers of ten that integers and doubles hold exactly.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::array<UInt128, 39> powers_of_ten = [] {
  std::array<UInt128, 39> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

constexpr UInt128 power_of_ten(std::int64_t exponent) {
  WIDEN_ASSERT(exponent >= 0 && exponent < std::ssize(powers_of_ten));
  return powers_of_ten[static_cast<std::size_t>(exponent)];
}

inline constexpr std::array<double, 23> exact_powers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                     1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                     1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

}}}  // namespace widen
