#include "plugins/arrow/writer.hpp"

#include <algorithm>
#include <vector>

#include "plugins/arrow/encodings.hpp"
#include "read/output_limits.hpp"
#include "widen/detail/columns/legacy_calendar.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Adds what the C interface does not carry: ids for Parquet, and names with a NUL.
arrow::FieldVector with_names_and_ids(arrow::FieldVector exported, const std::vector<Field>& fields) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Type& type = fields[i].type;
    std::shared_ptr<arrow::Field>& field = exported[i];
    if (field->name() != fields[i].name) field = field->WithName(fields[i].name);
    if (type.id() == TypeId::structure)
      field = field->WithType(arrow::struct_(with_names_and_ids(field->type()->fields(), type.fields)));
    if (type.id() == TypeId::array)
      field = field->WithType(arrow::list(with_names_and_ids(field->type()->fields(), type.fields)[0]));
    if (type.id() == TypeId::map) {
      const arrow::FieldVector parts = with_names_and_ids(field->type()->field(0)->type()->fields(), type.fields);
      field = field->WithType(std::make_shared<arrow::MapType>(parts[0], parts[1]));
    }
    if (const auto id = fields[i].metadata.find(field_id_key); id != fields[i].metadata.end())
      field = field->WithMetadata(arrow::key_value_metadata({"PARQUET:field_id"}, {id->second}));
  }
  return exported;
}

}  // namespace

arrow::Status ArrowOutput::Write(const void* data, std::int64_t size) {
  position_ += size;
  if (status && !is_closed_) status = sink_({static_cast<const char*>(data), static_cast<std::size_t>(size)});
  // Once it is given up, a failure would only make Arrow's destructors log it.
  return status || is_closed_ ? arrow::Status::OK() : arrow::Status::IOError("the output failed");
}

arrow::Status ArrowOutput::Close() {
  is_closed_ = true;
  return arrow::Status::OK();
}

Status ArrowWriter::write(Array rows) {
  WIDEN_TRY(start(rows));
  return outcome(add(std::move(rows)));
}

Status ArrowWriter::close() {
  WIDEN_TRY(start(Array(TypeId::structure, own_schema_.fields)));
  return outcome(finish());
}

Status ArrowWriter::outcome(const arrow::Status& status) const {
  WIDEN_TRY(sink_->status);
  if (status.ok()) return {};
  return input_error(errors::write_failed, "Arrow cannot write the rows: " + status.message(),
                     "Give that column another type in schemaHints");
}

Status ArrowWriter::start(const Array& first_rows) {
  if (schema_) return {};
  for (const Field& column : own_schema_.fields) WIDEN_TRY(check_arrow_depth(column));
  return outcome(open(first_rows));
}

arrow::Status ArrowWriter::open(const Array& first_rows) {
  ArrowSchema exported;
  export_schema(own_schema_, &exported);
  ARROW_ASSIGN_OR_RAISE(schema_, arrow::ImportSchema(&exported));
  schema_ = arrow::schema(with_names_and_ids(schema_->fields(), own_schema_.fields));
  ARROW_ASSIGN_OR_RAISE(output_, arrow::io::BufferedOutputStream::Create(16 << 10, arrow::system_memory_pool(), sink_));
  if (format_ == ArrowFormat::ipc_stream) {
    arrow::ipc::IpcWriteOptions options;
    options.memory_pool = arrow::system_memory_pool();
    options.max_recursion_depth = 4096;
    return arrow::ipc::MakeStreamWriter(output_, schema_, options).Value(&stream_);
  }
  const std::shared_ptr<parquet::WriterProperties> settings = parquet_settings(own_schema_, first_rows, bounds_);
  ARROW_ASSIGN_OR_RAISE(parquet_,
                        parquet::arrow::FileWriter::Open(*schema_, arrow::system_memory_pool(), output_, settings));
  ARROW_RETURN_NOT_OK(
      parquet_->AddKeyValueMetadata(arrow::key_value_metadata({spark_version_key}, {gregorian_spark_version})));
  // The file has its types now, and a column's writer takes an array of its physical type as it is.
  arrow::FieldVector fields = schema_->fields();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Scalar type = own_schema_.fields[i].type.scalar;
    if (type.id == TypeId::decimal && type.precision <= 18)
      fields[i] = fields[i]->WithType(type.precision <= 9 ? arrow::int32() : arrow::int64());
    // For its own bounds Arrow would look the texts up again. A dictionary repays its table only over many rows.
    const auto path = std::make_shared<parquet::schema::ColumnPath>(std::vector{fields[i]->name()});
    if (type == string && first_rows.size() >= 4096 && settings->dictionary_enabled(path) &&
        !settings->statistics_enabled(path))
      dictionaries_.emplace(i, fields[i]->type());
  }
  schema_ = arrow::schema(std::move(fields));
  if (!SparseRows::suit(first_rows)) return arrow::Status::OK();
  sparse_.emplace();
  // One column of a group is in memory with its nulls, and a struct has them in each of its fields.
  for (const Field& column : own_schema_.fields)
    most_sparse_rows_ = std::min(most_sparse_rows_, (std::size_t{1} << 20U) / (count_fields(column.type.fields) + 1));
  return arrow::Status::OK();
}

