// The steps of `retype`.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "widen/detail/convert/recast.hpp"
#include "widen/detail/convert/rescued_data_writer.hpp"
#include "widen/detail/types/hints.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives each field that `rename` names its new name, or leaves it out in favour of the field that has it.
inline void rename_fields(std::vector<Field>& fields, const std::optional<std::string>& parent,
                          const Options& options) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::optional<std::string> name = renamed(fields[i].name, parent, options);
    Field* const heir = name ? find_field(fields, *name) : nullptr;
    if (name && (heir == nullptr || heir == &fields[i])) {
      fields[i].name = *name;
      fields[i].metadata.erase(source_key);
    } else if (name) {
      const Field& old = fields[i];
      const Type both = holder_of_both(heir->type, old.type);
      if (!is_undecided(old) && heir->metadata.erase(undecided_key) != 0) {
        heir->type = old.type;
      } else if (!is_undecided(old) && both != string) {
        heir->type = both;
      }
      fields.erase(fields.begin() + static_cast<std::ptrdiff_t>(i--));
    }
  }
  for (Field& field : fields) {
    if (field.type.is_nested()) rename_fields(field.type.fields, dotted(parent, field.name), options);
  }
}

/// Notes in each column what its texts were printed from, now or earlier.
inline void note_printed_types(const Schema& before, Schema& after, const Options& options) {
  const TextMap<std::size_t> index = index_fields(after.fields);
  for (Field& column : after.fields) column.metadata.erase(printed_from_key);
  for (const Field& old : before.fields) {
    const std::optional<std::size_t> position = successor_of(old, index, std::nullopt, options);
    if (!position) continue;
    Field& column = after.fields[*position];
    const Type former = with_former_types(column.type, with_former_types(old.type, printed_type(old).value_or(string)));
    if (former != column.type) set_printed_type(column, former);
  }
}

inline void count_newly_rescued(const std::vector<LooseValue>& left, std::map<Path, RetypedField>& fields) {
  for (const LooseValue& value : left) {
    const auto field = value.was_rescued ? fields.end() : fields.find(value.path);
    const bool is_blank = value.json[0] == '"' && trim(value.json.substr(1, value.json.size() - 2)).empty();
    if (field == fields.end() || is_blank) continue;
    if (++field->second.rescued <= RetypedField::most_samples) field->second.samples.push_back(value.json);
  }
}

/// Tells whether a column of printed texts has taken back one of the input that looks like them.
inline Result<bool> has_taken_lookalike(const Field& column, const Array& texts, const std::vector<std::size_t>& rows) {
  const std::optional<Type> former = printed_type(column);
  if (!former || column.type != string) return false;
  Array taken(string);
  for (const std::size_t row : rows) taken.append_rows(texts, row, 1);
  WIDEN_ASSIGN(const Array values, Recast::unprinted(taken, *former));
  return values.validity.count_zeros() != values.size();
}

}}}  // namespace widen
