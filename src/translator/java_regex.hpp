// Java's regular expressions, which Spark has. ICU runs them, since its syntax and its way of matching are nearly the
// same.
#pragma once

#include <unicode/regex.h>
#include <cstdint>
#include <memory>

#include <string>
#include <string_view>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

class JavaRegex {
 public:
  static Result<JavaRegex> compile(std::string_view pattern);

  /// Starts on another text.
  void reset(std::string_view text);

  /// Goes on to the next match. It fails if that takes too long, as a pattern such as `(a+)+$` can.
  Result<bool> find();

  std::int32_t groups() const { return state_->matcher->groupCount(); }

  // Positions count the units of UTF-16, as Java's do. Those of a group that took no part are -1.
  std::int32_t begin(std::int32_t group = 0) const;
  std::int32_t end(std::int32_t group = 0) const;
  std::int32_t size() const { return state_->text.length(); }

  /// Gives the empty text for a group that took no part.
  std::string between(std::int32_t first, std::int32_t last) const;
  std::string group(std::int32_t number) const { return between(begin(number), end(number)); }

 private:
  struct State {
    std::string pattern;
    icu::UnicodeString text;
    std::unique_ptr<icu::RegexMatcher> matcher;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}}}}  // namespace widen
