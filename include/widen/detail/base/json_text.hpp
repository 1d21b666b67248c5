// Small JSON documents, put together from the JSON text of their parts.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "widen/detail/base/escape.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A member whose text is empty is left out.
inline std::string json_object(const std::vector<std::pair<std::string, std::string>>& members) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : members) {
    if (!value.empty()) parts.push_back(json_string(key) + ":" + value);
  }
  return "{" + join_text(parts, ",") + "}";
}

template <class Items, class Print>
std::string json_array(const Items& items, Print print) {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const auto& item : items) parts.push_back(print(item));
  return "[" + join_text(parts, ",") + "]";
}

}}}  // namespace widen
