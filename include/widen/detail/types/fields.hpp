// Finding, counting and marking the fields of a schema.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/text.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Field metadata: only nulls were seen, so STRING is a placeholder.
inline constexpr const char* undecided_key = "widen.undecided";

inline bool is_undecided(const Field& field) { return field.metadata.contains(undecided_key); }

template <class Fields>
auto* find_field(Fields& fields, std::string_view name) {
  const std::string folded = fold_case(name);
  const auto found =
      std::find_if(fields.begin(), fields.end(), [&](const Field& field) { return fold_case(field.name) == folded; });
  return found == fields.end() ? nullptr : &*found;
}

/// Gives null if there is none. The names in `path` that it finds get the schema's letter case.
template <class Fields>
auto find_path(Fields& fields, Path& path, std::size_t depth = 0) -> decltype(fields.data()) {
  auto* const field = find_field(fields, path[depth]);
  if (field != nullptr) path[depth] = field->name;
  return field == nullptr || depth + 1 == path.size() ? field : find_path(field->type.fields, path, depth + 1);
}

inline std::vector<std::string> names_of(const std::vector<Field>& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}

/// Positions by folded name.
inline TextMap<std::size_t> index_fields(const std::vector<Field>& fields) {
  TextMap<std::size_t> index;
  for (std::size_t i = 0; i < fields.size(); ++i) index.emplace(fold_case(fields[i].name), i);
  return index;
}

/// C interfaces, such as Arrow's and DuckDB's, would cut such a name short.
inline bool has_nul_in_a_name(const Field& field) {
  return field.name.find('\0') != std::string::npos ||
         std::any_of(field.type.fields.begin(), field.type.fields.end(), has_nul_in_a_name);
}

inline void declare(Field& field) {
  field.declared = true;
  for (Field& child : field.type.fields) declare(child);
}

/// Named fields at all levels.
inline std::size_t count_fields(const std::vector<Field>& fields, bool named = true) {
  std::size_t count = named ? fields.size() : 0;
  for (const Field& field : fields) count += count_fields(field.type.fields, field.type.id() == TypeId::structure);
  return count;
}

/// Extends a path for as long as it lives.
class PathStep {
 public:
  PathStep(Path& path, std::string name) : path_(path) { path.push_back(std::move(name)); }
  PathStep(const PathStep&) = delete;
  PathStep& operator=(const PathStep&) = delete;
  ~PathStep() { path_.pop_back(); }

 private:
  Path& path_;
};

}}}  // namespace widen
