// Paths into JSON text, as `get_json_object` and `column:path` spell them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct JsonPathStep {
  enum class To : std::uint8_t { member, member_in_any_case, item, every_item };
  To kind = To::member;
  std::string name{};
  std::uint64_t index = 0;

  friend bool operator==(const JsonPathStep&, const JsonPathStep&) = default;
};

using JsonPath = std::vector<JsonPathStep>;

/// Reads a path such as `$.a['b c'][0]`.
std::optional<JsonPath> parse_json_path(std::string_view text);

}}}  // namespace widen
