// Runs a property for each seed.
#pragma once

#include <type_traits>

#include "random_data.hpp"
#include "support.hpp"

namespace widen::test {

/// A check that also takes a format gets the three of text in turn.
template <class Check>
void for_each_seed(unsigned count, Check check) {
  for (unsigned seed = 0; seed < seeds(count); ++seed) {
    CAPTURE(seed);
    RandomData random(seed);
    if constexpr (std::is_invocable_v<Check, RandomData&>) {
      check(random);
    } else {
      check(random, static_cast<FileFormat>(seed % 3));
    }
  }
}

}  // namespace widen::test
