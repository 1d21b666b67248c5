// From bytes to rows, in the format that the options name or that the first byte suggests.
#include "harness/harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen;
  const fuzz::Trial trial = fuzz::trial_from(fuzz::as_text(bytes, size));
  return fuzz::verdict(fuzz::check_pipeline(fuzz::likely_parser(trial), trial));
}
