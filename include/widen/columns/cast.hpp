// Moves typed columns into those of another schema. A value keeps its meaning, or is set aside as a misfit.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "widen/columns/json_lines.hpp"
#include "widen/columns/scalar_store.hpp"
#include "widen/infer/field_index.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Whether arrays of the two types have the same form.
inline bool are_alike(const Type& a, const Type& b) {
  return a.scalar == b.scalar &&
         std::equal(a.fields.begin(), a.fields.end(), b.fields.begin(), b.fields.end(),
                    [](const Field& x, const Field& y) { return x.name == y.name && are_alike(x.type, y.type); });
}

inline void append_widened(Scalar from, const Array& in, std::size_t row, Scalar to, Array& out) {
  if (from == float32) return out.append_value(static_cast<double>(in.at<float>(row)));
  if (to == float64) return out.append_value(static_cast<double>(in.units(row)));
  const Int128 units =
      in.units(row) * (from == date ? micros_per_day : static_cast<Int128>(power_of_ten(to.scale - from.scale)));
  if (from == date && (units < INT64_MIN || units > INT64_MAX)) return out.append_nulls(1);
  out.append_units(units);
}

/// The values of one path that are set aside for one reason.
struct Unfit {
  Path path;
  RescueReason reason = RescueReason::type_mismatch;
  Type type;
  std::vector<std::pair<std::size_t, std::string>> values{};  ///< By row, as JSON.
};

class Conformer {
 public:
  /// The options say how names match, and in which zone a time is placed.
  explicit Conformer(Options options = by_name())
      : options_(with_iso_times(std::move(options))), classifier_(options_) {}
  Conformer(const Conformer&) = delete;
  Conformer& operator=(const Conformer&) = delete;

  /// Of the last call, in the order of the input's fields.
  std::vector<Unfit> unfit;

  /// Of two input fields that go to one column, the later wins.
  Array conform(const std::vector<Field>& from, Array rows, const std::vector<Field>& to) {
    unfit.clear();
    return conform_struct(from, rows, to, true);
  }

  /// For a table, which has nowhere to put a misfit. Fields that `to` lacks are left out.
  Result<Array> conform_all(const std::vector<Field>& from, Array rows, const std::vector<Field>& to) {
    drops_unknown_ = true;
    Array out = conform(from, std::move(rows), to);
    drops_unknown_ = false;
    if (unfit.empty()) return out;
    return input_error(
        errors::cast_overflow_in_table_insert,
        "The value " + cited(unfit[0].values[0].second) + " does not fit the column " + path_text(unfit[0].path),
        "Mend the value, or widen the column");
  }

 private:
  static Options by_name() {
    Options options;
    options.reader_case_sensitive = false;
    return options;
  }

  static Options with_iso_times(Options options) {
    options.date_format = options.timestamp_format = "";
    return options;
  }

  static Array same_rows(Array& in, const Type& type, bool may_move) {
    if (may_move) return std::move(in);
    Array copy(type);
    copy.append_rows(in, 0, in.size());
    return copy;
  }

  template <class IsUnfit>
  void set_aside(const Type& type, const Array& in, RescueReason reason, IsUnfit is_unfit) {
    Unfit found{path_, reason, type};
    const JsonPrinter printer(type, in);
    for (std::size_t row = 0; row < in.size(); ++row) {
      if (in.validity[row] && is_unfit(row)) found.values.emplace_back(row, printer.json(row));
    }
    if (!found.values.empty()) unfit.push_back(std::move(found));
  }

