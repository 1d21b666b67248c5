// The definitions of change.hpp.
#pragma once

#include <string>
#include <vector>

#include "widen/base/escape.hpp"
#include "widen/types/change.hpp"
#include "widen/types/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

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

}  // namespace detail

WIDEN_API std::vector<Change> diff(const Schema& before, const Schema& after) {
  std::vector<Change> changes;
  Path path;
  detail::diff_fields(before.fields, after.fields, path, changes);
  return changes;
}

WIDEN_API std::string Change::to_string() const {
  std::string text = path_text(path) + ": ";
  if (kind == ChangeKind::added) {
    text += "new " + to_ddl(to);
  } else if (kind == ChangeKind::removed) {
    text += "removed " + to_ddl(from);
  } else {
    text += to_ddl(from) + " -> " + to_ddl(to);
  }
  if (line != 0) {
    text += value ? ", " + detail::cited(*value) + " at " : ", at ";
    text += (file.empty() ? "line " : file + ":") + std::to_string(line);
  } else if (!file.empty()) {
    text += ", in " + file;
  }
  return printable(text);
}

}}  // namespace widen
