#include "expressions/sql_cursor.hpp"

#include <cstdlib>

#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/types/names.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::string SqlCursor::text_since(std::size_t begin) const {
  return std::string(script_.substr(begin, std::max(begin, tokens_[at_ == 0 ? 0 : at_ - 1].end) - begin));
}

bool SqlCursor::is(const SqlToken& token, std::string_view word) {
  return (token.kind == SqlKind::word || token.kind == SqlKind::sign) && equal_ignoring_case(token.value, word);
}

bool SqlCursor::sees(std::string_view phrase, std::size_t ahead) const {
  const std::size_t space = phrase.find(' ');
  return is(peek(ahead), phrase.substr(0, space)) &&
         (space == std::string_view::npos || sees(phrase.substr(space + 1), ahead + 1));
}

bool SqlCursor::sees_any(std::initializer_list<std::string_view> phrases, std::size_t ahead) const {
  return std::any_of(phrases.begin(), phrases.end(), [&](std::string_view phrase) { return sees(phrase, ahead); });
}

bool SqlCursor::sees_name(std::size_t ahead) const {
  return peek(ahead).kind == SqlKind::word || peek(ahead).kind == SqlKind::quoted_name;
}

bool SqlCursor::take(std::string_view phrase) {
  if (!sees(phrase)) return false;
  at_ += 1 + static_cast<std::size_t>(std::count(phrase.begin(), phrase.end(), ' '));
  return true;
}

void SqlCursor::expect(std::string_view phrase) {
  if (!take(phrase)) fail(std::string(phrase));
}

void SqlCursor::stop(std::string error_class, std::string message, std::string remedy) {
  if (!error) error = sql_error(script_, peek().begin, std::move(error_class), std::move(message), std::move(remedy));
  at_ = tokens_.size() - 1;
}

void SqlCursor::fail(const std::string& expected) {
  const bool is_string = peek().kind == SqlKind::text || peek().kind == SqlKind::bytes;
  const std::string found = at_end() ? "the end" : is_string ? "a string" : cited(peek().value);
  stop(errors::parse_syntax_error, "Expected " + expected + (hides_tokens ? "" : ", found " + found),
       "See the statements in the manual's page on SQL");
}

void SqlCursor::refuse(const std::string& feature, const std::string& remedy) {
  stop(errors::unsupported_feature, "widen does not support " + feature, remedy);
}

void SqlCursor::refuse_any(std::initializer_list<std::string_view> phrases, const std::string& remedy) {
  for (const std::string_view phrase : phrases) {
    if (sees(phrase)) refuse(std::string(phrase), remedy);
  }
}

std::string SqlCursor::name() {
  if (!sees_name() || peek().value.empty()) fail("a name");
  return next().value;
}

Path SqlCursor::path() {
  Path names{name()};
  while (take(".")) names.push_back(name());
  if (names.size() > deepest_nesting) fail("less nesting");
  return names;
}

std::string SqlCursor::text() {
  if (peek().kind != SqlKind::text) fail("a string");
  return next().value;
}

std::uint64_t SqlCursor::count() {
  const std::string& digits = peek().value;
  constexpr std::size_t most_digits = 9;
  if (peek().kind != SqlKind::number || digits.size() > most_digits ||
      !std::all_of(digits.begin(), digits.end(), is_digit))
    fail("a whole number");
  return std::strtoull(next().value.c_str(), nullptr, 10);
}

std::vector<std::string> SqlCursor::names() {
  return in_parentheses([this] { return name(); });
}

TableName SqlCursor::table() {
  if (sees("delta .") && peek(2).kind == SqlKind::quoted_name && !sees(".", 3)) {
    take("delta .");
    return {{}, name()};
  }
  TableName table{path(), ""};
  if (table.parts.size() > 3) fail("a name of up to three parts");
  return table;
}

std::string SqlCursor::value() {
  const std::string sign = take("-") ? "-" : "";
  if (at_end() || peek().kind == SqlKind::sign || peek().kind == SqlKind::bytes) fail("a value");
  return sign + next().value;
}

Settings SqlCursor::settings() {
  return in_parentheses([this] {
    std::string name = key();
    take("=");
    return std::pair(std::move(name), value());
  });
}

Type SqlCursor::type() {
  const std::size_t begin = peek().begin;
  if (!type_named(peek().value) || peek().kind != SqlKind::word) fail("a type");
  next();
  std::ptrdiff_t depth = 0;
  while (!at_end() && (depth > 0 || (sees_any({"(", "<"}) && is_word(tokens_[at_ - 1])))) {
    depth += (sees_any({"(", "<"}) ? 1 : 0) - (sees_any({")", ">"}) ? 1 : 0);
    next();
  }
  if (error) return {};
  const Result<Type> parsed = parse_type(text_since(begin));
  if (!parsed) stop(parsed.error().error_class, "In the type before this: " + parsed.error().message, "");
  return parsed ? *parsed : Type();
}

bool SqlCursor::is_word(const SqlToken& token) {
  const std::optional<TypeId> id = type_named(token.value);
  return id == TypeId::decimal || (id && is_nested(*id));
}

}}}  // namespace widen
