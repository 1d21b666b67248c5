// The XML tokenizer, against itself in every way, against expat, and on generated documents.
#include "oracles/oracles.hpp"
#include "widen/detail/testing/token_properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen::oracles;
  const Trial trial = trial_from(as_text(bytes, size));
  return verdict(check_tokens(parser_of(widen::FileFormat::xml), trial) + compare_with_expat(trial.data) +
                 check_generated(widen::FileFormat::xml, as_text(bytes, size)));
}
