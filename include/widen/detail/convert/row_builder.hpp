// Makes rows of batches of cells: typed columns, the text of malformed records, and the rescued data.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/convert.hpp"
#include "widen/detail/convert/column_builder.hpp"
#include "widen/detail/convert/own_columns.hpp"
#include "widen/detail/convert/rescue.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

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
    for (std::size_t i = 0; i < target_.parts.size(); ++i) {
      const Field& field = data_.type.fields[i];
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
    values_.open(batch);
    log_.start_batch();
    const std::size_t first_row = columns_.size();
    if (batch.rows() != 0) {
      builder_.fill(target_, CellSelection(batch.root()), columns_);
      for (const auto& [field, value] : constants_) columns_.children[field].append_copies(value, batch.rows());
      write_leftovers(batch, first_row, lists_rescued_values);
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
    summary.rows += batch.rows();
    (rescues_ ? summary.rescued : summary.dropped) += log_.misfits.size() + rescue_.constants.size() * batch.rows();
    summary.dropped += batch.dropped_values;
    summary.null_markers += std::exchange(values_.null_markers, 0);
    for (const auto& [what, lines] : batch.passed_over) add_passed_over(summary.passed_over, what, lines);
    for (const PassedText& text : batch.passed_texts) {
      if (summary.passed_texts.size() < Summary::most_passed_texts)
        summary.passed_texts.emplace_back(text).file = source_.name;
    }
    for (const RescuedValue& constant : batch.rows() == 0 ? std::span<RescuedValue>() : rescue_.constants) {
      Misfits& tally = summary.misfits[{constant.path, constant.reason}];
      tally = {tally.count + batch.rows(), string, source_.name, 0};
    }
    if (summary.malformed == 0 && !batch.malformed.empty()) {
      summary.first_malformed = {source_.name, batch.window.line_at(batch.malformed[0].begin),
                                 batch.malformed[0].reason};
    }
    summary.malformed += batch.malformed.size();
    for (const std::string& notice : batch.notices) summary.notices.push_back(notice_about(source_.name, notice));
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
  std::vector<std::pair<std::size_t, Array>> constants_;
  std::size_t corrupt_field_ = FieldIndex::none;
  bool rescues_;
  Status status_ = check_spellings(options_);
};

}}}  // namespace widen
