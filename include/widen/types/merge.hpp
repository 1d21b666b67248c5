// Merging and comparing two schemas.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/base/escape.hpp"
#include "widen/types/print.hpp"
#include "widen/types/type.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

enum class ChangeKind : std::uint8_t { added, removed, widened, replaced };

struct Change {
  ChangeKind kind = ChangeKind::added;
  Path path;
  Type from;  ///< VOID when added.
  Type to;    ///< VOID when removed.
  // The value that caused the change and its place, where data did.
  std::optional<std::string> value{};
  std::string file{};
  std::uint64_t line = 0;

  /// `id: INT -> BIGINT, "2147483648" at 2.csv:2`
  std::string to_string() const {
    std::string text = detail::path_text(path) + ": ";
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
    return detail::printable(text);
  }
};

/// Two types at one path that have no join.
struct Conflict {
  Path path;
  Type left;
  Type right;
};

struct Merged {
  Schema schema;                ///< Empty after a conflict.
  std::vector<Change> changes;  ///< From the first schema to this one.
  std::optional<Conflict> conflict;

  explicit operator bool() const { return !conflict; }
};

namespace detail {

inline std::optional<Conflict> merge_fields(std::vector<Field>& into, const std::vector<Field>& from, Path& path) {
  const TextMap<std::size_t> index = index_fields(into);
  std::vector<bool> shared(into.size());
  for (const Field& field : from) {
    const auto found = index.find(fold_case(field.name));
    if (found == index.end()) {
      into.push_back(field);
      into.back().nullable = true;
      continue;
    }
    shared[found->second] = true;
    Field& target = into[found->second];
    const PathStep step(path, target.name);
    target.nullable = target.nullable || field.nullable;
    if (target.type.is_nested() && target.type.id() == field.type.id()) {
      if (auto conflict = merge_fields(target.type.fields, field.type.fields, path)) return conflict;
    } else if (target.type == void_type) {
      target.type = field.type;
    } else if (const std::optional<Scalar> joined = join(target.type.scalar, field.type.scalar)) {
      target.type.scalar = *joined;
    } else {
      return Conflict{path, target.type, field.type};
    }
  }
  for (std::size_t i = 0; i < shared.size(); ++i) into[i].nullable = into[i].nullable || !shared[i];
  return std::nullopt;
}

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

/// What differs in names and types. Names match in any letter case.
inline std::vector<Change> diff(const Schema& before, const Schema& after) {
  std::vector<Change> changes;
  Path path;
  detail::diff_fields(before.fields, after.fields, path, changes);
  return changes;
}

/// The least schema that both widen to. New fields go last, and a field that one side lacks becomes nullable.
inline Merged merge(const Schema& first, const Schema& second) {
  Schema schema = first;
  Path path;
  if (auto conflict = detail::merge_fields(schema.fields, second.fields, path)) return {{}, {}, std::move(conflict)};
  std::vector<Change> changes = diff(first, schema);
  return {std::move(schema), std::move(changes), std::nullopt};
}

}}  // namespace widen
