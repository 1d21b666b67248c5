// Any input value as JSON text: for the rescued data, and for a nested value in a STRING column.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "widen/detail/convert/cell_selection.hpp"
#include "widen/detail/convert/rescued_object.hpp"
#include "widen/detail/values/classifier.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The batch that is being converted, and what it takes to read its values.
class BatchValues {
 public:
  explicit BatchValues(const Options& given) : options(given), classifier(given) {}

  const Options& options;
  Classifier classifier;
  Contents contents;
  std::uint64_t null_markers = 0;  ///< The texts, such as `NA`, that became null since it was last reset.
  bool strings_are_cells = false;  ///< This is set for JSON that stands for CSV or XML, as their rescued data does.

  void open(const Batch& batch) {
    batch_ = &batch;
    contents.clear();
  }

  const Batch& batch() const { return *batch_; }
  bool is_xml() const { return batch_->syntax() == Syntax::xml; }

  /// The text that these two give holds only until the next call of either, since decoding reuses one buffer.
  WIDEN_INLINE std::string_view text(const Cell& scalar) { return batch_->text_of(scalar, scratch_); }
  WIDEN_INLINE Token token(const Cell& scalar) { return token(scalar, classifier); }
  WIDEN_INLINE Token token(const Cell& scalar, const Classifier& of_column) {
    return token(text(scalar), scalar.kind, of_column);
  }

  WIDEN_INLINE Token token(std::string_view decoded, CellKind kind, const Classifier& of_column) const {
    if (strings_are_cells && (kind == CellKind::json_string || kind == CellKind::json_escaped))
      return of_column.token(decoded, CellKind::csv_quoted, Syntax::csv);
    return of_column.token(decoded, kind, batch_->syntax());
  }

  WIDEN_INLINE bool is_null(const Cell& cell) {
    return cell.begin == cell.end || (!cell.is_nested() && token(cell).is_null);
  }

  bool is_null(const Run& run) {
    for (std::uint32_t i = 0; i < run.count; ++i) {
      if (!is_null(run.item(i).first())) return false;
    }
    return true;
  }

  void append_json(std::string& out, const Run& run) {
    if (run.count != 1) {
      for (std::uint32_t i = 0; i < run.count; ++i) append_json(out += i == 0 ? '[' : ',', run.item(i));
      out += ']';
      return;
    }
    const Cell cell = run.first();
    if (is_null(cell)) {
      out += "null";
    } else if (batch_->syntax() == Syntax::json) {
      append_compact_json(out, batch_->raw(cell));
    } else if (!cell.is_nested()) {
      append_json_string(out, text(cell));
    } else if (is_markup(run)) {
      append_json_string(out, inner_xml(batch_->raw(cell)));
    } else {
      append_element(out, run);
    }
  }

  /// A nested value as a STRING column holds it. Text with tags in it stays as it was written.
  void append_nested_text(std::string& out, const Run& run) {
    if (run.count == 1 && is_markup(run)) {
      out += inner_xml(batch_->raw(run.first()));
    } else {
      append_json(out, run);
    }
  }

 private:
  static bool is_attribute(const Run& member) { return member.column->role() == Role::attribute; }

  bool is_markup(const Run& run) {
    return run.first().kind == CellKind::xml_mixed && !is_attribute(contents.of(run).front());
  }

  void append_element(std::string& out, const Run& run) {
    const Cell cell = run.first();
    const bool is_mixed = cell.kind == CellKind::xml_mixed;
    KeyWriter keys;
    out += '{';
    for (const Run& member : contents.of(run)) {
      if (is_mixed && !is_attribute(member)) continue;
      keys.write(out, member.column->name());
      append_json(out, member);
    }
    if (is_mixed) {
      keys.write(out, options.value_tag);
      append_json_string(out, inner_xml(batch_->raw(cell)));
    }
    out += '}';
  }

  const Batch* batch_ = nullptr;
  std::string scratch_;
};

}}}  // namespace widen
