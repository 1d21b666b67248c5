// Finds what differs between two lists of fields.
#pragma once

#include <cstddef>
#include <vector>

#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline void diff_fields(const std::vector<Field>& before, const std::vector<Field>& after, Path& path,
                        std::vector<Change>& changes) {
  const TextMap<std::size_t> old_index = index_fields(before);
  const TextMap<std::size_t> new_index = index_fields(after);
  for (const Field& field : after) {
    const PathStep step(path, field.name);
    const auto found = old_index.find(fold_case(field.name));
    if (found == old_index.end()) {
      changes.push_back({ChangeKind::added, path, {}, field.type});
      continue;
    }
    const Type& old = before[found->second].type;
    if (old.scalar == field.type.scalar) {
      diff_fields(old.fields, field.type.fields, path, changes);
    } else {
      const bool wider = widens_to(old.scalar, field.type.scalar);
      changes.push_back({wider ? ChangeKind::widened : ChangeKind::replaced, path, old, field.type});
    }
  }
  for (const Field& field : before) {
    const PathStep step(path, field.name);
    if (!new_index.contains(fold_case(field.name))) changes.push_back({ChangeKind::removed, path, field.type, {}});
  }
}

}}}  // namespace widen
