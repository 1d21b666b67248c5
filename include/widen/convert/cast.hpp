// Carries out the assignments of a write. A value that would overflow or lose a digit is an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "widen/columns/cast.hpp"
#include "widen/rules/write_plans.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Caster {
 public:
  /// The options say how text spells numbers and times.
  explicit Caster(Options options = {}) : options_(std::move(options)), spelled_(options_), plain_(plain_options_) {}
  Caster(const Caster&) = delete;
  Caster& operator=(const Caster&) = delete;

  /// Of two assignments to one place the later wins. Each column of the batch may be used once.
  Result<Array> assign(const std::vector<Assignment>& assignments, RecordBatch& batch, const Schema& table) {
    Array rows(TypeId::structure, table.fields);
    rows.validity.append_ones(batch.rows());
    for (Array& column : rows.children) column.append_nulls(batch.rows());
    const TextMap<std::size_t> index = index_fields(table.fields);
    for (const Assignment& assignment : assignments) {
      path_ = assignment.column;
      const std::size_t top = index.at(fold_case(path_[0]));
      const Field* field = &table.fields[top];
      Array* place = &rows.children[top];
      for (std::size_t depth = 1; depth < path_.size(); ++depth) {
        // A struct that was null comes to be, with its other fields null.
        place->validity = {};
        place->validity.append_ones(batch.rows());
        const std::vector<Field>& parts = field->type.fields;
        field = find_field(parts, path_[depth]);
        place = &place->children[static_cast<std::size_t>(field - parts.data())];
      }
      Result<Array> column = cast(batch.schema->fields[assignment.source].type,
                                  std::move(batch.columns.children[assignment.source]), field->type);
      WIDEN_TRY(column);
      *place = *std::move(column);
    }
    return rows;
  }

 private:
  Result<Array> cast(const Type& from, Array in, const Type& to) {
    if (are_alike(from, to)) return in;
    if (!from.is_nested() || from.id() != to.id()) return cast_values(from, in, to);
    std::vector<Array> parts = std::exchange(in.children, std::move(Array(to).children));
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const PathStep step(path_, from.fields[i].name);
      const Field* const field = find_field(to.fields, path_.back());
      if (field == nullptr) return unresolved_column(errors::unresolved_column_with_suggestion, path_, to.fields);
      Result<Array> part = cast(from.fields[i].type, std::move(parts[i]), field->type);
      WIDEN_TRY(part);
      in.children[static_cast<std::size_t>(field - to.fields.data())] = *std::move(part);
    }
    for (Array& part : in.children) part.append_nulls(to.id() == TypeId::structure ? in.size() - part.size() : 0);
    return in;
  }

  Result<Array> cast_values(const Type& from, const Array& in, const Type& to) {
    const JsonPrinter printer(from, in);
    // Declared types read more forms, but would also round a FLOAT or a DOUBLE.
    Field field{"", to};
    field.declared = !is_floating(to.scalar);
    Array out(to);
    for (std::size_t row = 0; row < in.size(); ++row) {
      if (!in.validity[row]) {
        out.append_nulls(1);
        continue;
      }
      if (can_cast(from.scalar, to.scalar)) append_cast(from.scalar, in, row, printer, field, out);
      if (out.size() > row && out.validity[row]) continue;
      const bool is_overflow = is_number(from.scalar) && is_number(to.scalar);
      return input_error(is_overflow ? errors::cast_overflow_in_table_insert : errors::cast_invalid_input,
                         "The column " + path_text(path_) + " is " + to_ddl(to) + ", and cannot hold " +
                             cited(printer.text(row)) + " unchanged",
                         "Mend the value, cast it yourself, or widen the column");
    }
    return out;
  }

  /// After a misfit it has appended a null, or nothing.
  void append_cast(Scalar from, const Array& in, std::size_t row, const JsonPrinter& printer, const Field& field,
                   Array& out) {
    const Scalar to = field.type.scalar;
    if (widens_to(from, to)) return append_widened(from, in, row, to, out);
    if (is_temporal(from) && is_temporal(to)) {
      const Int128 micros = in.units(row) * (from == date ? micros_per_day : 1);
      if (to == date && micros % micros_per_day == 0) out.append_units(micros / micros_per_day);
      if (to != date && micros >= INT64_MIN && micros <= INT64_MAX) out.append_units(micros);
      return;
    }
    const std::string text = from == binary ? std::string(in.text(row)) : printer.text(row);
    if (has_offsets(to.id)) return out.append_text(text, valid_utf8_prefix(text) == text.size());
    if (to == float32) return append_float(text, from == string ? spelled_ : plain_, out);
    append_scalar({trim(text), from == string ? Syntax::csv : Syntax::json}, field, from == string ? spelled_ : plain_,
                  out);
  }

  /// A FLOAT holds a number if it is that number, or prints as it.
  static void append_float(const std::string& text, Classifier& classifier, Array& out) {
    Array wide(float64);
    if (!append_scalar({trim(text)}, {"", float64}, classifier, wide)) return;
    const auto value = wide.at<double>(0);
    const auto narrow = static_cast<float>(value);
    std::array<char, 32> digits{};
    double printed = 0;
    fast_float::from_chars(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), narrow).ptr,
                           printed);
    if (narrow == value || printed == value || std::isnan(value)) out.append_value(narrow);
  }

  Options options_;
  Options plain_options_;
  Classifier spelled_;
  Classifier plain_;
  Path path_;
};

}}}  // namespace widen
