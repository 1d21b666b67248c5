#include "delta/text_lengths.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "delta/protocol.hpp"
#include "expressions/syntax.hpp"
#include "io/recipe_json.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// The column's declared type. widen's types have no lengths, so each `varchar(5)` stands in it as STRUCT<`5`: VOID>.
Result<Type> sized_type(const Field& column) {
  std::string text = json_text_value(column.metadata.at(sized_type_key));
  for (std::size_t at = 0; (at = text.find("char(", at)) != std::string::npos;) {
    const std::size_t begin = at >= 3 && text.compare(at - 3, 3, "var") == 0 ? at - 3 : at;
    const std::size_t end = std::min(text.find(')', at), text.size());
    text.replace(begin, end + 1 - begin, "STRUCT<`" + text.substr(at + 5, end - at - 5) + "`: VOID>");
    at = begin;
  }
  Result<Type> type = parse_type(text);
  if (type) return type;
  return unsupported_feature("the type " + cited(column.metadata.at(sized_type_key)), false);
}

}  // namespace

Status check_text_lengths(const Type& sized, const Type& type, const Array& column, Path& path) {
  if (type == string && sized.fields.size() == 1) {
    const std::uint64_t most = std::strtoull(sized.fields[0].name.c_str(), nullptr, 10);
    for (std::size_t row = 0; row < column.size(); ++row) {
      const std::string_view text = column.text(row);
      if (text.size() <= most || count_characters(text) <= most) continue;
      return input_error(errors::delta_exceed_char_varchar_limit,
                         "The column " + path_text(path) + " takes " + std::to_string(most) + " characters, and " +
                             cited(text) + " has more",
                         "Mend the value, or give the column a longer type in Spark");
    }
  }
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const PathStep step(path, type.fields[i].name);
    if (const Field* const part = find_field(sized.fields, path.back()))
      WIDEN_TRY(check_text_lengths(part->type, type.fields[i].type, column.children[i], path));
  }
  return {};
}

Status check_text_lengths(const Schema& schema, const Array& rows) {
  for (std::size_t i = 0; i < schema.fields.size(); ++i) {
    const Field& column = schema.fields[i];
    if (!column.metadata.contains(sized_type_key)) continue;
    WIDEN_ASSIGN(const Type sized, sized_type(column));
    Path path{column.name};
    WIDEN_TRY(check_text_lengths(sized, column.type, rows.children[i], path));
  }
  return {};
}

Status check_sized_types_stay(const Schema& before, const Schema& after) {
  for (const Field& column : after.fields) {
    const Field* const old =
        column.metadata.contains(sized_type_key) ? find_field(before.fields, column.name) : nullptr;
    if (old == nullptr || are_alike(old->type, column.type)) continue;
    return input_error(
        errors::delta_unsupported_features_for_write,
        "The column " + cited(column.name) + " has CHAR or VARCHAR in it, and widen cannot change its type",
        "Change it with Spark");
  }
  return {};
}

}}}  // namespace widen
