// The tags that look like rows, by the first bytes of an XML file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/detail/parse/xml_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Calls `open(name, offset, has_attributes)` for each start tag and `close(offset)` for each end. It is for guesses,
/// so it checks nothing.
template <class Open, class Close>
void for_each_tag(std::string_view head, Open open, Close close) {
  for (std::size_t at = head.find('<'); at != std::string_view::npos && at + 1 < head.size(); at = head.find('<', at)) {
    const std::size_t name = at + 1;
    at = head.find(head.substr(at).starts_with("<!--")        ? "-->"
                   : head.substr(at).starts_with(cdata_start) ? "]]>"
                                                              : ">",
                   name);
    if (at == std::string_view::npos) break;
    if (head[name] == '/') close(at + 1);
    if (!starts_xml_name(head[name])) continue;
    std::size_t end = name;
    while (is_xml_name_byte(head[end])) ++end;
    open(head.substr(name, end - name), name - 1, head.substr(end, at - end).find('=') != std::string_view::npos);
    if (head[at - 1] == '/') close(at + 1);
  }
}

/// Finds the one element that clearly repeats, among those that no repeating element holds.
class RowTagFinder {
 public:
  /// The result is empty if there is none.
  static std::string_view find(std::string_view head) {
    RowTagFinder finder;
    for_each_tag(
        head,
        [&](std::string_view name, std::size_t at, bool has_attributes) { finder.open(name, at, has_attributes); },
        [&](std::size_t at) { finder.close(at); });
    while (finder.open_.size() > 1) finder.close(head.size());
    Uses repeating = repeating_in(finder.open_[0]);
    // A list of plain texts beside records, such as the categories of a feed, is no rival.
    const auto is_plain = [](const auto& entry) { return !entry.second.has_parts; };
    if (!std::all_of(repeating.begin(), repeating.end(), is_plain)) std::erase_if(repeating, is_plain);
    std::size_t total = 0;
    for (const auto& entry : repeating) total += entry.second.size;
    for (const auto& [name, use] : repeating) {
      if (10 * use.size >= 9 * total && 4 * use.size >= head.size()) return name;
    }
    return {};
  }

 private:
  struct Use {
    std::size_t count = 0;
    std::size_t size = 0;
    bool has_parts = false;

    void add(const Use& more) { *this = {count + more.count, size + more.size, has_parts || more.has_parts}; }
  };
  using Uses = std::map<std::string_view, Use>;

  struct Element {
    std::string_view name{};
    std::size_t begin = 0;
    bool has_attributes = false;
    Uses children{};
    std::map<std::string_view, Uses> repeating_below{};  ///< They are counted by the child that holds them.
  };

  static Uses repeating_in(Element& element) {
    Uses found;
    for (const auto& [name, use] : element.children) {
      if (use.count > 1) {
        found[name].add(use);
        continue;
      }
      for (const auto& [inner, inner_use] : element.repeating_below[name]) found[inner].add(inner_use);
    }
    return found;
  }

  void open(std::string_view name, std::size_t at, bool has_attributes) {
    if (open_.size() > deepest) {
      ++too_deep_;
    } else {
      open_.push_back({name, at, has_attributes});
    }
  }

  void close(std::size_t at) {
    if (too_deep_ != 0) {
      --too_deep_;
    } else if (open_.size() > 1) {
      Element element = std::move(open_.back());
      open_.pop_back();
      open_.back().children[element.name].add(
          {1, at - element.begin, element.has_attributes || !element.children.empty()});
      if (!element.children.empty()) open_.back().repeating_below[element.name] = repeating_in(element);
    }
  }

  static constexpr std::size_t deepest = 16;
  std::vector<Element> open_ = std::vector<Element>(1);
  std::size_t too_deep_ = 0;
};

/// A remedy that names the shallowest tags that repeat, or else the root.
inline std::string suggest_row_tags(std::string_view head) {
  struct Use {
    std::size_t depth = SIZE_MAX;
    std::size_t count = 0;
  };
  std::map<std::string_view, Use> uses;
  std::size_t depth = 0;
  const auto open = [&](std::string_view name, std::size_t /*at*/, bool /*has_attributes*/) {
    Use& use = uses[name];
    if (depth < use.depth) use = {depth, 0};
    if (depth++ == use.depth) ++use.count;
  };
  for_each_tag(head, open, [&](std::size_t /*at*/) { depth -= depth > 0 ? 1 : 0; });
  std::vector<std::pair<std::string_view, Use>> tags(uses.begin(), uses.end());
  const auto rank = [](const Use& use) { return std::tuple(use.count == 1, use.depth, SIZE_MAX - use.count); };
  sort_stably(tags, [&](const auto& a, const auto& b) { return rank(a.second) < rank(b.second); });
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min<std::size_t>(tags.size(), 3); ++i) {
    names.push_back("rowTag=" + printable(utf8_prefix(tags[i].first, 60)));
  }
  return "Name the element that is a row with rowTag; " +
         (names.empty() ? "this file begins with no element to go by" : "likely are " + join_text(names, ", "));
}

}}}  // namespace widen
