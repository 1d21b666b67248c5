// The CSV tokenizer, against itself in every way, against a plain reader of RFC 4180, and on generated documents.
#include "oracles/oracles.hpp"
#include "widen/detail/testing/token_properties.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen::oracles;
  const Trial trial = trial_from(as_text(bytes, size));
  return verdict(check_tokens(parser_of(widen::FileFormat::csv), trial) + compare_with_plain_csv(trial.data) +
                 check_generated(widen::FileFormat::csv, as_text(bytes, size)));
}
