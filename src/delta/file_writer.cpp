#include "delta/file_writer.hpp"

#include <algorithm>
#include <climits>

#include "delta/feature_duties.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/percent.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

DataFileWriter::DataFileWriter(const DeltaLog& log, const Metadata& metadata, Layout layout,
                               std::vector<DataFile>& written)
    : log_(log), layout_(std::move(layout)), written_(written) {
  const std::string indexed = metadata.property(indexed_columns_key);
  if (indexed == "-1") indexed_columns_ = UINT64_MAX;
  static_cast<void>(read_value(indexed, indexed_columns_));
  indexed_columns_ = std::max(indexed_columns_, leaves_for_clustering(log.snapshot(), layout_.in_files));
}

Status DataFileWriter::write(Array rows) {
  if (rows.size() == 0) return {};
  if (layout_.stored.empty())
    return input_error(errors::delta_non_partition_column_absent, "The table has no column for its data files",
                       "Leave a column out of partitionBy");
  std::vector<Array> columns = std::exchange(rows.children, {});
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (is_undecided(layout_.physical[i]) && columns[i].validity.count_zeros() != columns[i].size())
      return input_error(errors::delta_metadata_mismatch,
                         "The column " + cited(layout_.physical[i].name) + " has values, and no type yet",
                         "Give it one, in schemaHints or by ALTER COLUMN");
  }
  for (const std::size_t column : layout_.stored)
    drop_void_fields(rows.children.emplace_back(std::move(columns[column])));
  if (layout_.partitions.empty()) return append({}, std::move(rows));
  WIDEN_TRY(share_out(rows, columns));
  return held_bytes_ > most_held_bytes ? write_held() : Status();
}

Status DataFileWriter::finish() {
  WIDEN_TRY(write_held());
  return close();
}

bool DataFileWriter::are_equal(const Array& column, std::size_t a, std::size_t b) {
  if (!column.validity[a] || !column.validity[b]) return column.validity[a] == column.validity[b];
  if (column.id == TypeId::boolean) return column.truths[a] == column.truths[b];
  return column.bytes_at(a) == column.bytes_at(b);
}

Status DataFileWriter::share_out(const Array& rows, const std::vector<Array>& columns) {
  held_bytes_ += rows.bytes();
  for (std::size_t begin = 0, end = 0; begin < rows.size(); begin = end) {
    const auto is_same = [&](std::size_t column) { return are_equal(columns[column], begin, end); };
    while (end < rows.size() && std::all_of(layout_.partitions.begin(), layout_.partitions.end(), is_same)) ++end;
    PartitionValues values;
    for (const std::size_t column : layout_.partitions) {
      WIDEN_ASSIGN(std::optional<std::string> text, partition_text(layout_.physical[column], columns[column], begin));
      values[layout_.physical[column].name] = std::move(text);
    }
    const auto [entry, is_new] = held_.try_emplace(std::move(values), TypeId::structure, layout_.in_files.fields);
    if (is_new) held_bytes_ += count_fields(layout_.in_files.fields) * 2 * sizeof(Array);
    entry->second.append_rows(rows, begin, end - begin);
  }
  return {};
}

Result<std::string> DataFileWriter::new_path(const PartitionValues& values) const {
  std::string path;
  for (const std::size_t column : layout_.partitions) {
    const std::string& name = layout_.physical[column].name;
    const std::string folder = partition_folder(name, folder_text(layout_.physical[column].type, values.at(name)));
    if (folder.size() > NAME_MAX) {
      return input_error(errors::delta_invalid_partition_value,
                         "The value " + cited(values.at(name).value_or("")) + " of " + cited(name) +
                             " is too long for the name of a folder",
                         "Partition by another column");
    }
    path += folder + "/";
  }
  return percent_encoded(path + "part-" + random_uuid() + ".snappy.parquet", "_-./=");
}

Status DataFileWriter::write_held() {
  held_bytes_ = 0;
  for (auto& [values, rows] : std::exchange(held_, {})) {
    if (open_ && open_->file.partition_values != values) WIDEN_TRY(close());
    WIDEN_TRY(append(values, std::move(rows)));
  }
  return {};
}

Status DataFileWriter::append(const PartitionValues& values, Array rows) {
  if (!open_) {
    WIDEN_ASSIGN(const std::string path, new_path(values));
    DataFile file{path, values};
    if (layout_.leaves_out_undecided) file.tags[own_file_tag] = "1";
    WIDEN_ASSIGN(Draft draft, log_.storage->draft(log_.root + "/" + percent_decoded(file.path)));
    std::uint64_t leaves = indexed_columns_;
    open_.emplace(
        OpenFile{std::move(file), std::move(draft), {"", {TypeId::structure}, layout_.in_files.fields, leaves}});
    WIDEN_ASSIGN(std::shared_ptr<RowWriter> writer,
                 open_writer(
                     log_.libraries, layout_.in_files, ArrowFormat::parquet,
                     [this](std::string_view bytes) { return open_->write(bytes); }, SlowBounds::elsewhere));
    open_->writer = std::move(writer);
  }
  open_->stats.add(rows);
  WIDEN_TRY(open_->writer->write(std::move(rows)));
  return open_->file.size > most_file_bytes ? close() : Status();
}

Status DataFileWriter::close() {
  if (!open_) return {};
  WIDEN_TRY(open_->writer->close());
  DataFile& file = written_.emplace_back(std::move(open_->file));
  file.millis = now_micros() / 1000;
  file.stats = open_->stats.json();
  WIDEN_TRY(log_.storage->replace(open_->draft, log_.root + "/" + percent_decoded(file.path)));
  open_.reset();
  return {};
}

}}}  // namespace widen
