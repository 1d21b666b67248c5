// All that it takes to fuzz a format of your own.
#include "logfmt.hpp"

#include "widen/testing/harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen::testing;
  return verdict(check<Logfmt>(trial_from(as_text(bytes, size))));
}
