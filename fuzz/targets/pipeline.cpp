// From bytes to rows, in the format that the options name or that the first byte suggests.
#include "oracles/oracles.hpp"
#include "widen/detail/testing/one_pass_properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen;
  const testing::Trial trial = testing::trial_from(testing::as_text(bytes, size));
  const detail::Parser parser = oracles::likely_parser(trial);
  return testing::verdict(detail::check_pipeline(parser, trial) + detail::check_one_pass(parser, trial));
}
