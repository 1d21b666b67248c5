// Makes rows of a file that brings its own schema: its values go into the reader's columns, or into the rescued data.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/convert.hpp"
#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/base/sorting.hpp"
#include "widen/detail/columns/cast.hpp"
#include "widen/detail/convert/own_columns.hpp"
#include "widen/detail/convert/rescued_object.hpp"
#include "widen/detail/infer/field_index.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class TypedConverter {
 public:
  /// The options must outlive it.
  TypedConverter(const Schema& schema, const Options& options, Source source)
      : options_(options),
        source_(std::move(source)),
        rescues_(!rescue_column(options).empty()),
        data_{"", Type::structure(data_fields(schema, options))},
        schema_(std::make_shared<const Schema>(row_schema(schema, options))),
        caster_({.matches_case = matches_case(options), .gives_up_lists = rescues_}, options),
        object_(options, source_.full_path()) {
    object_.avoid_names_of(schema.fields);
  }

  Result<RecordBatch> convert(RecordBatch in, bool lists_rescued_values) {
    WIDEN_TRY(caster_.status());
    const std::size_t rows = in.rows();
    Type from = Type::structure(in.schema->fields);
    avoid_own_names(from.fields, options_);
    add_partitions(from.fields, in.arrays);
    CastColumn result = caster_.cast(from, std::move(in.arrays), data_);
    RecordBatch out{schema_, {}, {}, std::move(result.column)};
    std::vector<Array>& columns = out.arrays.children;
    if (options_.include_metadata) columns.emplace_back(metadata_type()).append_copies(metadata_of(source_), rows);

    std::vector<Entry> entries;
    for (const ColumnMisfits& found : result.misfits) {
      for (const auto& [row, json] : found.values) entries.push_back({row, &found, &json});
      const bool has_hint = found.reason == RescueReason::type_mismatch || found.reason == RescueReason::unknown_column;
      out.summary.misfits[{found.path, found.reason}] = {found.values.size(), has_hint ? found.type : Type(),
                                                         source_.name, 0};
    }
    sort_stably(entries, [](const Entry& a, const Entry& b) { return a.row < b.row; });
    out.summary.rows = rows;
    (rescues_ ? out.summary.rescued : out.summary.dropped) = entries.size();
    if (rescues_) columns.push_back(rescued_data(entries, rows));
    for (const Entry& entry : lists_rescued_values ? std::span(entries) : std::span<Entry>())
      out.rescued.push_back({entry.row, entry.misfits->path, *entry.json, entry.misfits->reason});
    if (!out.arrays.overflows_offsets()) return out;
    return input_error(errors::batch_too_large, "A column holds more than the 2 GiB that Arrow allows",
                       "Give smaller batches", source_.name);
  }

 private:
  struct Entry {
    std::size_t row;
    const ColumnMisfits* misfits;
    const std::string* json;
  };

  /// The value of a key=value folder is read as a CSV cell, whatever the file's format. It joins the file's columns in
  /// the type of its own column or, if it does not fit there, as the text that is then rescued.
  void add_partitions(std::vector<Field>& fields, Array& rows) const {
    if (source_.partitions.empty()) return;
    const FieldIndex index(data_.type.fields, std::nullopt, options_);
    Classifier classifier(options_);
    for (const auto& [name, value] : source_.partitions) {
      const std::size_t position = index.find(name, Role::partition).field;
      Field field = position == FieldIndex::none ? Field{name, string} : data_.type.fields[position];
      Array one(field.type);
      if (!value) one.append_nulls(1);
      if (value && !append_constant(*value, field, classifier, one)) {
        one = Array(field.type = string);
        one.append_text(*value);
      }
      rows.children.emplace_back(field.type).append_copies(one, rows.size());
      fields.push_back(std::move(field));
    }
  }

  Array rescued_data(std::span<const Entry> entries, std::size_t rows) {
    Array texts(string);
    for (auto entry = entries.begin(); entry != entries.end();) {
      const std::size_t row = entry->row;
      texts.append_nulls(row - texts.size());
      object_.start();
      for (; entry != entries.end() && entry->row == row; ++entry)
        object_.member_at(entry->misfits->path) += *entry->json;
      texts.append_text(object_.finish());
    }
    texts.append_nulls(rows - texts.size());
    return texts;
  }

  const Options& options_;
  Source source_;
  bool rescues_;
  Field data_;
  std::shared_ptr<const Schema> schema_;
  Caster caster_;
  RescuedObject object_;
};

}}}  // namespace widen
