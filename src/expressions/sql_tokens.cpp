#include "expressions/sql_tokens.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error sql_error(std::string_view script, std::size_t at, std::string error_class, std::string message,
                std::string remedy) {
  Error error = usage_error(std::move(error_class), std::move(message), std::move(remedy));
  const std::string_view before = script.substr(0, at);
  error.line = 1 + static_cast<std::uint64_t>(std::count(before.begin(), before.end(), '\n'));
  error.column = at - (before.rfind('\n') + 1) + 1;
  return error;
}

Result<std::vector<SqlToken>> SqlLexer::tokens() {
  if (const std::size_t bad = std::min(valid_utf8_prefix(script_), script_.find('\0')); bad != script_.size())
    return error(bad, "The statements are not UTF-8 text", "Save them as UTF-8");
  std::vector<SqlToken> all;
  do {
    WIDEN_TRY(skip_blanks());
    SqlToken& token = all.emplace_back();
    token.begin = at_;
    if (at_ < script_.size()) WIDEN_TRY(read(token));
    token.end = at_;
  } while (all.back().kind != SqlKind::end);
  return all;
}

Error SqlLexer::error(std::size_t at, const char* message, const char* remedy) const {
  return sql_error(script_, at, errors::parse_syntax_error, message, remedy);
}

Status SqlLexer::skip_blanks() {
  while (is_space(peek()) || sees("--") || sees("/*")) {
    if (sees("/*")) {
      WIDEN_TRY(skip_block_comment());
    } else {
      at_ = is_space(peek()) ? at_ + 1 : std::min(script_.find_first_of("\r\n", at_), script_.size());
    }
  }
  return {};
}

Status SqlLexer::skip_block_comment() {
  const std::size_t start = at_;
  std::size_t depth = 0;
  do {
    if (at_ == script_.size()) return error(start, "A comment is not closed", "End it with */");
    const bool opens = sees("/*");
    const bool closes = sees("*/");
    depth = depth + (opens ? 1 : 0) - (closes ? 1 : 0);
    at_ += opens || closes ? 2 : 1;
  } while (depth != 0);
  return {};
}

Status SqlLexer::read(SqlToken& token) {
  const char first = lower(peek());
  const bool is_prefix = (first == 'r' || first == 'x') && (peek(1) == '\'' || peek(1) == '"');
  if (is_prefix || first == '\'' || first == '"' || first == '`') {
    token.kind = first == '`' ? SqlKind::quoted_name : first == 'x' ? SqlKind::bytes : SqlKind::text;
    at_ += is_prefix ? 1 : 0;
    return read_quoted(token, !is_prefix && first != '`');
  }
  if (is_digit(first) || (first == '.' && is_digit(peek(1)))) {
    token.kind = SqlKind::number;
    while (is_in_word(peek()) || peek() == '.')
      at_ += lower(peek()) == 'e' && (peek(1) == '-' || peek(1) == '+') ? 2U : 1U;
  } else if (is_in_word(first)) {
    token.kind = SqlKind::word;
    while (is_in_word(peek())) ++at_;
  } else {
    constexpr std::array<std::string_view, 12> signs{
        "<=>", "<=", ">=", "<>", "!=", "==", "::", "||", "=>", "->", ":=", "//"};
    const auto sign = std::find_if(signs.begin(), signs.end(), [this](std::string_view text) { return sees(text); });
    token.kind = SqlKind::sign;
    at_ += sign == signs.end() ? 1 : sign->size();
  }
  token.value = script_.substr(token.begin, at_ - token.begin);
  return {};
}

Status SqlLexer::read_quoted(SqlToken& token, bool has_escapes) {
  const char mark = script_[at_++];
  while (at_ < script_.size()) {
    const char c = script_[at_++];
    if (c == mark && peek() != mark) return {};
    if (c == '\\' && has_escapes && at_ < script_.size()) {
      WIDEN_TRY(read_escape(token.value));
      continue;
    }
    at_ += c == mark ? 1 : 0;
    token.value += c;
  }
  return error(token.begin, "A quote is not closed", "Close it; a backslash in a string is written twice");
}

Status SqlLexer::read_escape(std::string& out) {
  const std::size_t start = at_ - 1;
  const char c = peek();
  if (c != 'u' && c != 'U' && !is_digit(c)) {
    constexpr std::string_view letters = "ntrbZ";
    if (c == '%' || c == '_') out += '\\';  // They stay escaped for LIKE.
    out += letters.find(c) == std::string_view::npos ? c : "\n\t\r\b\x1A"[letters.find(c)];
    ++at_;
    return {};
  }
  const std::uint32_t base = is_digit(c) ? 8 : 16;
  at_ += is_digit(c) ? 0U : 1U;
  std::uint32_t code = 0;
  int left = is_digit(c) ? 3 : c == 'u' ? 4 : 8;
  for (; left > 0 && static_cast<std::uint32_t>(hex_value(peek())) < base; --left)
    code = code * base + static_cast<std::uint32_t>(hex_value(script_[at_++]));
  if (left > 0 || code == 0 || code > 0x10FFFF || code >> 11U == 0xD800 >> 11U)
    return error(start, "An escape names no character, or NUL", "Write the character, or the backslash twice");
  append_utf8(out, code);
  return {};
}

}}}  // namespace widen