  Array conform_struct(const std::vector<Field>& from, Array& in, const std::vector<Field>& to, bool may_move) {
    const TextMap<std::size_t> index = index_fields(to);
    std::vector<std::size_t> sources(to.size(), FieldIndex::none);
    std::vector<FieldIndex::Match> matches;
    for (const Field& field : from) {
      const auto found = index.find(fold_case(field.name));
      const bool is_other_case = found != index.end() && matches_case(options_) && to[found->second].name != field.name;
      matches.push_back({found == index.end() || is_other_case ? FieldIndex::none : found->second, is_other_case});
      if (matches.back().field != FieldIndex::none) sources[matches.back().field] = matches.size() - 1;
    }
    Array out(TypeId::structure, to);
    out.validity.append(in.validity, 0, in.size());
    for (std::size_t i = 0; i < from.size(); ++i) {
      const PathStep step(path_, from[i].name);
      const std::size_t target = matches[i].field;
      if (target == FieldIndex::none) {
        if (drops_unknown_) continue;
        const RescueReason reason = matches[i].other_case ? RescueReason::other_case : RescueReason::unknown_column;
        set_aside(from[i].type, in.children[i], reason, [](std::size_t) { return true; });
      } else if (sources[target] == i) {
        out.children[target] = conform_column(from[i].type, in.children[i], to[target], may_move);
      } else {
        const JsonPrinter own(from[i].type, in.children[i]);
        const JsonPrinter later(from[sources[target]].type, in.children[sources[target]]);
        set_aside(from[i].type, in.children[i], RescueReason::duplicate,
                  [&](std::size_t row) { return own.json(row) != later.json(row); });
      }
    }
    for (Array& child : out.children) child.append_nulls(out.size() - child.size());
    return out;
  }

  Array conform_column(const Type& from, Array& in, const Field& to, bool may_move) {
    if (are_alike(from, to.type)) return same_rows(in, from, may_move);
    if (from.id() == TypeId::structure && to.type.id() == from.id())
      return conform_struct(from.fields, in, to.type.fields, may_move);
    Array out =
        from.is_nested() && to.type.id() == from.id() ? conform_list(from, in, to.type) : conform_values(from, in, to);
    set_aside(from, in, RescueReason::type_mismatch, [&](std::size_t row) { return !out.validity[row]; });
    return out;
  }

  /// A list with a misfit anywhere becomes null.
  Array conform_list(const Type& from, Array& in, const Type& to) {
    std::vector<Unfit> outside = std::exchange(unfit, {});
    std::vector<Array> parts;
    for (std::size_t i = 0; i < to.fields.size(); ++i)
      parts.push_back(conform_column(from.fields[i].type, in.children[i], to.fields[i], false));
    std::vector<bool> is_unfit(parts[0].size());
    for (const Unfit& inside : std::exchange(unfit, std::move(outside))) {
      for (const auto& value : inside.values) is_unfit[value.first] = true;
    }
    Array out(to);
    for (std::size_t row = 0; row < in.size(); ++row) {
      const auto items = is_unfit.begin();
      if (!in.validity[row] ||
          std::find(items + in.offsets[row], items + in.offsets[row + 1], true) != items + in.offsets[row + 1]) {
        out.append_nulls(1);
        continue;
      }
      for (std::size_t i = 0; i < parts.size(); ++i)
        out.children[i].append_rows(parts[i], in.offset(row), in.offset(row + 1) - in.offset(row));
      out.end_list();
    }
    return out;
  }

  Array conform_values(const Type& from, const Array& in, const Field& to) {
    const JsonPrinter printer(from, in);
    const bool widens = !from.is_nested() && widens_to(from.scalar, to.type.scalar);
    Array out(to.type);
    for (std::size_t row = 0; row < in.size(); ++row) {
      if (!in.validity[row]) {
        out.append_nulls(1);
      } else if (widens) {
        append_widened(from.scalar, in, row, to.type.scalar, out);
      } else {
        append_by_text(from, in, row, from == binary ? std::string(in.text(row)) : printer.text(row), to, out);
      }
    }
    return out;
  }

  /// The rules are those of the same value in a JSON file.
  void append_by_text(const Type& from, const Array& in, std::size_t row, const std::string& text, const Field& to,
                      Array& out) {
    const bool is_text = from != binary || valid_utf8_prefix(text) == text.size();
    if ((to.type == string && is_text) || (to.type == binary && from == string)) return out.append_text(text);
    if (from == float64 && to.type == float32 && !to.declared) {
      const auto value = in.at<double>(row);
      const auto narrowed = static_cast<float>(value);
      return narrowed == value || std::isnan(value) ? out.append_value(narrowed) : out.append_nulls(1);
    }
    if (from.is_nested() || from == binary || value_width(out.id) + (to.type == boolean ? 1 : 0) == 0)
      return out.append_nulls(1);
    append_scalar({text, Syntax::json, from == string || is_temporal(from.scalar)}, to, classifier_, out);
  }

  bool drops_unknown_ = false;
  Options options_;
  Classifier classifier_;
  Path path_;
};

}}}  // namespace widen
