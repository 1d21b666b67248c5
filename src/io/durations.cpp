#include "io/durations.hpp"

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <system_error>

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Expectation read_duration(std::string_view text, std::chrono::milliseconds& field) {
  struct Unit {
    std::string_view symbol;
    std::string_view word;
    std::chrono::milliseconds length;
  };
  using namespace std::chrono;
  constexpr std::array<Unit, 6> units{{{"ms", "millisecond", 1ms},
                                       {"s", "second", 1s},
                                       {"m", "minute", 1min},
                                       {"h", "hour", 1h},
                                       {"d", "day", days(1)},
                                       {"w", "week", weeks(1)}}};
  constexpr milliseconds longest = days(36'500);
  std::uint32_t count = 0;
  const auto [rest, failure] = std::from_chars(text.data(), text.data() + text.size(), count);
  const std::string name = fold_case(trim(text.substr(static_cast<std::size_t>(rest - text.data()))));
  for (const Unit& unit : units) {
    const bool is_meant = name == unit.symbol || name == unit.word || name == std::string(unit.word) + "s";
    if (failure != std::errc{} || !is_meant || unit.length * count > longest) continue;
    field = unit.length * count;
    return {};
  }
  return "a length of time, such as 10 seconds or 30 days";
}

}}}  // namespace widen
