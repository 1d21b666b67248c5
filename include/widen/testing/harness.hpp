// Properties that hold for every format, widen's or yours. Each check returns what is wrong, or the empty string, so it
// serves in a fuzzer and in a unit test. It needs only the core.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "widen/detail/testing/one_pass_properties.hpp"
#include "widen/detail/testing/round_trip.hpp"
#include "widen/detail/testing/token_properties.hpp"
#include "widen/testing/judge.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace testing {

/// Checks a format on one trial, and gives what is wrong or else the empty string. Every instruction set, window size
/// and chunking must give the same cells, profiles and rows. No value may vanish, and an inferred schema must hold its
/// own data. One pass under a guessed schema must give what two passes give.
template <Format F>
std::string check(const Trial& trial) {
  std::string fault = detail::check_tokens(detail::parse_as<F>, trial);
  if (fault.empty()) fault = detail::check_pipeline(detail::parse_as<F>, trial);
  return fault.empty() ? detail::check_one_pass(detail::parse_as<F>, trial) : fault;
}

/// Makes records from the entropy, has `write` print them in your format, and checks that F finds the same names and
/// texts there, however the input is cut. It gives the empty string, or the smallest text that fails. The format sees
/// its window without padding, so that ASan finds a read past it, unless it has `static constexpr bool reads_padding`.
template <Format F>
std::string check_round_trip(const std::function<std::string(const std::vector<Record>&)>& write,
                             std::string_view entropy, const Rules& rules = {},
                             const Options& options = Options::automatic()) {
  using Written = Document<std::vector<Record>>;
  const auto make = [&](detail::Choices& choices) {
    std::vector<Record> records = detail::random_records(choices, rules);
    std::string text = write(records);
    return Written{std::move(text), std::move(records)};
  };
  constexpr bool reads_padding = requires { requires F::reads_padding; };
  using Unpadded = std::conditional_t<reads_padding, F, detail::WithoutPadding<F>>;
  return detail::judge(entropy, make, [&](const Written& document) {
    return detail::round_trip_fault(detail::parse_as<F>, detail::parse_as<Unpadded>, document, rules, options);
  });
}

}}}  // namespace widen
