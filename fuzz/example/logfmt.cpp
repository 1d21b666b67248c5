// All that it takes to fuzz a format of your own.
#include "logfmt.hpp"

#include "widen/testing/harness.hpp"

std::string write_logfmt(const std::vector<widen::testing::Record>& records) {
  std::string text;
  for (const widen::testing::Record& record : records) {
    for (const auto& [key, value] : record) text.append(key).append("=").append(value).append(" ");
    text.back() = '\n';
  }
  return text;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen::testing;
  const std::string_view input = as_text(bytes, size);
  return verdict(check_round_trip<Logfmt>(write_logfmt, input, {.forbidden = " \n", .longest = 2000}) +
                 check<Logfmt>(trial_from(input)));
}
