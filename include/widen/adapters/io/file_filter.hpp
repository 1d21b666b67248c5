// Which files of a source the options take: by name and by time.
#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "widen/adapters/io/selection.hpp"
#include "widen/columns/scalar_store.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A shell pattern, with `{a,b}`.
class Glob {
 public:
  explicit Glob(std::string_view pattern) {
    int depth = 0;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      const char c = pattern[at];
      if (c == '\\' && at + 1 < pattern.size()) {
        extended_.append(pattern.substr(at++, 2));
      } else if (c == '{' && pattern.find('}', at) != std::string_view::npos) {
        ++depth;
        extended_ += "@(";
      } else if (depth > 0 && (c == ',' || c == '}')) {
        depth -= c == '}' ? 1 : 0;
        extended_ += c == ',' ? '|' : ')';
      } else {
        extended_.append(c == '(' || c == ')' || c == '|' ? "\\" : "").append(1, c);
      }
    }
  }

  /// A pattern that matches a folder matches all that is in it. An empty one matches everything.
  bool matches(const char* path) const {
    if (extended_.empty()) return true;
    for (std::string part = path;; part.resize(part.rfind('/'))) {
      if (::fnmatch(extended_.c_str(), part.c_str(), FNM_EXTMATCH | FNM_PATHNAME) == 0) return true;
      if (part.find('/') == std::string::npos) return false;
    }
  }

 private:
  std::string extended_;
};

/// Hidden names, and those that programs give a file until it is complete.
inline bool is_passed_over(std::string_view name) {
  constexpr std::array<std::string_view, 7> endings{".tmp",        ".part",      ".partial", ".filepart",
                                                    ".crdownload", "._COPYING_", "~"};
  return is_hidden(name) ||
         std::any_of(endings.begin(), endings.end(), [&](std::string_view end) { return name.ends_with(end); });
}

class FileFilter {
 public:
  /// The options must be complete.
  static Result<FileFilter> make(const Options& options) {
    FileFilter filter(options);
    WIDEN_TRY(read_time("modifiedAfter", options.modified_after, options, filter.after_));
    WIDEN_TRY(read_time("modifiedBefore", options.modified_before, options, filter.before_));
    return filter;
  }

  bool takes(const StoredFile& file) const {
    return file.modified_micros > after_ && file.modified_micros < before_ &&
           names_.matches(file.path.c_str() + (file.path.rfind('/') + 1));
  }

 private:
  explicit FileFilter(const Options& options) : names_(options.path_glob_filter) {}

  static Status read_time(const std::string& name, const std::string& text, const Options& options,
                          std::int64_t& micros) {
    if (text.empty()) return {};
    Options iso = Options::automatic();
    iso.time_zone = options.time_zone;
    iso.zone_offset = options.zone_offset;
    Classifier classifier(iso);
    Field field{name, timestamp};
    declare(field);
    Array value(field.type);
    if (!append_constant(text, field, classifier, value) || !value.validity[0])
      return usage_error(errors::invalid_option_value, name + " cannot be " + cited(text),
                         "Give a time such as 2025-03-09T17:45:10Z");
    micros = value.at<std::int64_t>(0);
    return {};
  }

  Glob names_;
  std::int64_t after_ = INT64_MIN;
  std::int64_t before_ = INT64_MAX;
};

}}}  // namespace widen
