// Sniffing and advice, in the format that the options name or that the first byte suggests.
#include "oracles/oracles.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen;
  const fuzz::Trial trial = fuzz::trial_from(fuzz::as_text(bytes, size), Options::sniffing());
  return fuzz::verdict(fuzz::check_sniffing(fuzz::likely_parser(trial), trial));
}
