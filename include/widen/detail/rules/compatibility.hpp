// Compares the fields of two schemas.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "widen/detail/types/fields.hpp"
#include "widen/reconcile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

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

}}}  // namespace widen
