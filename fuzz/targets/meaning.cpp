// The input makes the decisions of a generator, which knows what each value of its files means.
#include "oracles/oracles.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen;
  oracles::Choices choices(0, testing::as_text(bytes, size));
  constexpr std::array checks{oracles::check_export, oracles::check_feed, oracles::check_document};
  return testing::verdict(checks[choices.below(checks.size())](choices));
}
