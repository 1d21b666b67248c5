// The encoding that the first bytes of an XML file tell.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "widen/detail/parse/xml_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Finds the encoding by XML's rules: a byte order mark, or the declaration. Empty means UTF-8.
inline std::string declared_xml_encoding(std::string_view head) {
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return "UTF-16";
  if (!head.starts_with("<?xml")) return {};
  head = head.substr(0, head.find("?>"));
  const std::size_t open = head.find_first_of("\"'", head.find("encoding"));
  if (open == std::string_view::npos) return {};
  const std::string_view name = head.substr(open + 1, head.find(head[open], open + 1) - open - 1);
  // A declaration that can be read byte by byte is not in UTF-16: the file was converted and its first line was not.
  return equal_ignoring_case(name.substr(0, 6), "UTF-16") ? "" : std::string(name);
}

}}}  // namespace widen
