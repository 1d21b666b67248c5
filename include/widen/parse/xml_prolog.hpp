// What the first bytes of an XML file tell before it is parsed: its encoding, and the tags that look like rows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "widen/base/escape.hpp"
#include "widen/parse/xml_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// By XML's rules: a byte order mark, or the declaration. Empty means UTF-8.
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

/// A remedy that names the shallowest tags that repeat, or else the root. It only advises, so it checks nothing.
inline std::string suggest_row_tags(std::string_view head) {
  struct Use {
    std::size_t depth = SIZE_MAX;
    std::size_t count = 0;
  };
  std::map<std::string_view, Use> uses;
  std::size_t depth = 0;
  for (std::size_t at = head.find('<'); at != std::string_view::npos && at + 1 < head.size(); at = head.find('<', at)) {
    const std::size_t name = at + 1;
    at = head.find(head.substr(at).starts_with("<!--")        ? "-->"
                   : head.substr(at).starts_with(cdata_start) ? "]]>"
                                                              : ">",
                   name);
    if (at == std::string_view::npos) break;
    if (head[name] == '/' && depth > 0) --depth;
    if (!starts_xml_name(head[name])) continue;
    std::size_t end = name;
    while (is_xml_name_byte(head[end])) ++end;
    Use& use = uses[head.substr(name, end - name)];
    if (depth < use.depth) use = {depth, 0};
    if (depth == use.depth) ++use.count;
    if (head[at - 1] != '/') ++depth;
  }
  std::vector<std::pair<std::string_view, Use>> tags(uses.begin(), uses.end());
  const auto rank = [](const Use& use) { return std::tuple(use.count == 1, use.depth, SIZE_MAX - use.count); };
  std::stable_sort(tags.begin(), tags.end(),
                   [&](const auto& a, const auto& b) { return rank(a.second) < rank(b.second); });
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min<std::size_t>(tags.size(), 3); ++i) {
    names.push_back("rowTag=" + printable(utf8_prefix(tags[i].first, 60)));
  }
  return "Name the element that is a row with rowTag" + (names.empty() ? "" : "; likely are " + join_text(names, ", "));
}

}}}  // namespace widen
