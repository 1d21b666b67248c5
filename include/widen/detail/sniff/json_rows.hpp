// Looks at the head of a JSON document for the arrays that may hold its rows. It only suggests, so it checks nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/parse/clues.hpp"
#include "widen/detail/parse/decode.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A name as `rowPath` spells it.
inline std::string row_path_step(const std::string& name) {
  if (!name.empty() && name != "$" && name.find_first_of(".`") == std::string::npos) return name;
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

class JsonOutline {
 public:
  /// This is as much of a document as is looked at.
  static constexpr std::size_t sample = std::size_t{1} << 20U;

  /// `text` begins with a value, and may be cut anywhere.
  explicit JsonOutline(std::string_view text) : text_(text.substr(0, sample)) { take_value({}, 0); }

  bool has_objects_in_an_array() const {
    return std::any_of(arrays_.begin(), arrays_.end(), [](const Found& array) { return array.has_objects; });
  }

  /// The result is empty unless one array has objects, and what stands beside it is no more than an envelope.
  std::string clear_path() const {
    constexpr std::size_t most_in_an_envelope = 30;
    const auto has_objects = [](const Found& array) { return array.has_objects; };
    const auto found = std::find_if(arrays_.begin(), arrays_.end(), has_objects);
    if (std::count_if(arrays_.begin(), arrays_.end(), has_objects) != 1) return {};
    return other_values_ <= most_in_an_envelope || 2 * found->size > at_ ? found->path : "";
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

  struct Found {
    std::string path;
    bool has_objects;
    std::size_t size;
  };

  char peek() {
    while (at_ < text_.size() && is_space(text_[at_])) ++at_;
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  void skip_string() {
    for (++at_; at_ < text_.size() && text_[at_] != '"';) at_ += text_[at_] == '\\' ? 2U : 1U;
    at_ = std::min(at_ + 1, text_.size());
  }

  /// Skips up to the comma or the bracket behind it.
  void skip_value() {
    for (std::size_t depth = 0; at_ < text_.size();) {
      const char c = text_[at_];
      if (depth == 0 && (c == ',' || c == '}' || c == ']')) return;
      if (c == '{' || c == '[') ++depth;
      if (c == '}' || c == ']') --depth;
      if (c == '"') {
        skip_string();
      } else {
        ++at_;
      }
    }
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

  void take_value(const std::string& path, std::size_t depth) {
    const char first = peek();
    const std::size_t begin = at_;
    if (first == '{' && depth < deepest) {
      do {
        ++at_;
        const std::optional<std::string> name = peek() == '"' ? take_key() : std::nullopt;
        if (!name || peek() != ':') break;
        ++at_;
        take_value(path + (depth == 0 ? "" : ".") + row_path_step(*name), depth + 1);
      } while (peek() == ',');
      if (peek() == '}') ++at_;
      return;
    }
    const std::size_t item = first == '[' ? text_.find_first_not_of(" \t\r\n", at_ + 1) : std::string_view::npos;
    skip_value();
    if (item != std::string_view::npos && (text_[item] == '{' || text_[item] == '[')) {
      arrays_.push_back({path, text_[item] == '{', at_ - begin});
    } else {
      ++other_values_;
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::vector<Found> arrays_;
  std::size_t other_values_ = 0;
};

}}}  // namespace widen
