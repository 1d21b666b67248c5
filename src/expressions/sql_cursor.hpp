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

#include "expressions/sql_tokens.hpp"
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
  std::string text_since(std::size_t begin) const;

  static bool is(const SqlToken& token, std::string_view word);

  /// A phrase is keywords and signs with a space between them.
  bool sees(std::string_view phrase, std::size_t ahead = 0) const;
  bool sees_any(std::initializer_list<std::string_view> phrases, std::size_t ahead = 0) const;
  bool sees_name(std::size_t ahead = 0) const;

  bool take(std::string_view phrase);
  void expect(std::string_view phrase);

  void stop(std::string error_class, std::string message, std::string remedy);
  void fail(const std::string& expected);
  void refuse(const std::string& feature, const std::string& remedy);

  void refuse_any(std::initializer_list<std::string_view> phrases, const std::string& remedy);

  /// Refuses a clause that the statement can do without.
  void refuse_clauses(std::initializer_list<std::string_view> phrases) { refuse_any(phrases, "Leave that clause out"); }

  /// The tokens that have been read, and those that have not.
  std::span<const SqlToken> before() const { return std::span(tokens_).first(at_); }
  std::span<const SqlToken> rest() const { return std::span(tokens_).subspan(at_); }

  /// This is set for credentials, whose quotes may have been forgotten.
  bool hides_tokens = false;

  std::string name();

  Path path();

  std::string text();

  std::uint64_t count();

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

  std::vector<std::string> names();

  TableName table();

  std::string key() { return peek().kind == SqlKind::text ? text() : join_text(path(), "."); }

  std::string value();

  Settings settings();

  /// This only finds where the type ends, and leaves it to the DDL parser.
  Type type();

 private:
  /// `x::INT < 5` is a comparison.
  static bool is_word(const SqlToken& token);

  std::string_view script_;
  std::vector<SqlToken> tokens_;
  std::size_t at_ = 0;
};

}}}  // namespace widen
