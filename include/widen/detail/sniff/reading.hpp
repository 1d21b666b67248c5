// A reading that changes every record, such as another quote. Some records suggest it, and only a pass over all of them
// proves it.
#pragma once

#include <string>

#include "widen/detail/infer/profile_data.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct Reading {
  Advice advice;    ///< If it is proved, its one choice is the setting to try.
  Setting rival{};  ///< This is what holds if the test fails.
  /// Compares the evidence without the reading and with it.
  bool (*test)(const ProfileData& before, const ProfileData& after) = nullptr;
  /// The user is told this if the test fails. With nothing to tell, the input is profiled again under the rival.
  std::string refutation{};
};

}}}  // namespace widen
