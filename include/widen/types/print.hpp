// Types and schemas as text: DDL, an indented tree, and Spark's and Delta's schema JSON.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "widen/base/escape.hpp"
#include "widen/types/names.hpp"
#include "widen/types/type.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {
namespace detail {

constexpr bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

inline std::string ddl_name(const std::string& name) {
  if (!name.empty() && !is_digit(name[0]) && std::all_of(name.begin(), name.end(), is_word_character)) return name;
  std::string out = "`";
  for (const char c : name) out.append(c == '`' ? 2 : 1, c);
  return out + "`";
}

}  // namespace detail

/// As DDL and `schemaHints` spell it: user.`first name`.
WIDEN_API std::string path_text(const Path& path);

/// `ARRAY<STRUCT<a: INT>>`
WIDEN_API std::string to_ddl(const Type& type);

/// `id INT, name STRING`
WIDEN_API std::string to_ddl(const Schema& schema);

/// Spark's and Delta's schema JSON. widen/json.hpp reads it back.
WIDEN_API std::string to_json(const Schema& schema);

/// One line per field, indented by its depth.
WIDEN_API std::string to_string(const Schema& schema);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/types/print_impl.hpp"
#endif