void ArrowWriter::narrow_if_decimal(std::size_t position, Array& column) const {
  if (column.id != TypeId::decimal) return;
  const arrow::Type::type id = schema_->field(static_cast<int>(position))->type()->id();
  if (id == arrow::Type::INT32) narrow_decimals<std::int32_t>(column);
  if (id == arrow::Type::INT64) narrow_decimals<std::int64_t>(column);
}

arrow::Status ArrowWriter::write_sparse_group() {
  if (sparse_->size() == 0) return arrow::Status::OK();
  ARROW_RETURN_NOT_OK(parquet_->NewRowGroup());
  for (std::size_t i = 0; i < own_schema_.fields.size(); ++i) {
    Array column = sparse_->column(i);
    narrow_if_decimal(i, column);
    ArrowArray exported;
    export_array(std::move(column), exported);
    ARROW_ASSIGN_OR_RAISE(const auto imported,
                          arrow::ImportArray(&exported, schema_->field(static_cast<int>(i))->type()));
    ARROW_RETURN_NOT_OK(parquet_->WriteColumnChunk(*imported));
  }
  sparse_.emplace();
  return arrow::Status::OK();
}

arrow::Status ArrowWriter::add(Array rows) {
  if (sparse_) {
    sparse_->add(rows);
    const bool is_full = sparse_->bytes() > most_row_group_bytes || sparse_->size() >= most_sparse_rows_;
    return is_full ? write_sparse_group() : arrow::Status::OK();
  }
  if (parquet_) ARROW_RETURN_NOT_OK(end_group_if_full(rows));
  std::map<std::size_t, std::shared_ptr<arrow::Array>> encoded;
  for (auto& [column, dictionary] : dictionaries_) {
    ARROW_ASSIGN_OR_RAISE(encoded[column], dictionary.encode(rows.children[column]));
  }
  for (std::size_t i = 0; i < rows.children.size(); ++i) narrow_if_decimal(i, rows.children[i]);
  ArrowArray exported;
  export_array(std::move(rows), exported);
  ARROW_ASSIGN_OR_RAISE(const auto imported, arrow::ImportRecordBatch(&exported, schema_));
  if (stream_) return stream_->WriteRecordBatch(*imported);
  arrow::ArrayVector columns = imported->columns();
  arrow::FieldVector fields = schema_->fields();
  for (const auto& [column, indices] : encoded) {
    if (indices) fields[column] = fields[column]->WithType((columns[column] = indices)->type());
  }
  const auto schema = encoded.empty() ? schema_ : arrow::schema(std::move(fields));
  return parquet_->WriteRecordBatch(*arrow::RecordBatch::Make(schema, imported->num_rows(), std::move(columns)));
}

/// A row group is held in memory until it ends, and Arrow would end one by rows, however wide they are.
arrow::Status ArrowWriter::end_group_if_full(const Array& next_rows) {
  if (row_group_bytes_ > most_row_group_bytes || row_group_rows_ >= most_row_group_rows) {
    ARROW_RETURN_NOT_OK(parquet_->NewBufferedRowGroup());
    row_group_bytes_ = row_group_rows_ = 0;
    for (auto& entry : dictionaries_) entry.second.start_group();
  }
  row_group_bytes_ += bytes_without_nulls(next_rows);
  row_group_rows_ += next_rows.size();
  return arrow::Status::OK();
}

arrow::Status ArrowWriter::finish() {
  if (sparse_) ARROW_RETURN_NOT_OK(write_sparse_group());
  ARROW_RETURN_NOT_OK(stream_ ? stream_->Close() : parquet_->Close());
  return output_->Close();
}

}}}  // namespace widen
