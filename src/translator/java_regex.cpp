#include "translator/java_regex.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "translator/value.hpp"
#include "widen/detail/base/escape.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// In Java these classes have only ASCII, and in ICU all of Unicode.
constexpr std::array<std::pair<std::string_view, std::string_view>, 16> ascii_classes{{
    {"d", "0-9"},
    {"w", "a-zA-Z0-9_"},
    {"s", R"(\x20\t-\r)"},
    {"Alpha", "a-zA-Z"},
    {"Digit", "0-9"},
    {"Alnum", "a-zA-Z0-9"},
    {"Upper", "A-Z"},
    {"Lower", "a-z"},
    {"Punct", R"(\x21-\x2F\x3A-\x40\x5B-\x60\x7B-\x7E)"},
    {"Graph", R"(\x21-\x7E)"},
    {"Print", R"(\x20-\x7E)"},
    {"Blank", R"(\x20\t)"},
    {"Cntrl", R"(\x00-\x1F\x7F)"},
    {"XDigit", "0-9a-fA-F"},
    {"Space", R"(\x20\t-\r)"},
    {"ASCII", R"(\x00-\x7F)"},
}};

/// Respells the parts of a pattern that ICU would read in another way than Java.
class RegexRespeller {
 public:
  explicit RegexRespeller(std::string_view pattern) : rest_(pattern) {}

  /// Gives nothing for a part that has no such spelling.
  std::optional<std::string> respelled() {
    while (!rest_.empty() && is_good_) {
      if (rest_[0] == '\\') {
        escape();
      } else if (rest_[0] == '[' || open_classes_ != 0) {
        in_class();
      } else {
        outside_class();
      }
    }
    return is_good_ ? std::optional(std::move(out_)) : std::nullopt;
  }

 private:
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_through(std::string_view marks) {
    return take(std::min(rest_.find_first_of(marks), rest_.size()) + 1);
  }
  bool has(char flag) const { return flags_.back().find(flag) != std::string::npos; }

  /// Without the flag u, Java ignores only the case of ASCII. A class keeps ICU from taking `ss` for `ß`.
  void literal() {
    const std::string_view character = take(std::max<std::size_t>(first_code_point(rest_).size, 1));
    const bool is_foreign = !is_ascii(character[0]) && has('i') && !has('u');
    is_good_ = is_good_ && !(is_foreign && open_classes_ != 0);
    const bool is_bare = open_classes_ != 0 || !has('i') || (is_ascii(character[0]) && !is_letter(character[0]));
    out_.append(is_bare      ? ""
                : is_foreign ? "(?-i:"
                             : "[")
        .append(character)
        .append(is_bare      ? ""
                : is_foreign ? ")"
                             : "]");
  }

  void escape() {
    const std::string_view start = take(2);
    const char letter = start.back();
    if (letter == 'Q') {
      out_.append(start).append(take(std::min(rest_.find("\\E"), rest_.size()) + 2));
      return;
    }
    const bool has_name =
        (rest_.starts_with('{') && std::string_view("pPxN").find(letter) != std::string_view::npos) || letter == 'k';
    const std::string_view tail = has_name ? take_through("}>")
                                           : take(letter == 'u'                           ? 4
                                                  : letter == 'x'                         ? 2
                                                  : lower(letter) == 'p' || letter == 'c' ? 1
                                                                                          : 0);
    const std::string name = lower(letter) != 'p' ? std::string(1, lower(letter))
                             : has_name           ? std::string(tail.substr(1, tail.size() - 2))
                                                  : std::string(tail);
    const auto known = std::find_if(ascii_classes.begin(), ascii_classes.end(),
                                    [&](const auto& entry) { return entry.first == name; });
    if (known != ascii_classes.end()) {
      out_.append(letter == lower(letter) ? "[" : "[^").append(known->second).append("]");
    } else if (lower(letter) == 'p') {
      out_.append(start).append("{" + name + "}");
    } else {
      // Java refuses the other letters, or knows them only outside a class.
      is_good_ = !is_letter(letter) || std::string_view("tnrfaecxuhHvVN").find(letter) != std::string_view::npos ||
                 (open_classes_ == 0 && std::string_view("bBAGZzRXk").find(letter) != std::string_view::npos);
      out_.append(start).append(tail);
    }
  }

