// Makes rows of batches of cells: typed columns, the text of malformed records, and the rescued data.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/convert.hpp"
#include "widen/detail/convert/column_builder.hpp"
#include "widen/detail/convert/own_columns.hpp"
#include "widen/detail/convert/rescue.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Adds what the format has told of a batch, which does not depend on any schema.
inline void count_records(const Batch& batch, const std::string& file, Summary& summary) {
  summary.rows += batch.rows();
  summary.dropped += batch.dropped_values;
  for (const auto& [what, lines] : batch.passed_over) add_passed_over(summary.passed_over, what, lines);
  for (const PassedText& text : batch.passed_texts) {
    if (summary.passed_texts.size() < Summary::most_passed_texts) summary.passed_texts.emplace_back(text).file = file;
  }
  if (summary.malformed == 0 && !batch.malformed.empty())
    summary.first_malformed = {file, batch.window.line_at(batch.malformed[0].begin), batch.malformed[0].reason};
  summary.malformed += batch.malformed.size();
  for (const std::string& notice : batch.notices) summary.notices.push_back(notice_about(file, notice));
}

/// Tells whether the rows of two inputs get the same values from their sources, so that one builder can take both.
inline bool have_same_constants(const Source& a, const Source& b, const Options& options) {
  return a.partitions == b.partitions && !options.include_metadata;
}

/// Converts one input, whose batches come in order.
class RowBuilder {
 public:
  RowBuilder(const Schema& schema, const Options& options, Source source)
      : options_(options),
        source_(std::move(source)),
        schema_(std::make_shared<const Schema>(row_schema(schema, options))),
        data_{"", Type::structure(data_fields(schema, options))},
        values_(options_),
        log_(values_, source_.name),
        builder_(values_, log_),
        rescue_(values_, source_.full_path(), schema_->fields),
        columns_(TypeId::structure, schema_->fields),
        rescues_(!rescue_column(options).empty()) {
    target_.prepare(data_, nullptr, options_);
    std::set<std::string> wanted;
    for (const std::string& name : options.only_columns) wanted.insert(fold_case(name));
    for (std::size_t i = 0; i < target_.parts.size(); ++i) {
      const Field& field = data_.type.fields[i];
      target_.parts[i].is_unwanted = !options.only_columns.empty() && !wanted.contains(fold_case(field.name));
      if (!is_corrupt_record_column(field, options) || field.type != string) continue;
      target_.parts[i].is_filled_elsewhere = true;
      corrupt_field_ = i;
    }
    for (const auto& [name, value] : source_.partitions) add_partition(name, value);
    if (options.include_metadata) constants_.emplace_back(target_.parts.size(), metadata_of(source_));
  }
  RowBuilder(const RowBuilder&) = delete;
  RowBuilder& operator=(const RowBuilder&) = delete;

  Status consume(const Batch& batch, bool lists_rescued_values) {
    WIDEN_TRY(status_);
    fill(batch);
    return finish(batch, lists_rescued_values);
  }

  /// Does the first half of `consume`, and gives true if every value has found its column. `finish` or `take_back` must
  /// follow.
  bool fill(const Batch& batch) {
    values_.open(batch);
    log_.start_batch();
    first_row_ = columns_.size();
    if (batch.rows() == 0) return true;
    builder_.fill(target_, CellSelection(batch.root()), columns_);
    const bool lacks_corrupt_column =
        !batch.malformed.empty() && options_.mode == ParseMode::permissive && corrupt_field_ == FieldIndex::none;
    return log_.misfits.empty() && rescue_.constants.empty() && !lacks_corrupt_column;
  }

  /// Undoes `fill`, given the summary's misfits from before it. Only `take` may follow.
  void take_back(decltype(Summary::misfits) earlier_misfits) {
    columns_.truncate(first_row_);
    log_.summary.misfits = std::move(earlier_misfits);
  }

  Status finish(const Batch& batch, bool lists_rescued_values) {
    if (batch.rows() != 0) {
      for (const auto& [field, value] : constants_) {
        columns_.children[field].append_copies(value, batch.rows());
        columns_.children[field].has_signless_zero = true;
      }
      write_leftovers(batch, first_row_, lists_rescued_values);
    }
    count(batch);
    if (!columns_.overflows_offsets()) return {};
    return batch.window.at(0,
                           input_error(errors::batch_too_large, "A column holds more than the 2 GiB that Arrow allows",
                                       "Feed the input in chunks, and take a batch after each"));
  }

