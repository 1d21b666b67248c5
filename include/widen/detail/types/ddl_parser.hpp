// Reads DDL.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/types/ddl_names.hpp"
#include "widen/detail/types/names.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Each step returns false after a failure, of which the first is kept.
class DdlParser {
 public:
  explicit DdlParser(std::string_view text) : text_(text) {
    if (const std::size_t valid = valid_utf8_prefix(text); valid != text.size()) {
      at_ = valid;
      fail("UTF-8 text");
    }
  }

  Result<Type> whole_type() {
    Type result;
    type(result);
    return finish(std::move(result));
  }

  Result<Schema> whole_schema() {
    Schema schema;
    if (!at_end()) fields(schema.fields);
    return finish(std::move(schema));
  }

  Result<std::vector<Hint>> whole_hints() {
    std::vector<Hint> hints;
    if (!at_end()) {
      while (hint(hints.emplace_back()) && take(',')) continue;
    }
    return finish(std::move(hints));
  }

 private:
  template <class T>
  Result<T> finish(T value) {
    if (!at_end()) fail("a comma or the end");
    if (error_) return *error_;
    return value;
  }

  bool fail(const std::string& expected) {
    if (error_) return false;
    const std::string found = at_end() ? "the end" : cited(text_.substr(at_));
    error_ = usage_error(errors::parse_syntax_error,
                         "Expected " + expected + " at position " + std::to_string(at_ + 1) + ", found " + found,
                         "Write DDL such as: id INT, `unit price` DECIMAL(9,2), tags ARRAY<STRING>");
    return false;
  }

  bool at_end() {
    while (at_ < text_.size() && is_space(text_[at_])) ++at_;
    return at_ == text_.size();
  }

  bool take(char c) {
    if (at_end() || text_[at_] != c) return false;
    ++at_;
    return true;
  }

  bool expect(char c) { return take(c) || fail(std::string("'") + c + "'"); }

  std::string_view next_word() {
    at_end();
    std::size_t end = at_;
    while (end < text_.size() && (is_word_character(text_[end]) || !is_ascii(text_[end]))) ++end;
    return text_.substr(at_, end - at_);
  }

  bool take_word(std::string_view word) {
    if (!equal_ignoring_case(next_word(), word)) return false;
    at_ += word.size();
    return true;
  }

  /// Reads up to the closing `mark`, which stands for itself when doubled.
  bool rest_of_quoted(char mark, std::string& out) {
    for (; at_ < text_.size(); ++at_) {
      if (mark != '`' && text_[at_] == '\\' && at_ + 1 < text_.size()) {
        ++at_;
      } else if (text_[at_] == mark && (++at_ == text_.size() || text_[at_] != mark)) {
        return true;
      }
      out += text_[at_];
    }
    return fail(std::string("a closing ") + mark);
  }

  /// Spark's backticks have no escapes. Here the escape of a control character may stand between two pairs of them.
  bool rest_of_quoted_name(std::string& out) {
    constexpr std::size_t escape_size = 7;
    while (rest_of_quoted('`', out)) {
      const std::string_view escape = text_.substr(at_, escape_size);
      if (escape.size() != escape_size || !escape.starts_with("\\u00") || escape.back() != '`' ||
          hex_value(escape[4]) < 0 || hex_value(escape[5]) < 0)
        return true;
      append_utf8(out, static_cast<std::uint32_t>(hex_value(escape[4]) * 16 + hex_value(escape[5])));
      at_ += escape_size;
    }
    return false;
  }

  bool name(std::string& out) {
    if (take('`')) return rest_of_quoted_name(out);
    out = next_word();
    at_ += out.size();
    return !out.empty() || fail("a name");
  }

  bool number(int& out, int least, int most) {
    const std::string_view digits = next_word();
    out = digits.empty() || digits.size() > 2 ? -1 : 0;
    for (const char c : digits) out = out >= 0 && is_digit(c) ? out * 10 + (c - '0') : -1;
    if (out < least || out > most)
      return fail("a number from " + std::to_string(least) + " to " + std::to_string(most));
    at_ += digits.size();
    return true;
  }

  bool decimal_digits(Type& out) {
    int precision = 10;
    int scale = 0;
    if (take('(') &&
        !(number(precision, 1, max_decimal_precision) && (!take(',') || number(scale, 0, precision)) && expect(')'))) {
      return false;
    }
    out = decimal(precision, scale);
    return true;
  }

  bool nested_parts(TypeId id, Type& out) {
    if (id == TypeId::array) {
      out = Type::array({});
      return type(out.fields[0].type) && expect('>');
    }
    if (id == TypeId::map) {
      out = Type::map({}, {});
      return type(out.fields[0].type) && expect(',') && type(out.fields[1].type) && expect('>');
    }
    out = Type::structure({});
    return take('>') || (fields(out.fields) && expect('>'));
  }

  bool type(Type& out) {
    const std::string_view word = next_word();
    const std::optional<TypeId> id = type_named(word);
    if (!id) return fail("a type");
    at_ += word.size();
    if (id == TypeId::decimal) return decimal_digits(out);
    out = Scalar{*id};
    if (!out.is_nested()) return true;
    // An XML level can be an array of structs, so types go twice as deep as data.
    if (++depth_ > 2 * deepest_nesting) return fail("less nesting");
    const bool read = expect('<') && nested_parts(*id, out);
    --depth_;
    return read;
  }

  bool field(Field& out) {
    if (!name(out.name)) return false;
    take(':');
    if (!type(out.type)) return false;
    out.nullable = !take_word("NOT");
    if (!out.nullable && !take_word("NULL")) return fail("NULL");
    if (!take_word("COMMENT")) return true;
    std::string comment;
    if (!(take('"') ? rest_of_quoted('"', comment) : expect('\'') && rest_of_quoted('\'', comment))) return false;
    out.metadata["comment"] = json_string(comment);
    return true;
  }

  bool fields(std::vector<Field>& out) {
    UniqueNames names;
    do {
      const std::size_t start = at_;
      if (!field(out.emplace_back())) return false;
      if (!names.reserve(out.back().name)) {
        at_ = start;
        return fail("a name that is not taken");
      }
    } while (take(','));
    return true;
  }

  bool hint(Hint& out) {
    do {
      if (!name(out.path.emplace_back())) return false;
      if (out.path.size() > deepest_nesting) return fail("less nesting");
    } while (take('.'));
    take(':');
    return type(out.type);
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::optional<Error> error_;
};

}}}  // namespace widen