  void in_class() {
    if (rest_[0] == '[') {
      ++open_classes_;
      out_ += take(rest_.starts_with("[^") ? 2 : 1);
      if (rest_.starts_with(']') || rest_.starts_with('-')) out_.append("\\").append(take(1));
    } else if (rest_[0] == ']') {
      --open_classes_;
      out_ += take(1);
    } else if (rest_.starts_with("&&")) {
      out_ += take(2);
    } else if (std::string_view(":&{}$").find(rest_[0]) != std::string_view::npos ||
               (rest_[0] == '-' && (out_.ends_with(']') || out_.ends_with('-')) && !out_.ends_with("\\]"))) {
      // ICU would take `[:alpha:]` for a name, and `[\w-.]` for a difference of sets.
      out_.append("\\").append(take(1));
    } else {
      literal();
    }
  }

  void outside_class() {
    if (rest_[0] == '.' && !has('s')) {
      take(1);
      out_ += R"([^\n\r\x85\u2028\u2029])";
    } else if (rest_[0] == '}') {
      out_.append("\\").append(take(1));
    } else if (rest_[0] == '{') {
      out_ += take_through("}");
    } else if (rest_[0] == '(') {
      group();
    } else {
      if (rest_[0] == ')' && flags_.size() > 1) flags_.pop_back();
      literal();
    }
  }

  void group() {
    flags_.push_back(flags_.back());
    const bool has_flags = rest_.starts_with("(?") && rest_.size() > 2 && (is_letter(rest_[2]) || rest_[2] == '-');
    const bool has_name = rest_.starts_with("(?<") && rest_.size() > 3 && is_letter(rest_[3]);
    const std::string_view head = has_flags ? take_through(":)") : has_name ? take_through(">") : take(1);
    out_ += head;
    if (!has_flags) return;
    if (head.ends_with(')')) flags_.pop_back();
    for (std::size_t at = 2; at + 1 < head.size(); ++at) {
      is_good_ = is_good_ && std::string_view("imsu-").find(head[at]) != std::string_view::npos;
      std::erase(flags_.back(), head[at]);
      if (at < head.find('-')) flags_.back() += head[at];
    }
  }

  std::string_view rest_;
  std::string out_;
  std::vector<std::string> flags_{""};  ///< Each open group has its own.
  std::size_t open_classes_ = 0;
  bool is_good_ = true;
};

}  // namespace

Result<JavaRegex> JavaRegex::compile(std::string_view pattern) {
  const std::optional<std::string> respelled = RegexRespeller(pattern).respelled();
  if (!respelled)
    return lacking("a flag or an escape of the pattern " + cited(pattern),
                   "Keep to the flags i, m, s and u, and write (?iu) for letters outside ASCII");
  JavaRegex regex;
  regex.state_->pattern = pattern;
  UErrorCode status = U_ZERO_ERROR;
  // ICU takes no empty pattern.
  regex.state_->matcher = std::make_unique<icu::RegexMatcher>(
      icu::UnicodeString::fromUTF8(pattern.empty() ? "(?:)" : *respelled), 0, status);
  // A step of ICU is 10,000 of its operations, so this is a few seconds for one value.
  constexpr std::int32_t most_steps = 20'000;
  constexpr std::int32_t most_stack_bytes = 256 << 20;
  if (U_SUCCESS(status) != 0) regex.state_->matcher->setTimeLimit(most_steps, status);
  if (U_SUCCESS(status) != 0) regex.state_->matcher->setStackLimit(most_stack_bytes, status);
  if (U_FAILURE(status) != 0)
    return invalid_argument(cited(pattern) + " is no regular expression (" + u_errorName(status) + ")",
                            "Mend it. In a string, a backslash is written twice");
  return regex;
}

void JavaRegex::reset(std::string_view text) {
  state_->text = icu::UnicodeString::fromUTF8(text);
  state_->matcher->reset(state_->text);
}

Result<bool> JavaRegex::find() {
  UErrorCode status = U_ZERO_ERROR;
  const bool is_found = state_->matcher->find(status) != 0;
  if (U_SUCCESS(status) != 0) return is_found;
  return lacking("a match of " + cited(state_->pattern) + " that takes this long (" + u_errorName(status) + ")",
                 "Write it without a repetition inside another");
}

std::int32_t JavaRegex::begin(std::int32_t group) const {
  UErrorCode status = U_ZERO_ERROR;
  const std::int32_t position = state_->matcher->start(group, status);
  return U_SUCCESS(status) != 0 ? position : -1;
}

std::int32_t JavaRegex::end(std::int32_t group) const {
  UErrorCode status = U_ZERO_ERROR;
  const std::int32_t position = state_->matcher->end(group, status);
  return U_SUCCESS(status) != 0 ? position : -1;
}

std::string JavaRegex::between(std::int32_t first, std::int32_t last) const {
  std::string text;
  if (first >= 0) state_->text.tempSubStringBetween(first, last).toUTF8String(text);
  return text;
}

}}}}  // namespace widen
