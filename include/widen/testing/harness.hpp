// Properties that hold for every format, widen's or yours. Each check returns what is wrong, or the empty string, so it
// serves in a fuzzer and in a unit test. It needs only the core.
#pragma once

#include <string>

#include "widen/testing/pipeline_properties.hpp"
#include "widen/testing/token_properties.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace testing {

/// Both kinds of property.
template <Format F>
std::string check(const Trial& trial) {
  const std::string fault = check_tokens(parse_as<F>, trial);
  return fault.empty() ? check_pipeline(parse_as<F>, trial) : fault;
}

}  // namespace testing

}}  // namespace widen
