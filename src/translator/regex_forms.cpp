// The functions that take a regular expression.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "translator/forms.hpp"
#include "translator/java_regex.hpp"
#include "widen/detail/base/escape.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

/// Gives the regular expression of the second argument, at the start of a text.
Result<JavaRegex*> regex_on(const Row& row, std::string_view text) {
  Result<JavaRegex*> regex = row.remembered(row.text(1), JavaRegex::compile);
  if (regex) (*regex)->reset(text);
  return regex;
}

/// Calls `visit` at each match, for as long as that gives true.
template <class Visit>
Status for_each_match(JavaRegex& regex, Visit visit) {
  while (true) {
    WIDEN_ASSIGN(const bool is_found, regex.find());
    WIDEN_ASSIGN(const bool goes_on, is_found ? Result<bool>(visit()) : false);
    if (!goes_on) return {};
  }
}

Error no_such_group(const std::string& group) {
  return invalid_argument("The pattern has no group " + cited(group),
                          "Put that part in parentheses. The whole match is group 0");
}

Outcome first_match(const Row& row) {
  WIDEN_ASSIGN(JavaRegex* const regex, regex_on(row, row.text(0)));
  WIDEN_ASSIGN(const bool is_found, regex->find());
  if (row.result == boolean) return is_found;
  if (row.result == int32) return is_found ? regex->begin() + 1 : 0;
  return is_found && regex->end() != regex->begin() ? Value(regex->group(0)) : Value();
}

Outcome extracted(const Row& row) {
  WIDEN_ASSIGN(JavaRegex* const regex, regex_on(row, row.text(0)));
  const auto group = static_cast<std::int32_t>(row.integer(2, row.result == int32 ? 0 : 1));
  Values found;
  WIDEN_TRY(for_each_match(*regex, [&]() -> Result<bool> {
    if (group < 0 || group > regex->groups()) return no_such_group(std::to_string(group));
    found.emplace_back(regex->group(group));
    return row.result != string;
  }));
  if (row.result == string) return found.empty() ? "" : found[0].text();
  return row.result == int32 ? Value(found.size()) : Value(std::move(found));
}

/// In a replacement, `$1` stands for a group, and a backslash takes the next character as it is.
Status append_replacement(std::string& out, std::string_view replacement, const JavaRegex& regex) {
  for (std::size_t at = 0; at < replacement.size(); ++at) {
    const char first = replacement[at];
    if ((first == '\\' || first == '$') && ++at == replacement.size())
      return invalid_argument("The replacement " + cited(replacement) + " ends too early",
                              "Put a backslash before a $ or a backslash that is meant");
    if (first != '$') {
      out += replacement[at];
      continue;
    }
    std::int32_t group = replacement[at] - '0';
    if (!is_digit(replacement[at]) || group > regex.groups()) return no_such_group(std::string(replacement));
    while (at + 1 < replacement.size() && is_digit(replacement[at + 1]) &&
           group * 10 + (replacement[at + 1] - '0') <= regex.groups())
      group = group * 10 + (replacement[++at] - '0');
    out += regex.group(group);
  }
  return check_result_size(out.size());
}

Outcome replaced_matches(const Row& row) {
  if (row.integer(3, 1) != 1) return lacking("a position in regexp_replace", "Replace in a substring");
  WIDEN_ASSIGN(JavaRegex* const regex, regex_on(row, row.text(0)));
  std::string out;
  std::int32_t done = 0;
  WIDEN_TRY(for_each_match(*regex, [&]() -> Result<bool> {
    out += regex->between(std::exchange(done, regex->end()), regex->begin());
    const Status appended = append_replacement(out, row.text(2), *regex);
    return appended ? Result<bool>(true) : appended.error();
  }));
  return out + regex->between(done, regex->size());
}

/// A limit above 0 is the most pieces that there may be. An empty match at the start gives no piece.
Result<Values> split_by(JavaRegex& regex, std::string_view text, std::int64_t limit, bool keeps_empty_end = true) {
  regex.reset(text);
  Values pieces;
  std::int32_t done = 0;
  WIDEN_TRY(for_each_match(regex, [&] {
    if (std::ssize(pieces) + 1 == limit || (!keeps_empty_end && regex.begin() == regex.size())) return false;
    if (regex.end() != 0) pieces.emplace_back(regex.between(std::exchange(done, regex.end()), regex.begin()));
    return true;
  }));
  pieces.emplace_back(regex.between(done, regex.size()));
  return pieces;
}

