// What a STRING column was before `retype` printed its values. Those are in widen's spelling and not in the
// feed's: 1.250 is one and a quarter there, even if the feed groups its thousands with points.
#pragma once

#include <optional>
#include <utility>

#include "widen/detail/base/percent.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Field metadata of a top-level column: its type as DDL, with the former type in the place of each such STRING.
inline constexpr const char* printed_from_key = "widen.printedFrom";

inline void set_printed_type(Field& field, const Type& former) {
  // In percent-encoding the DDL needs no escapes of JSON, which the core could not read back.
  field.metadata[printed_from_key] = json_string(percent_encoded(to_ddl(former), " ,:<>()_`"));
}

inline std::optional<Type> printed_type(const Field& field) {
  const auto mark = field.metadata.find(printed_from_key);
  if (mark == field.metadata.end() || mark->second.size() < 2) return std::nullopt;
  Result<Type> former = parse_type(percent_decoded(mark->second.substr(1, mark->second.size() - 2)));
  return former ? std::optional(*std::move(former)) : std::nullopt;
}

/// `now`, with the type that its values had `before` in the place of each STRING.
inline Type with_former_types(Type now, const Type& before) {
  if (now == string) return before == void_type || before == binary ? now : before;
  if (now.id() == TypeId::array && before.id() != TypeId::array) {
    // Single values have become arrays of one.
    now.fields[0].type = with_former_types(std::move(now.fields[0].type), before);
    return now;
  }
  for (Field& part : now.fields) {
    const Field* const old = now.id() == before.id() ? find_field(before.fields, part.name) : nullptr;
    if (old != nullptr) part.type = with_former_types(std::move(part.type), old->type);
  }
  return now;
}

/// Tells whether going from one type to the other prints any values.
inline bool prints_values(const Type& before, const Type& now) { return with_former_types(now, before) != now; }

/// Gives each STRING inside a column the mark of its own former type, for a walk that meets them one by one.
inline void spread_printed_type(Field& field, const Type& former) {
  field.metadata.erase(printed_from_key);
  if (field.type == string && former != string) set_printed_type(field, former);
  for (Field& part : field.type.fields) {
    const Field* const old = field.type.id() == former.id() ? find_field(former.fields, part.name) : nullptr;
    if (old != nullptr) spread_printed_type(part, old->type);
  }
}

}}}  // namespace widen
