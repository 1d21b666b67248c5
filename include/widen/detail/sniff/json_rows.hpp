// Looks at the head of a JSON document for the arrays that may hold its rows. It only suggests, so it checks nothing.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/base/column_names.hpp"
#include "widen/detail/parse/clues.hpp"
#include "widen/detail/parse/decode.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A name as `rowPath` spells it.
inline std::string row_path_step(const std::string& name) {
  if (!name.empty() && name != "$" && name != "*" && name.find_first_of(".`") == std::string::npos) return name;
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + "`";
}

/// `data.items`, which may begin with `$`. A name with a point stands in backticks.
inline std::vector<std::string> row_path_steps(std::string_view path) {
  if (path.empty() || path == "$") return {};
  if (path.starts_with("$.")) path.remove_prefix(2);
  std::vector<std::string> steps(1);
  bool is_quoted = false;
  for (std::size_t at = 0; at < path.size(); ++at) {
    if (path[at] == '`' && !(is_quoted && path.substr(at).starts_with("``"))) {
      is_quoted = !is_quoted;
    } else if (path[at] == '.' && !is_quoted) {
      steps.emplace_back();
    } else {
      steps.back() += path[at];
      if (path[at] == '`') ++at;
    }
  }
  return steps;
}

/// Tells whether the last step of a `rowPath` is `*`, which takes the members of an object as the rows.
constexpr bool has_keyed_rows(std::string_view path) { return path == "*" || path.ends_with(".*"); }

/// Tells whether a member of this name is about paging or status, and so no data of its own.
inline bool is_about_paging(std::string_view name) {
  constexpr std::array<std::string_view, 33> names{"totalresults", "incompleteresults",
                                                   "total",        "count",
                                                   "size",         "offset",
                                                   "limit",        "start",
                                                   "skip",         "from",
                                                   "first",        "last",
                                                   "self",         "href",
                                                   "status",       "statuscode",
                                                   "ok",           "success",
                                                   "code",         "message",
                                                   "error",        "errors",
                                                   "warnings",     "took",
                                                   "timedout",     "done",
                                                   "object",       "kind",
                                                   "etag",         "type",
                                                   "crs",          "bbox",
                                                   "version"};
  constexpr std::array<std::string_view, 14> parts{"page",   "paging",     "pagina",    "next",     "prev",
                                                   "cursor", "token",      "more",      "link",     "meta",
                                                   "@odata", "totalcount", "totalsize", "requestid"};
  std::string key = name_key(name);
  if (key.starts_with('_')) key.erase(0, 1);
  return std::count(names.begin(), names.end(), key) != 0 ||
         std::any_of(parts.begin(), parts.end(),
                     [&](std::string_view part) { return key.starts_with(part) || key.ends_with(part); });
}

class JsonOutline {
 public:
  /// This is as much of a document as is looked at.
  static constexpr std::size_t sample = std::size_t{1} << 20U;

  /// `text` begins with a value, and may be cut anywhere.
  explicit JsonOutline(std::string_view text) : text_(text.substr(0, sample)) { take_value({}, 0, false); }

  bool has_rows_in_an_array() const { return !arrays_.empty(); }

  /// Gives the path of the one array of objects, if all beside it is paging and status, or is small beside a long
  /// array. Otherwise the document is a record of its own, such as an order with its items.
  std::string clear_path() const {
    const auto rows = std::max_element(arrays_.begin(), arrays_.end(),
                                       [](const Found& a, const Found& b) { return a.size < b.size; });
    const auto is_rival = [&](const Found& array) { return &array != &*rows && !array.is_paging; };
    if (rows == arrays_.end() || !rows->has_objects || std::any_of(arrays_.begin(), arrays_.end(), is_rival)) return {};
    // The sections of a file of settings are keyed objects too.
    const std::size_t many = has_keyed_rows(rows->path) ? 10 * long_array : long_array;
    const bool is_long = rows->items >= many || (at_ == sample && rows->items > 1);
    const bool has_only_paging = !has_data_ && !has_keyed_rows(rows->path);
    return has_only_paging || (is_long && 10 * (at_ - rows->size) <= at_ + 1000) ? rows->path : "";
  }

