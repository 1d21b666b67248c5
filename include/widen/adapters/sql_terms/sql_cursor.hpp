// Walks SQL tokens, and reads the parts that many statements share: names, types and settings.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/sql_terms/sql_tokens.hpp"
#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/types/names.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

using Settings = std::vector<std::pair<std::string, std::string>>;

struct TableName {
  std::vector<std::string> parts;
  std::string path;  ///< If there are no parts.

  const std::string& alias() const { return parts.empty() ? path : parts.back(); }
};

/// The first failure is kept and moves the cursor to the end, so every loop stops and no step needs checking.
class SqlCursor {
 public:
  SqlCursor(std::string_view script, std::vector<SqlToken> tokens) : script_(script), tokens_(std::move(tokens)) {}

  std::optional<Error> error;

  const SqlToken& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  const SqlToken& next() { return tokens_[at_end() ? at_ : at_++]; }
  bool at_end() const { return at_ + 1 == tokens_.size(); }
  std::size_t script_size() const { return script_.size(); }
  std::string text_since(std::size_t begin) const {
    return std::string(script_.substr(begin, std::max(begin, tokens_[at_ == 0 ? 0 : at_ - 1].end) - begin));
  }

  static bool is(const SqlToken& token, std::string_view word) {
    return (token.kind == SqlKind::word || token.kind == SqlKind::sign) && equal_ignoring_case(token.value, word);
  }

  /// A phrase is keywords and signs with a space between them.
  bool sees(std::string_view phrase, std::size_t ahead = 0) const {
    const std::size_t space = phrase.find(' ');
    return is(peek(ahead), phrase.substr(0, space)) &&
           (space == std::string_view::npos || sees(phrase.substr(space + 1), ahead + 1));
  }
  bool sees_any(std::initializer_list<std::string_view> phrases, std::size_t ahead = 0) const {
    return std::any_of(phrases.begin(), phrases.end(), [&](std::string_view phrase) { return sees(phrase, ahead); });
  }
  bool sees_name(std::size_t ahead = 0) const {
    return peek(ahead).kind == SqlKind::word || peek(ahead).kind == SqlKind::quoted_name;
  }

  bool take(std::string_view phrase) {
    if (!sees(phrase)) return false;
    at_ += 1 + static_cast<std::size_t>(std::count(phrase.begin(), phrase.end(), ' '));
    return true;
  }
  void expect(std::string_view phrase) {
    if (!take(phrase)) fail(std::string(phrase));
  }

  void stop(std::string error_class, std::string message, std::string remedy) {
    if (!error) error = sql_error(script_, peek().begin, std::move(error_class), std::move(message), std::move(remedy));
    at_ = tokens_.size() - 1;
  }
  void fail(const std::string& expected) {
    const bool is_string = peek().kind == SqlKind::text || peek().kind == SqlKind::bytes;
    const std::string found = at_end() ? "the end" : is_string ? "a string" : cited(peek().value);
    stop(errors::parse_syntax_error, "Expected " + expected + (hides_tokens ? "" : ", found " + found),
         "See the statements in the manual's page on SQL");
  }
  void refuse(const std::string& feature, const std::string& remedy) {
    stop(errors::unsupported_feature, "widen does not support " + feature, remedy);
  }

  void refuse_any(std::initializer_list<std::string_view> phrases, const std::string& remedy) {
    for (const std::string_view phrase : phrases) {
      if (sees(phrase)) refuse(std::string(phrase), remedy);
    }
  }

  /// For a clause that the statement can do without.
  void refuse_clauses(std::initializer_list<std::string_view> phrases) { refuse_any(phrases, "Leave that clause out"); }

  /// The tokens that have been read, and those that have not.
  std::span<const SqlToken> before() const { return std::span(tokens_).first(at_); }
  std::span<const SqlToken> rest() const { return std::span(tokens_).subspan(at_); }

  /// For credentials, whose quotes may have been forgotten.
  bool hides_tokens = false;

  std::string name() {
    if (!sees_name() || peek().value.empty()) fail("a name");
    return next().value;
  }

  Path path() {
    Path names{name()};
    while (take(".")) names.push_back(name());
    if (names.size() > deepest_nesting) fail("less nesting");
    return names;
  }

  std::string text() {
    if (peek().kind != SqlKind::text) fail("a string");
    return next().value;
  }

  std::uint64_t count() {
    const std::string& digits = peek().value;
    constexpr std::size_t most_digits = 9;
    if (peek().kind != SqlKind::number || digits.size() > most_digits ||
        !std::all_of(digits.begin(), digits.end(), is_digit))
      fail("a whole number");
    return std::strtoull(next().value.c_str(), nullptr, 10);
  }

  template <class Read>
  auto separated(Read read) {
    std::vector<decltype(read())> items{read()};
    while (take(",")) items.push_back(read());
    return items;
  }

  template <class Read>
  auto in_parentheses(Read read) {
    expect("(");
    auto items = separated(read);
    expect(")");
    return items;
  }

  std::vector<std::string> names() {
    return in_parentheses([this] { return name(); });
  }

  TableName table() {
    if (sees("delta .") && peek(2).kind == SqlKind::quoted_name && !sees(".", 3)) {
      take("delta .");
      return {{}, name()};
    }
    TableName table{path(), ""};
    if (table.parts.size() > 3) fail("a name of up to three parts");
    return table;
  }

  std::string key() { return peek().kind == SqlKind::text ? text() : join_text(path(), "."); }

  std::string value() {
    const std::string sign = take("-") ? "-" : "";
    if (at_end() || peek().kind == SqlKind::sign || peek().kind == SqlKind::bytes) fail("a value");
    return sign + next().value;
  }

  Settings settings() {
    return in_parentheses([this] {
      std::string name = key();
      take("=");
      return std::pair(std::move(name), value());
    });
  }

  /// Only finds where the type ends, and leaves it to the DDL parser.
  Type type() {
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

 private:
  /// `x::INT < 5` is a comparison.
  static bool is_word(const SqlToken& token) {
    const std::optional<TypeId> id = type_named(token.value);
    return id == TypeId::decimal || (id && is_nested(*id));
  }

  std::string_view script_;
  std::vector<SqlToken> tokens_;
  std::size_t at_ = 0;
};

}}}  // namespace widen
