#include "expressions/json_path.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>

#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::optional<JsonPath> parse_json_path(std::string_view text) {
  if (!text.starts_with('$')) return std::nullopt;
  JsonPath path;
  for (text.remove_prefix(1); !text.empty();) {
    const bool is_quoted = text.starts_with("['");
    const std::size_t end = text[0] == '.' ? std::min(text.find_first_of(".[", 1), text.size())
                            : is_quoted    ? text.find("']", 2)
                                           : text.find(']');
    if (end == std::string_view::npos || end < 2 || (text[0] != '.' && text[0] != '[')) return std::nullopt;
    const std::string inside(is_quoted ? text.substr(2, end - 2) : text.substr(1, end - 1));
    if (text[0] == '.' || is_quoted) {
      path.push_back({JsonPathStep::To::member, inside});
    } else if (inside == "*") {
      path.push_back({JsonPathStep::To::every_item});
    } else if (std::all_of(inside.begin(), inside.end(), is_digit)) {
      path.push_back({JsonPathStep::To::item, "", std::strtoull(inside.c_str(), nullptr, 10)});
    } else {
      return std::nullopt;
    }
    text.remove_prefix(end + (text[0] == '.' ? 0 : is_quoted ? 2 : 1));
  }
  return path;
}

}}}  // namespace widen
