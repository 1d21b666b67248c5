// Spark SQL as tokens. No error cites a string, since it may be a secret.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/types/ddl_names.hpp"
#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

enum class SqlKind : std::uint8_t { word, quoted_name, text, bytes, number, sign, end };

struct SqlToken {
  SqlKind kind = SqlKind::end;
  std::string value;  ///< The value has neither quotes nor escapes.
  std::size_t begin = 0;
  std::size_t end = 0;
};

Error sql_error(std::string_view script, std::size_t at, std::string error_class, std::string message,
                std::string remedy);

class SqlLexer {
 public:
  explicit SqlLexer(std::string_view script)
      : script_(script), at_(script.starts_with(byte_order_mark) ? byte_order_mark.size() : 0) {}

  /// The last token is an `end`.
  Result<std::vector<SqlToken>> tokens();

 private:
  static bool is_in_word(char c) { return is_word_character(c) || !is_ascii(c); }

  Error error(std::size_t at, const char* message, const char* remedy) const;
  char peek(std::size_t ahead = 0) const { return at_ + ahead < script_.size() ? script_[at_ + ahead] : '\0'; }
  bool sees(std::string_view text) const { return script_.substr(at_).starts_with(text); }

  Status skip_blanks();

  Status skip_block_comment();

  Status read(SqlToken& token);

  Status read_quoted(SqlToken& token, bool has_escapes);

  Status read_escape(std::string& out);

  std::string_view script_;
  std::size_t at_;
};

}}}  // namespace widen
