// Which names in a folder are data, and which of them a pattern picks.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A shell pattern for relative paths, with `{a,b}`. One that matches a folder matches all that is in it, and so the
/// empty one matches everything.
class Glob {
 public:
  static Result<Glob> parse(const std::string& pattern);

  struct Match {
    std::size_t choice = 0;   ///< The choices count in the order of the braces.
    bool is_partial = false;  ///< The pattern goes on, so only what is below the path can match.
    bool is_named = false;    ///< The pattern spells the end of the file's own name, as `*.txt` does.
  };

  /// With `hides`, a name that is passed over matches only a part of the pattern that is such a name too, as `_*` is.
  std::optional<Match> match(std::string_view path, bool hides) const;

  bool takes(std::string_view path, bool hides = false) const;

 private:
  void add_choice(const std::string& pattern);

  /// Adds a pattern for each item of the first braces, the last first. It gives false if there are none.
  static bool expand_braces(const std::string& pattern, std::vector<std::string>& out);

  std::vector<std::vector<std::string>> choices_{1};  ///< Each is the parts between its slashes.
};

/// A pattern for the whole paths of files. A relative one matches the end of a path, in whole names. An absolute one,
/// or a URL, also matches what is below it.
class PathPattern {
 public:
  static Result<PathPattern> parse(const std::string& pattern);

  bool takes(std::string_view path) const;

 private:
  std::string text_;
  Glob glob_;
  bool is_absolute_ = false;
};

}}}  // namespace widen
