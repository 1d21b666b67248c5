// Takes the columns of rows to their new types. A value that must be read again leaves its column as JSON.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/columns/cast.hpp"
#include "widen/convert/placement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The field of the new schema that an old one goes to, in the struct with the dotted name `parent`.
inline const Field* successor_of(const Field& old, const std::vector<Field>& fields,
                                 const std::optional<std::string>& parent, const Options& options) {
  const Field* const same = find_field(fields, old.name);
  const std::optional<std::string> name = same == nullptr ? renamed(old.name, parent, options) : std::nullopt;
  return name ? find_field(fields, *name) : same;
}

/// Whether a field was given a type, with options that say how to read its values.
inline bool has_own_spelling(const Field& field, const std::string& name, const Options& options) {
  const Recipe* const own = field.declared ? options_of_column(options, name) : nullptr;
  return own != nullptr && std::any_of(own->begin(), own->end(),
                                       [](const Setting& setting) { return plain_option(setting.name) != "rename"; });
}

/// Whether the values of a field stay as they are.
inline bool stays(const Type& old, const Field& field, const std::string& name, const Options& options) {
  if (old.scalar != field.type.scalar || old.fields.size() != field.type.fields.size()) return false;
  if (!old.is_nested()) return is_temporal(old.scalar) || old == binary || !has_own_spelling(field, name, options);
  return std::equal(
      old.fields.begin(), old.fields.end(), field.type.fields.begin(), [&](const Field& before, const Field& after) {
        return before.name == after.name && stays(before.type, after, dotted(name, after.name, options), options);
      });
}

class Recast {
 public:
  Recast(const Options& options, RetypeCounts& counts) : options_(options), counts_(counts), caster_({}, options) {}

  std::vector<LooseValue> unread;   ///< To be read under the new type.
  std::vector<LooseValue> misfits;  ///< Known not to fit.

  /// `name` is the dotted name of the struct, and none for the row.
  Result<Array> run(const std::vector<Field>& from, Array in, const std::vector<Field>& to,
                    const std::optional<std::string>& name) {
    Array out(TypeId::structure, to);
    out.validity.append(in.validity, 0, in.size());
    std::vector<bool> is_filled(to.size());
    // A field's own values come before those of a field that is renamed to it.
    for (const bool is_renamed : {false, true}) {
      for (std::size_t i = 0; i < from.size(); ++i) {
        if ((find_field(to, from[i].name) == nullptr) != is_renamed) continue;
        const PathStep step(path_, from[i].name);
        const Field* const field = successor_of(from[i], to, name, options_);
        const auto position = field == nullptr ? 0 : static_cast<std::size_t>(field - to.data());
        if (field == nullptr || is_filled[position]) {
          take_out(from[i], in.children[i], field);
          continue;
        }
        Result<Array> column = recast(from[i], std::move(in.children[i]), *field, dotted(name, field->name, options_));
        WIDEN_TRY(column);
        out.children[position] = *std::move(column);
        is_filled[position] = true;
      }
    }
    for (Array& child : out.children) child.append_nulls(out.size() - child.size());
    return out;
  }

 private:
  Result<Array> recast(const Field& from, Array in, const Field& to, const std::string& name) {
    const TypeId id = to.type.id();
    if (stays(from.type, to, name, options_)) return in;
    if (id == TypeId::structure && from.type.id() == id)
      return run(from.type.fields, std::move(in), to.type.fields, name);
    if (to.type.is_nested() && from.type.id() == id) return recast_lists(from, in, in.copy(), to, name);
    if (id == TypeId::array && from.type != string) return recast_lists(from, in, arrays_of_one(in), to, name);
    // Text is parsed, and so is a value whose column has options such as `epochSeconds` or `nullValue`.
    const bool is_parsed =
        from.type == string || (!is_temporal(from.type.scalar) && has_own_spelling(to, name, options_));
    if (!has_binary(from) && to.type != binary && (to.type.is_nested() || is_parsed)) {
      take_out(from, in, &to);
      return Array(to.type);
    }
    CastColumn cast = caster_.cast(from.type, std::move(in), to, path_);
    for (const ColumnMisfits& found : cast.misfits) {
      for (const auto& [row, json] : found.values) misfits.push_back({row, found.path, json});
    }
    return std::move(cast.column);
  }

  /// The items are retyped as rows of their own. A list with a misfit anywhere is given up, as `original` has it.
  Result<Array> recast_lists(const Field& from, const Array& original, Array lists, const Field& to,
                             const std::string& name) {
    Array items(TypeId::structure, {});
    items.validity.append_ones(lists.children[0].size());
    items.children = std::move(lists.children);
    const Type type = from.type.id() == to.type.id() ? from.type : Type::array(from.type);
    const Field item{"", Type::structure(to.type.fields)};
    Recast inner(options_, counts_);
    Result<Array> parts = inner.run(type.fields, std::move(items), item.type.fields, name);
    WIDEN_TRY(parts);

    const RetypeContext unlimited;
    Placement placement(item, name, *parts, options_, unlimited);
    WIDEN_TRY(placement.offer(std::move(inner.unread)));
    placement.finish();
    counts_.merge(placement.counts);

    std::vector<bool> is_misfit(parts->size());
    for (const LooseValue& value : inner.misfits) is_misfit[value.row] = true;
    for (const LooseValue& value : placement.left) is_misfit[value.row] = true;
    const bool is_map = to.type.id() == TypeId::map;
    const JsonPrinter printer(from.type, original);
    Array out(to.type);
    for (std::size_t row = 0; row < lists.size(); ++row) {
      const std::size_t first = lists.offset(row);
      const std::size_t end = lists.offset(row + 1);
      bool fits = !is_map || !has_equal_keys(parts->children[0], first, end);
      for (std::size_t i = first; i < end; ++i)
        fits = fits && !is_misfit[i] && (!is_map || parts->children[0].validity[i]);
      if (!lists.validity[row] || !fits) {
        if (lists.validity[row]) misfits.push_back({row, path_, printer.json(row)});
        out.append_nulls(1);
        continue;
      }
      for (std::size_t i = 0; i < out.children.size(); ++i)
        out.children[i].append_rows(parts->children[i], first, end - first);
      out.end_list();
    }
    return out;
  }

  /// `to` is null if the values have no field to go to.
  void take_out(const Field& from, const Array& in, const Field* to) {
    std::vector<LooseValue>& list = to == nullptr || has_binary(from) ? misfits : unread;
    const JsonPrinter printer(from.type, in);
    for (std::size_t row = 0; row < in.size(); ++row) {
      if (in.validity[row]) list.push_back({row, path_, printer.json(row), false, to});
    }
  }

  const Options& options_;
  RetypeCounts& counts_;
  Caster caster_;
  Path path_;
};

}}}  // namespace widen
