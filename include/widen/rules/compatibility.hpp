// Can a reader of one schema go on with the next?
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "widen/base/options.hpp"
#include "widen/types/change.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct SchemaDifference {
  std::string text;           ///< `id: INT -> BIGINT`
  bool is_compatible = true;  ///< It only adds or widens.
};

namespace detail {

inline void compare_fields(const std::vector<Field>& before, std::vector<Field>& after, bool is_inferred, Path& path,
                           std::vector<SchemaDifference>& found) {
  const TextMap<std::size_t> index = index_fields(before);
  for (Field& field : after) {
    const auto position = index.find(fold_case(field.name));
    if (position == index.end()) continue;
    const Field& old = before[position->second];
    const PathStep step(path, field.name);
    if (old.nullable != field.nullable)
      found.push_back(
          {printable(path_text(path)) + (field.nullable ? ": no longer NOT NULL" : ": now NOT NULL"), field.nullable});
    // Nulls are no evidence of a type.
    if (is_undecided(old) && !is_undecided(field) && field.type != string)
      found.push_back({Change{ChangeKind::widened, path, {}, field.type}.to_string()});
    if (is_undecided(old) || is_undecided(field)) field.type = old.type;
    const std::optional<Scalar> both = join(old.type.scalar, field.type.scalar);
    if (is_inferred && both && *both != old.type.scalar) field.type.scalar = *both;
    if (old.type.id() == field.type.id()) compare_fields(old.type.fields, field.type.fields, is_inferred, path, found);
  }
}

}  // namespace detail

/// What `widen diff` does. The rescue column is widen's own, and does not count. If `after` is inferred from
/// data, then a type that the old one cannot hold stands for the join of both: INT and `2.5` is a widening.
inline std::vector<SchemaDifference> compare_schemas(Schema before, Schema after, const Options& options = {},
                                                     bool is_inferred = false) {
  const std::string rescue = options.rescued_data_column.value_or(detail::default_rescue_column);
  for (Schema* schema : {&before, &after})
    std::erase_if(schema->fields, [&](const Field& field) { return field.name == rescue; });
  std::vector<SchemaDifference> found;
  Path path;
  detail::compare_fields(before.fields, after.fields, is_inferred, path, found);
  for (const Change& change : diff(before, after))
    found.push_back({change.to_string(), change.kind == ChangeKind::added || change.kind == ChangeKind::widened});
  return found;
}

}}  // namespace widen
