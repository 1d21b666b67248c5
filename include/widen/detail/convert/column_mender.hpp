// Changes a column that was converted under one field into what another field would have made of the same cells, where
// the column itself tells that. No cell may have been a misfit.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/columns/exact_cast.hpp"
#include "widen/detail/convert/one_pass.hpp"
#include "widen/detail/infer/field_index.hpp"
#include "widen/detail/sniff/taken_markers.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::size_t no_field = FieldIndex::none;

/// Gives for each field of `to` the position of its namesake in `from`, or `no_field`. It gives none unless each name
/// of the input that had a field in `from` is sure to have that one in `to`.
inline std::optional<std::vector<std::size_t>> namesakes(const std::vector<Field>& from, const std::vector<Field>& to) {
  const auto is_same = [](const Field& a, const Field& b) { return a.name == b.name && source_in(a) == source_in(b); };
  std::vector<std::size_t> positions(to.size());
  std::iota(positions.begin(), positions.end(), 0);
  if (std::equal(from.begin(), from.end(), to.begin(), to.end(), is_same)) return positions;
  TextMap<std::size_t> old_ones;
  for (std::size_t i = 0; i < from.size(); ++i) old_ones.emplace(from[i].name, i);
  TextMap<std::size_t> keys;
  std::size_t found = 0;
  for (std::size_t i = 0; i < to.size(); ++i) {
    const auto old = old_ones.find(to[i].name);
    positions[i] = old == old_ones.end() ? no_field : old->second;
    found += positions[i] == no_field ? 0U : 1U;
    // Two fields can compete for a name only if they have one key, or if one has a source of its own.
    if (!keys.emplace(name_key(to[i].name), i).second ||
        !is_same(positions[i] == no_field ? Field{to[i].name, {}} : from[positions[i]], to[i]))
      return std::nullopt;
  }
  return found == from.size() ? std::optional(std::move(positions)) : std::nullopt;
}

class ColumnMender {
 public:
  /// Both must outlive it.
  ColumnMender(const GuessedRows& rows, const Options& options) : rows_(rows), options_(options) {}

  std::uint64_t null_markers = 0;  ///< This counts the texts that it has made null.

  /// Gives false if only the text can tell. The column is then of no further use. `name` is the field's dotted name.
  bool mend(const Field& from, const Field& to, Array& column, const std::string& name) {
    if (from.declared != to.declared || takes_single_value(from) != takes_single_value(to)) return false;
    if (from.type.is_nested()) return from.type.id() == to.type.id() && mend_parts(from.type, to.type, column, name);
    const Recipe* const old_own = options_of_column(rows_.guess->options, name);
    const Recipe* const own = options_of_column(options_, name);
    const bool is_spelled_alike = old_own == own || (old_own != nullptr && own != nullptr && *old_own == *own);
    if (is_spelled_alike && from.type == to.type) return true;
    if (!is_spelled_alike && !keeps_markers(old_own, own)) return false;
    if (from.type == string) return make_nulls(to.type, column, values_of(own, "nullValue"));
    // A further marker is in no cell of such a column, since it would have been a misfit.
    if (!is_spelled_alike && (from.type == binary || without_markers(old_own) != without_markers(own))) return false;
    if (from.type == to.type) return true;
    if (to.declared || (to.type == float64 && column.has_signless_zero)) return false;
    std::optional<Array> cast = cast_exactly(from.type.scalar, column, to.type.scalar);
    if (!cast) return false;
    column = *std::move(cast);
    return true;
  }

  /// Gives the column of a field that the guess lacked.
  std::optional<Array> add(const Field& field, std::size_t size) const {
    if (rows_.has_strays) return std::nullopt;
    Array nulls(field.type);
    nulls.append_nulls(size);
    return nulls;
  }

 private:
  static Recipe without_markers(const Recipe* own) {
    Recipe rest = own == nullptr ? Recipe() : *own;
    std::erase_if(rest, is_null_marker);
    return rest;
  }

  static bool keeps_markers(const Recipe* old_own, const Recipe* own) {
    const std::vector<std::string> old_ones = values_of(old_own, "nullValue");
    const std::vector<std::string> all = values_of(own, "nullValue");
    return std::all_of(old_ones.begin(), old_ones.end(),
                       [&](const std::string& one) { return std::count(all.begin(), all.end(), one) != 0; });
  }

  bool mend_parts(const Type& from, const Type& to, Array& column, const std::string& name) {
    const std::optional<std::vector<std::size_t>> positions = namesakes(from.fields, to.fields);
    if (!positions) return false;
    std::vector<Array> parts;
    for (std::size_t i = 0; i < to.fields.size(); ++i) {
      const Field& field = to.fields[i];
      const std::size_t old = (*positions)[i];
      std::optional<Array> part = old == no_field ? add(field, column.size()) : std::move(column.children[old]);
      if (!part || (old != no_field && !mend(from.fields[old], field, *part, dotted(name, field.name)))) return false;
      parts.push_back(*std::move(part));
    }
    column.children = std::move(parts);
    return true;
  }

  /// A STRING column that has only nulls and these markers has no value in any type.
  bool make_nulls(const Type& type, Array& column, const std::vector<std::string>& markers) {
    std::uint64_t marked = 0;
    for (std::size_t row = 0; row < column.size(); ++row) {
      if (!column.validity[row]) continue;
      // A quoted cell without text is no null in CSV, even if that is a marker of JSON's.
      if (column.text(row).empty() || std::count(markers.begin(), markers.end(), column.text(row)) == 0) return false;
      ++marked;
    }
    // A nested type counts no markers, and an empty XML element is an item of an array.
    if (type.is_nested() && (marked + rows_.converted.summary.null_markers != 0 || rows_.syntax == Syntax::xml))
      return false;
    null_markers += marked;
    const std::size_t size = column.size();
    column = Array(type);
    column.append_nulls(size);
    return true;
  }

  const GuessedRows& rows_;
  const Options& options_;
};

}}}  // namespace widen
