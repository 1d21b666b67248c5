// Properties that hold for every format, widen's or yours. Each check returns what is wrong, or the empty string, so it
// serves in a fuzzer and in a unit test. It needs only the core.
#pragma once

#include <string>

#include "widen/detail/testing/one_pass_properties.hpp"
#include "widen/detail/testing/token_properties.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace testing {

/// Checks a format on one trial, and gives what is wrong or else the empty string. Every instruction set, window size
/// and chunking must give the same cells, profiles and rows. No value may vanish, and an inferred schema must hold its
/// own data. One pass under a guessed schema must give what two passes give.
template <Format F>
std::string check(const Trial& trial) {
  std::string fault = detail::check_tokens(detail::parse_as<F>, trial);
  if (fault.empty()) fault = detail::check_pipeline(detail::parse_as<F>, trial);
  return fault.empty() ? detail::check_one_pass(detail::parse_as<F>, trial) : fault;
}

}}}  // namespace widen
