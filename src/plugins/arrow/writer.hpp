// Writes rows as an Arrow IPC stream or a Parquet file.
#pragma once

#include <arrow/c/bridge.h>
#include <arrow/io/buffered.h>
#include <arrow/io/interfaces.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/writer.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "io/libraries.hpp"
#include "plugins/arrow/sparse_rows.hpp"
#include "plugins/arrow/text_dictionary.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class ArrowOutput final : public arrow::io::OutputStream {
 public:
  explicit ArrowOutput(ByteSink sink) : sink_(std::move(sink)) {}

  Status status;  ///< Keeps the sink's own error, which Arrow would flatten to text.

  arrow::Status Write(const void* data, std::int64_t size) override;
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override;
  bool closed() const override { return is_closed_; }

 private:
  ByteSink sink_;
  std::int64_t position_ = 0;
  bool is_closed_ = false;
};

class ArrowWriter final : public RowWriter {
 public:
  ArrowWriter(Schema schema, ArrowFormat format, ByteSink sink, SlowBounds bounds)
      : own_schema_(std::move(schema)),
        format_(format),
        bounds_(bounds),
        sink_(std::make_shared<ArrowOutput>(std::move(sink))) {}
  // Arrow's destructors would finish the file.
  ~ArrowWriter() override { static_cast<void>(sink_->Close()); }

  Status write(Array rows) override;
  Status close() override;

 private:
  Status outcome(const arrow::Status& status) const;

  Status start(const Array& first_rows);

  arrow::Status open(const Array& first_rows);

  void narrow_if_decimal(std::size_t position, Array& column) const;

  arrow::Status write_sparse_group();

  arrow::Status end_group_if_full(const Array& next_rows);

  arrow::Status add(Array rows);

  arrow::Status finish();

  Schema own_schema_;
  ArrowFormat format_;
  SlowBounds bounds_;
  std::shared_ptr<ArrowOutput> sink_;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<arrow::io::OutputStream> output_;
  std::shared_ptr<arrow::ipc::RecordBatchWriter> stream_;
  std::unique_ptr<parquet::arrow::FileWriter> parquet_;
  std::size_t row_group_bytes_ = 0;
  std::size_t row_group_rows_ = 0;
  std::map<std::size_t, TextDictionary> dictionaries_;  ///< They are kept by column.
  /// These are the rows of the next row group, in a file whose first rows were sparse.
  std::optional<SparseRows> sparse_;
  std::size_t most_sparse_rows_ = SIZE_MAX;
};

}}}  // namespace widen