  /// The rows since the last call.
  RecordBatch take() {
    return {schema_, log_.take_summary(), std::exchange(rescued_, {}),
            std::exchange(columns_, Array(TypeId::structure, schema_->fields))};
  }

  Array& pending() { return columns_; }
  Summary& summary() { return log_.summary; }

  /// The next batches are of another input, which must `have_same_constants`.
  void go_on_with(const Source& source) {
    source_.name = source.name;
    rescue_.name_file(source.full_path());
  }

  /// Leaves a column without rows, unless its values come from elsewhere than the input's cells.
  void leave_out(std::size_t field) { target_.parts[field].is_left_out = !target_.parts[field].is_filled_elsewhere; }
  bool leaves_out(std::size_t field) const { return target_.parts[field].is_left_out; }

  /// These two tell of the rows since their last call. The counts are by column, and may be empty if all are 0.
  std::vector<std::uint64_t> take_null_markers() { return std::exchange(null_markers_, {}); }
  bool take_has_strays() { return std::exchange(log_.has_strays, false); }

 private:
  void add_partition(const std::string& name, const std::optional<std::string>& value) {
    const std::size_t field = target_.index.find(name, Role::partition).field;
    bool fits = false;
    if (field != FieldIndex::none && !target_.parts[field].is_filled_elsewhere) {
      FieldTarget& part = target_.parts[field];
      part.is_filled_elsewhere = true;
      part.folder_value = value ? &*value : nullptr;
      Array& one = constants_.emplace_back(field, Array(part.field->type)).second;
      if (!value) one.append_nulls(1);
      fits = value && append_constant(*value, *part.field, values_.classifier, one);
    }
    const RescueReason reason = field == FieldIndex::none ? RescueReason::unknown_column : RescueReason::type_mismatch;
    if (value && !fits && !value->empty()) rescue_.constants.push_back({0, {name}, *value, reason});
  }

  void write_leftovers(const Batch& batch, std::size_t first_row, bool lists_rescued_values) {
    std::span<const MalformedRecord> corrupt;
    if (values_.options.mode == ParseMode::permissive) corrupt = batch.malformed;
    if (corrupt_field_ != FieldIndex::none) {
      Array& texts = columns_.children[corrupt_field_];
      for (const MalformedRecord& record : std::exchange(corrupt, {})) {
        texts.append_nulls(first_row + record.row - texts.size());
        texts.append_text(batch.raw({record.begin, record.end}));
      }
      texts.append_nulls(columns_.size() - texts.size());
    }
    if (log_.misfits.empty() && corrupt.empty() && rescue_.constants.empty()) {
      if (rescues_) columns_.children.back().append_nulls(batch.rows());
      return;
    }
    rescue_.sort(log_.misfits);
    if (rescues_) rescue_.write(corrupt, columns_.children.back());
    if (lists_rescued_values) rescue_.list(first_row, rescued_);
  }

  void count(const Batch& batch) {
    Summary& summary = log_.summary;
    count_records(batch, source_.name, summary);
    (rescues_ ? summary.rescued : summary.dropped) += log_.misfits.size() + rescue_.constants.size() * batch.rows();
    if (values_.null_markers != 0) {
      summary.null_markers += std::exchange(values_.null_markers, 0);
      null_markers_.resize(target_.parts.size());
      for (std::size_t i = 0; i < null_markers_.size(); ++i) null_markers_[i] += target_.parts[i].null_markers;
    }
    for (const RescuedValue& constant : batch.rows() == 0 ? std::span<RescuedValue>() : rescue_.constants) {
      Misfits& tally = summary.misfits[{constant.path, constant.reason}];
      tally = {tally.count + batch.rows(), string, source_.name, 0};
    }
  }

  Options options_;  ///< A copy, since the caller's may be a temporary.
  Source source_;
  std::shared_ptr<const Schema> schema_;
  Field data_;
  FieldTarget target_;
  BatchValues values_;
  MisfitLog log_;
  ColumnBuilder builder_;
  RescueWriter rescue_;
  Array columns_;
  std::vector<RescuedValue> rescued_;
  std::vector<std::uint64_t> null_markers_;
  std::size_t first_row_ = 0;  ///< The rows of the batch at hand begin here.
  std::vector<std::pair<std::size_t, Array>> constants_;
  std::size_t corrupt_field_ = FieldIndex::none;
  bool rescues_;
  Status status_ = check_spellings(options_);
};

}}}  // namespace widen
