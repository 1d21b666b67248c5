// Sniffing and advice, in the format that the options name or that the first byte suggests.
#include "oracles/oracles.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen;
  const testing::Trial trial = testing::trial_from(testing::as_text(bytes, size), Options::sniffing());
  return testing::verdict(oracles::check_sniffing(oracles::likely_parser(trial), trial));
}
