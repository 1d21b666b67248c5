#include "delta/storable.hpp"

#include <algorithm>
#include <climits>
#include <cstddef>
#include <iterator>
#include <string_view>

#include "delta/layout.hpp"
#include "delta/protocol.hpp"
#include "read/output_limits.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// A VOID field is never in a data file, so there must be something else for its struct, array or map to hold.
Status check_void_parts(const Field& column) {
  const auto is_void = [](const Field& field) { return field.type == void_type; };
  const auto is_hollow = [&](const Field& field) {
    const std::vector<Field>& parts = field.type.fields;
    return field.type.id() == TypeId::structure ? std::all_of(parts.begin(), parts.end(), is_void)
                                                : any_field(parts, is_void);
  };
  if (!is_hollow(column) && !any_field(column.type.fields, is_hollow)) return {};
  return input_error(errors::delta_complex_type_column_contains_null_type,
                     "The column " + cited(column.name) +
                         " has VOID in an array or a map, or a struct of nothing else, and Delta stores no such row",
                     "Give it another type there, by ALTER COLUMN or in schemaHints");
}

}  // namespace

Status check_names(const Field& column, const Schema& table) {
  if (!has_nul_in_a_name(column)) return {};
  if (const Field* const old = find_field(table.fields, column.name); old != nullptr && has_nul_in_a_name(*old))
    return {};
  return input_error(errors::delta_invalid_characters_in_column_names,
                     "The column " + cited(column.name) + " has a name with the character NUL",
                     "Mend the name in the file");
}

Status check_storable(const Field& column) {
  WIDEN_TRY(check_arrow_depth(column));
  return check_void_parts(column);
}

TextTest text_test_for(const Field& column, const Metadata& table, const std::vector<std::string>& partition_by) {
  // Blank text is no evidence of a type, and a column that has none yet is in no data file.
  if (is_undecided(column)) return [](std::string_view) { return false; };
  const std::vector<std::string>& names = table.id.empty() ? partition_by : table.partition_columns;
  const auto is_its = [&](const std::string& name) { return fold_case(name) == fold_case(column.name); };
  if (std::none_of(names.begin(), names.end(), is_its)) return {};
  const Field* const held = find_field(table.schema.fields, column.name);
  const std::string name = held == nullptr ? column.name : physical_fields({*held}, maps_columns(table))[0].name;
  return [room = NAME_MAX - static_cast<std::ptrdiff_t>(partition_folder(name, "").size())](std::string_view text) {
    // No byte takes more than three characters.
    return is_partition_text(text) &&
           (3 * std::ssize(text) <= room || std::ssize(partition_folder("", std::string(text))) - 1 <= room);
  };
}

}}}  // namespace widen
