#include "io/glob.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "io/locations.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Hidden names, those that programs give a file until it is complete, and those of the files by which Excel locks one.
bool is_passed_over(std::string_view name) {
  constexpr std::array<std::string_view, 7> endings{".tmp",        ".part",      ".partial", ".filepart",
                                                    ".crdownload", "._COPYING_", "~"};
  return name.starts_with('.') || name.starts_with("~$") ||
         (name.starts_with('_') && name.find('=') == std::string_view::npos) ||
         std::any_of(endings.begin(), endings.end(), [&](std::string_view end) { return name.ends_with(end); });
}

}  // namespace

Result<Glob> Glob::parse(const std::string& pattern) {
  constexpr std::size_t most_choices = 10'000;
  Glob glob;
  glob.choices_.clear();
  for (std::vector<std::string> left{pattern}; !left.empty();) {
    const std::string next = std::move(left.back());
    left.pop_back();
    if (!expand_braces(next, left)) glob.add_choice(next);
    if (left.size() + glob.choices_.size() > most_choices)
      return invalid_value("A pattern", cited(pattern), "one with up to 10000 choices");
  }
  return glob;
}

std::optional<Glob::Match> Glob::match(std::string_view path, bool hides) const {
  std::optional<Match> partial;
  for (std::size_t choice = 0; choice < choices_.size(); ++choice) {
    const std::vector<std::string>& parts = choices_[choice];
    std::size_t depth = 0;
    bool matches = true;
    for (std::size_t at = 0, end = 0; matches && at < path.size(); at = end + 1, ++depth) {
      end = std::min(path.find('/', at), path.size());
      const std::string_view name = path.substr(at, end - at);
      const bool has_part = depth < parts.size();
      matches = (!hides || !is_passed_over(name) || (has_part && is_passed_over(parts[depth]))) &&
                (!has_part || ::fnmatch(parts[depth].c_str(), std::string(name).c_str(), 0) == 0);
    }
    if (matches && depth >= parts.size())
      return Match{choice, false, depth == parts.size() && depth != 0 && !parts.back().ends_with('*')};
    if (matches) partial = Match{choice, true};
  }
  return partial;
}

bool Glob::takes(std::string_view path, bool hides) const {
  return !match(path, hides).value_or(Match{0, true}).is_partial;
}

void Glob::add_choice(const std::string& pattern) {
  std::vector<std::string>& parts = choices_.emplace_back();
  for (const std::filesystem::path& part : std::filesystem::path(pattern).relative_path()) {
    if (!part.empty() && part != ".") parts.push_back(part);
  }
}

bool Glob::expand_braces(const std::string& pattern, std::vector<std::string>& out) {
  std::vector<std::size_t> marks;
  for (std::size_t at = 0, depth = 0; at < pattern.size(); at += pattern[at] == '\\' ? 2U : 1U) {
    const char c = pattern[at];
    if (c == '{' ? depth++ == 0 : depth == 1 && (c == ',' || c == '}')) marks.push_back(at);
    if (c != '}' || depth == 0 || --depth != 0) continue;
    for (std::size_t i = marks.size() - 1; i-- > 0;)
      out.push_back(pattern.substr(0, marks[0])
                        .append(pattern, marks[i] + 1, marks[i + 1] - marks[i] - 1)
                        .append(pattern, at + 1));
    return true;
  }
  return false;
}

Result<PathPattern> PathPattern::parse(const std::string& pattern) {
  PathPattern parsed;
  parsed.text_ = pattern;
  parsed.is_absolute_ = is_in_store(pattern) || pattern.starts_with('/');
  WIDEN_ASSIGN(parsed.glob_, Glob::parse(is_in_store(pattern) ? pattern.substr(pattern.find('/')) : pattern));
  return parsed;
}

bool PathPattern::takes(std::string_view path) const {
  if (path == text_) return true;
  if (is_in_store(path)) path.remove_prefix(path.find('/') + 1);
  if (is_absolute_) return glob_.takes(path.substr(path.starts_with('/') ? 1 : 0));
  for (std::size_t begin = path.starts_with('/') ? 1 : 0;; begin = path.find('/', begin) + 1) {
    const std::string_view end = path.substr(begin);
    const std::size_t last = end.rfind('/');
    if (glob_.takes(end) && (last == std::string_view::npos || !glob_.takes(end.substr(0, last)))) return true;
    if (last == std::string_view::npos) return false;
  }
}

}}}  // namespace widen