  /// The arrays of objects or of arrays, if they are most of the document.
  std::set<std::string> possible_paths() const {
    std::set<std::string> paths;
    std::size_t size = 0;
    for (const Found& array : arrays_) {
      paths.insert(array.path);
      size += array.size;
    }
    return 2 * size > at_ ? paths : std::set<std::string>();
  }

 private:
  static constexpr std::size_t deepest = 8;
  static constexpr std::size_t long_array = 20;

  struct Found {
    std::string path;
    bool has_objects;
    std::size_t size;
    std::size_t items;
    bool is_paging;
  };

  char peek() {
    while (at_ < text_.size() && is_space(text_[at_])) ++at_;
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  void skip_string() {
    for (++at_; at_ < text_.size() && text_[at_] != '"';) at_ += text_[at_] == '\\' ? 2U : 1U;
    at_ = std::min(at_ + 1, text_.size());
  }

  /// Skips up to the comma or the bracket behind it, and gives the number of its items.
  std::size_t skip_value() {
    std::size_t items = 1;
    for (std::size_t depth = 0; at_ < text_.size();) {
      const char c = text_[at_];
      if (depth == 0 && (c == ',' || c == '}' || c == ']')) break;
      items += depth == 1 && c == ',' ? 1 : 0;
      if (c == '{' || c == '[') ++depth;
      if (c == '}' || c == ']') --depth;
      if (c == '"') {
        skip_string();
      } else {
        ++at_;
      }
    }
    return items;
  }

  /// Gives none if it has an escape that is cut or wrong, or a character that a terminal would act on.
  std::optional<std::string> take_key() {
    const std::size_t begin = at_ + 1;
    skip_string();
    if (at_ == text_.size()) return std::nullopt;
    const std::string_view inner = text_.substr(begin, at_ - begin - 1);
    for (std::size_t i = inner.find('\\'); i != std::string_view::npos; i = inner.find('\\', i)) {
      const std::size_t size = json_escape(inner.data() + i).size;
      if (size == 0) return std::nullopt;
      i += size;
    }
    std::string name;
    unescape_json(inner, name);
    return printable(name) == name ? std::optional(name) : std::nullopt;
  }

  void take_members(const std::string& path, std::size_t depth, bool is_paging) {
    const std::size_t begin = at_;
    const std::size_t arrays_before = arrays_.size();
    const bool had_data = has_data_;
    const std::string prefix = path + (depth == 0 ? "" : ".");
    std::size_t objects = 0;
    bool has_only_objects = true;
    do {
      ++at_;
      const std::optional<std::string> name = peek() == '"' ? take_key() : std::nullopt;
      if (!name || peek() != ':') break;
      ++at_;
      has_only_objects = has_only_objects && (peek() == '{' || at_ == text_.size());
      ++objects;
      if (has_only_objects && objects > long_array) {
        skip_value();
      } else {
        take_value(prefix + row_path_step(*name), depth + 1, is_paging || is_about_paging(*name));
      }
    } while (peek() == ',');
    if (peek() == '}') ++at_;
    if (!has_only_objects || objects < long_array) return;
    arrays_.resize(arrays_before);
    has_data_ = had_data;
    arrays_.push_back({prefix + "*", true, at_ - begin, objects, is_paging});
  }

  void take_value(const std::string& path, std::size_t depth, bool is_paging) {
    const char first = peek();
    const std::size_t begin = at_;
    if (first == '{' && depth < deepest) return take_members(path, depth, is_paging);
    const std::size_t item = first == '[' ? text_.find_first_not_of(" \t\r\n", at_ + 1) : std::string_view::npos;
    const char first_item = item == std::string_view::npos ? '\0' : text_[item];
    const std::size_t items = skip_value();
    if (first_item == '{' || first_item == '[') {
      arrays_.push_back({path, first_item == '{', at_ - begin, items, is_paging});
    } else if (first != 'n' && first_item != ']') {
      has_data_ = has_data_ || !is_paging;
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::vector<Found> arrays_;
  bool has_data_ = false;  ///< A value outside the arrays is about more than paging and status.
};

}}}  // namespace widen
