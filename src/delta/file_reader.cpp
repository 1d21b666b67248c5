#include "delta/file_reader.hpp"

#include <utility>

#include "delta/deletion_vectors.hpp"
#include "delta/protocol.hpp"
#include "io/locations.hpp"
#include "io/progress.hpp"
#include "widen/detail/base/percent.hpp"
#include "widen/detail/columns/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::string location_of(const DataFile& file, const std::string& root) {
  std::string path = percent_decoded(file.path);
  if (path.starts_with("file:")) path.erase(0, path.find_first_not_of('/', 5) - 1);
  if (path.starts_with("s3a://")) path.erase(2, 1);
  return path.starts_with('/') || is_in_store(path) ? path : root + "/" + path;
}

Result<Rows> open_data_file(const DeltaLog& log, const DataFile& file, const ColumnFilter& is_wanted) {
  const std::string path = location_of(file, log.root);
  if (!have_one_storage(path, log.root))
    return unsupported_feature("a data file in another storage (" + cited(path) + ")", true);
  WIDEN_ASSIGN(const LocalFile local, log.storage->fetch(path));
  Result<Rows> rows = open_typed_file(log.libraries, *local, FileFormat::parquet, is_wanted);
  WIDEN_TRY(in_file(path, rows));
  rows->next = [kept = local, next = std::move(rows->next),
                stop = log.libraries.stop]() -> Result<std::optional<RecordBatch>> {
    WIDEN_TRY(check_stop(stop));
    return next();
  };
  return rows;
}

Metadata narrowed(Metadata metadata, const Schema& columns) {
  metadata.schema = columns;
  std::erase_if(metadata.partition_columns,
                [&](const std::string& name) { return find_field(columns.fields, name) == nullptr; });
  return metadata;
}

Result<Rows> DataFileReader::open(const DeltaLog& log, const Metadata& metadata, std::vector<DataFile> files) {
  WIDEN_ASSIGN(Layout layout, Layout::of(metadata));
  const auto reader = std::make_shared<DataFileReader>(log, metadata.schema, std::move(layout), std::move(files));
  return Rows{metadata.schema, [reader] { return reader->next(); }};
}

DataFileReader::DataFileReader(const DeltaLog& log, const Schema& schema, Layout layout, std::vector<DataFile> files)
    : log_(log),
      schema_(std::make_shared<const Schema>(schema)),
      layout_(std::move(layout)),
      columns_(index_fields(layout_.physical)),
      files_(std::move(files)) {}

Result<std::optional<RecordBatch>> DataFileReader::next() {
  for (; position_ < files_.size(); ++position_) {
    const DataFile& file = files_[position_];
    if (!current_) {
      WIDEN_ASSIGN(Rows rows, open_data_file(log_, file, [this](const std::string& name) {
                     return columns_.contains(fold_case(name));
                   }));
      WIDEN_ASSIGN(std::vector<bool> deleted, deleted_rows_of(log_, file));
      current_ = without_rows(std::move(rows.next), std::move(deleted));
    }
    Result<std::optional<RecordBatch>> batch = current_();
    WIDEN_TRY(in_file(location_of(file, log_.root), !batch   ? batch.error()
                                                    : *batch ? to_table_columns(**batch, file)
                                                             : Status()));
    if (*batch) return batch;
    current_ = {};
  }
  return std::optional<RecordBatch>();
}

Status DataFileReader::to_table_columns(RecordBatch& batch, const DataFile& file) {
  WIDEN_ASSIGN(Array rows, caster_.cast_or_fail(Type::structure(batch.schema->fields), std::move(batch.arrays), row_));
  for (const std::size_t column : layout_.partitions) {
    WIDEN_ASSIGN(const Array value, partition_value(layout_.physical[column], file));
    rows.children[column].truncate(0);
    rows.children[column].append_copies(value, rows.size());
  }
  batch = {schema_, {}, {}, std::move(rows)};
  batch.summary.rows = batch.rows();
  return {};
}

}}}  // namespace widen
