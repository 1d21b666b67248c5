// The tags that look like rows, by the first bytes of an XML file.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "widen/detail/base/sorting.hpp"
#include "widen/detail/parse/xml_scanner.hpp"
#include "widen/detail/values/clues.hpp"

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

/// Finds the outermost element that could be a record.
class RowTagFinder {
 public:
  /// `is_whole` says that the head is all of the document.
  RowTagFinder(std::string_view head, bool is_whole) : size_(head.size()), is_whole_(is_whole) {
    for_each_tag(
        head, [&](std::string_view name, std::size_t at, bool has_attributes) { open(name, at, has_attributes); },
        [&](std::size_t at) { close(at); });
    while (open_.size() > 1) close(head.size());
  }

  /// Gives the tag behind three digits, by which the best of the tags of several files sorts first; or nothing. A tag
  /// that repeats comes before that of a single record, which proves nothing of other files, and then the outer before
  /// the inner.
  std::string ranked_tag() const {
    if (kinds_[0].children.size() != 1) return {};
    const std::size_t root = kinds_[0].children.begin()->second;
    std::vector<std::size_t> repeating;
    list_repeating(root, repeating);
    // A list of plain texts beside records, such as the categories of a feed, is no rival.
    const auto is_plain = [&](std::size_t kind) { return !kinds_[kind].has_parts(); };
    if (!std::all_of(repeating.begin(), repeating.end(), is_plain)) std::erase_if(repeating, is_plain);
    std::map<std::string_view, std::size_t> sizes;
    std::size_t total = 0;
    for (const std::size_t kind : repeating) {
      sizes[kinds_[kind].name] += kinds_[kind].size;
      total += kinds_[kind].size;
    }
    for (const std::size_t kind : repeating) {
      const std::size_t size = sizes[kinds_[kind].name];
      const std::size_t record = record_around(kind);
      // A list of plain texts beside other values belongs to one record.
      const bool is_field = is_plain(kind) && kinds_[kinds_[kind].parent].children.size() > 1 && is_whole_ &&
                            kinds_[kind].count < long_list;
      if (10 * size >= 9 * total && (4 * size >= size_ || record != kind) && !is_field) return ranked(record, true);
    }
    std::size_t record = root;
    while (kinds_[record].children.size() == 1 && kinds_[kinds_[record].children.begin()->second].has_parts())
      record = kinds_[record].children.begin()->second;
    const bool is_record = record == root ? has_own_values(root) : repeating.empty() || has_own_values(record);
    return is_whole_ && is_record ? ranked(record, false) : "";
  }

 private:
  static constexpr std::size_t deepest = 16;
  static constexpr std::size_t long_list = 5;

  /// Stands for all the elements with one path.
  struct Kind {
    std::string_view name{};
    std::size_t parent = 0;
    std::size_t depth = 0;
    std::size_t count = 0;
    std::size_t size = 0;
    bool has_attributes = false;
    std::map<std::string_view, std::size_t> children{};

    bool has_parts() const { return has_attributes || !children.empty(); }
  };

  void list_repeating(std::size_t kind, std::vector<std::size_t>& found) const {
    for (const auto& child : kinds_[kind].children)
      kinds_[child.second].count > 1 ? found.push_back(child.second) : list_repeating(child.second, found);
  }

  bool has_own_values(std::size_t kind) const {
    return std::any_of(kinds_[kind].children.begin(), kinds_[kind].children.end(), [&](const auto& child) {
      return kinds_[child.second].count == 1 && kinds_[child.second].children.empty();
    });
  }

  /// Gives the outermost element around a list that is a record of which this file has only one, as is the `order` in
  /// `orders`; or else the list's own.
  std::size_t record_around(std::size_t list) const {
    constexpr std::array<std::string_view, 8> wrappers{"channel", "data",     "body",  "result",
                                                       "results", "response", "items", "list"};
    std::size_t record = list;
    for (std::size_t kind = kinds_[list].parent; kinds_[kind].depth > 1; kind = kinds_[kind].parent) {
      const Kind& parent = kinds_[kinds_[kind].parent];
      const std::string name = fold_case(local_name(kinds_[kind].name));
      const std::string outer = fold_case(local_name(parent.name));
      const bool is_named_as_one = outer == name + "s" || outer == name + "es" || outer == name + "list" ||
                                   outer == name + "_list" || outer == name.substr(0, name.size() - 1) + "ies";
      const bool is_built_as_one = parent.children.size() == 1 && has_own_values(kind) &&
                                   kinds_[list].count < long_list && bit_among(wrappers, name) == 0;
      if ((is_named_as_one && kinds_[kind].children.size() + (kinds_[kind].has_attributes ? 1 : 0) > 1 && is_whole_) ||
          is_built_as_one)
        record = kind;
    }
    return record;
  }

  std::string ranked(std::size_t kind, bool repeats) const {
    return std::to_string((repeats ? 100 : 200) + kinds_[kind].depth).append(kinds_[kind].name);
  }

  void open(std::string_view name, std::size_t at, bool has_attributes) {
    if (open_.size() > deepest) {
      ++too_deep_;
      return;
    }
    const std::size_t parent = open_.back().first;
    const std::size_t kind = kinds_[parent].children.emplace(name, kinds_.size()).first->second;
    if (kind == kinds_.size()) kinds_.push_back({name, parent, open_.size()});
    ++kinds_[kind].count;
    kinds_[kind].has_attributes = kinds_[kind].has_attributes || has_attributes;
    open_.emplace_back(kind, at);
  }

  void close(std::size_t at) {
    if (too_deep_ != 0) {
      --too_deep_;
    } else if (open_.size() > 1) {
      kinds_[open_.back().first].size += at - open_.back().second;
      open_.pop_back();
    }
  }

  std::size_t size_;
  bool is_whole_;
  std::vector<Kind> kinds_ = std::vector<Kind>(1);                 ///< The first stands for the document.
  std::vector<std::pair<std::size_t, std::size_t>> open_{{0, 0}};  ///< Each is a kind and the offset of its start tag.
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
