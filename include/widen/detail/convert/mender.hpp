// Mends the columns of guessed rows, and converts again those that cannot be mended.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "widen/detail/convert/column_mender.hpp"
#include "widen/detail/convert/row_builder.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells whether two lists of fields make the same columns of the same cells.
inline bool convert_alike(const std::vector<Field>& a, const std::vector<Field>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Field& x, const Field& y) {
    return x.name == y.name && x.type.scalar == y.type.scalar && x.declared == y.declared &&
           takes_single_value(x) == takes_single_value(y) && source_in(x) == source_in(y) &&
           convert_alike(x.type.fields, y.type.fields);
  });
}

class Mending::Mender {
 public:
  Mender(GuessedRows rows, const Schema& schema, const Options& options, bool lists_rescued_values,
         MemorySource* memory)
      : old_(std::move(rows)),
        schema_(schema),
        options_(options),
        lists_rescued_values_(lists_rescued_values),
        memory_(memory),
        batches_left_(old_.batches) {
    if (!old_.guess) return;
    auto wanted = std::make_shared<const Schema>(row_schema(schema, options));
    const bool is_right = convert_alike(old_.converted.schema->fields, wanted->fields) &&
                          old_.guess->options.column_options == options.column_options;
    if (is_right || mend_columns(wanted->fields)) batches_left_ = 0;
    old_.converted.schema = std::move(wanted);
  }

  bool needs_batches() const { return batches_left_ != 0; }

  Status consume(const Batch& batch, const Source& source) {
    if (!builder_) {
      builder_.emplace(schema_, options_, source);
      for (std::size_t i = 0; i < mended_.size(); ++i) {
        if (mended_[i].column) builder_->leave_out(i);
      }
    } else if (source.order != order_) {
      builder_->go_on_with(source);
    }
    order_ = source.order;
    --batches_left_;
    const bool is_first = builder_->pending().size() == 0;
    WIDEN_TRY(builder_->consume(batch, lists_rescued_values_));
    if (is_first && batch.rows() != 0 && batches_left_ != 0)
      builder_->pending().reserve_times(1.1 * static_cast<double>(old_.rows) / static_cast<double>(batch.rows()),
                                        memory_);
    return {};
  }

  Result<RecordBatch> take() {
    if (!builder_ && batches_left_ == 0) return std::move(old_.converted);
    if (batches_left_ != 0 || builder_->pending().size() != old_.rows)
      return input_error(errors::file_changed, "The file changed while it was read", "Run again when it is complete");
    RecordBatch rows = builder_->take();
    for (std::size_t i = 0; i < mended_.size(); ++i) {
      if (!mended_[i].column || !builder_->leaves_out(i)) continue;
      rows.arrays.children[i] = *std::move(mended_[i].column);
      rows.summary.null_markers += mended_[i].null_markers;
    }
    return rows;
  }

 private:
  struct Mended {
    std::optional<Array> column{};
    std::uint64_t null_markers = 0;
  };

  /// Gives true if the rows are whole again. Otherwise it keeps those columns that are.
  bool mend_columns(const std::vector<Field>& wanted) {
    RecordBatch& rows = old_.converted;
    const std::vector<Field>& had = rows.schema->fields;
    const auto has_corrupt_column = [this](const std::vector<Field>& fields) {
      return std::any_of(fields.begin(), fields.end(), [this](const Field& field) {
        return is_corrupt_record_column(field, options_) && field.type == string;
      });
    };
    const std::optional<std::vector<std::size_t>> positions = namesakes(had, wanted);
    if (!positions || !rows.summary.misfits.empty() ||
        (rows.summary.malformed != 0 && has_corrupt_column(had) != has_corrupt_column(wanted))) {
      rows = {};
      return false;
    }
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      ColumnMender mender(old_, options_);
      const std::size_t old = (*positions)[i];
      Mended& mended = mended_.emplace_back();
      if (old == no_field) {
        mended.column = mender.add(wanted[i], rows.rows());
      } else if (mender.mend(had[old], wanted[i], rows.arrays.children[old], wanted[i].name)) {
        mended = {std::move(rows.arrays.children[old]),
                  mender.null_markers + (old < old_.null_markers.size() ? old_.null_markers[old] : 0)};
      }
    }
    rows.arrays.children.clear();
    if (!std::all_of(mended_.begin(), mended_.end(), [](const Mended& one) { return one.column.has_value(); })) {
      // The builder writes the columns that a reader adds.
      mended_.resize(data_fields(schema_, options_).size());
      return false;
    }
    rows.summary.null_markers = 0;
    for (Mended& mended : std::exchange(mended_, {})) {
      rows.arrays.children.push_back(*std::move(mended.column));
      rows.summary.null_markers += mended.null_markers;
    }
    return true;
  }

  GuessedRows old_;
  const Schema& schema_;
  const Options& options_;
  bool lists_rescued_values_;
  MemorySource* memory_;
  std::size_t batches_left_;
  std::vector<Mended> mended_;
  std::optional<RowBuilder> builder_;
  std::uint64_t order_ = 0;  ///< This is the order of the source that the builder has.
};

}}}  // namespace widen