Outcome split_text_by_regex(const Row& row) {
  WIDEN_ASSIGN(JavaRegex* const regex, regex_on(row, ""));
  return split_by(*regex, row.text(0), row.integer(2), !row.text(1).empty());
}

using RegexPair = std::pair<JavaRegex, JavaRegex>;

/// A NUL stands between the two patterns.
Result<RegexPair> compile_pair(std::string_view patterns) {
  WIDEN_ASSIGN(const JavaRegex first, JavaRegex::compile(patterns.substr(0, patterns.find('\0'))));
  WIDEN_ASSIGN(const JavaRegex second, JavaRegex::compile(patterns.substr(patterns.find('\0') + 1)));
  return RegexPair(first, second);
}

Outcome map_of_text(const Row& row) {
  WIDEN_ASSIGN(RegexPair* const regexes,
               row.remembered(std::string(row.text(1, ",")).append(1, '\0').append(row.text(2, ":")), compile_pair));
  WIDEN_ASSIGN(Values entries, split_by(regexes->first, row.text(0), 0));
  for (Value& entry : entries) {
    WIDEN_ASSIGN(Values pair, split_by(regexes->second, entry.text(), 2));
    pair.resize(2);
    entry = std::move(pair);
  }
  return checked_map(std::move(entries));
}

/// Java refuses some addresses, and gives others no host. So only those of the usual form are taken.
Outcome part_of_url(const Row& row) {
  static const std::string plain = R"([\w.~!$&'()*+,;=:-]|%\p{XDigit}{2})";
  static const std::string label = R"((?:\p{Alnum}(?:[\p{Alnum}-]*\p{Alnum})?))";
  static const std::string pattern =
      R"(\A(\p{Alpha}[\p{Alnum}+.-]*)://((?:((?:)" + plain + ")*)@)?((?:" + label + R"(\.)*(?=\p{Alpha}))" + label +
      R"(|(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.?\b){4})(?::\d{1,5})?)(((?:/(?:)" + plain + R"(|[/@])*)?)(?:\?((?:)" +
      plain + R"(|[/@?\[\]])*))?)(?:#((?:)" + plain + R"(|[/@?])*))?\z)";
  constexpr std::array<std::string_view, 8> groups{"PROTOCOL", "AUTHORITY", "USERINFO", "HOST",
                                                   "FILE",     "PATH",      "QUERY",    "REF"};
  WIDEN_ASSIGN(JavaRegex* const regex, row.remembered(pattern, JavaRegex::compile));
  regex->reset(row.text(0));
  WIDEN_ASSIGN(const bool is_usual, regex->find());
  if (!is_usual) return lacking("parse_url of " + cited(row.text(0)), "Take the part with regexp_extract");
  const auto group =
      static_cast<std::int32_t>(std::find(groups.begin(), groups.end(), row.text(1)) - groups.begin()) + 1;
  if (regex->begin(group) < 0 || (row.size() == 3 && row.text(1) != "QUERY")) return std::nullopt;
  if (row.size() == 2) return regex->group(group);
  for (const std::string& parameter : split_text(regex->group(group), '&')) {
    if (parameter.starts_with(std::string(row.text(2)) + "=")) return parameter.substr(row.text(2).size() + 1);
  }
  return std::nullopt;
}

}  // namespace

Forms regex_forms() {
  return {
      {"rlike regexp regexp_like", "string, string -> boolean", first_match},
      {"regexp_instr", "string, string -> int", first_match},
      {"regexp_substr", "string, string -> string", first_match},
      {"regexp_extract", "string, string, int? -> string", extracted},
      {"regexp_extract_all", "string, string, int? -> array<string>", extracted},
      {"regexp_count", "string, string -> int", extracted},
      {"regexp_replace", "string, string, string, int? -> string", replaced_matches},
      {"split", "string, string, int? -> array<string>", split_text_by_regex},
      {"parse_url", "string!, string!, string!? -> string", part_of_url},
      {"str_to_map", "string!, string!?, string!? -> map<string, string>", map_of_text},
  };
}

}}}}  // namespace widen
