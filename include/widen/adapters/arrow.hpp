// Arrow IPC, Parquet, ORC and S3, through Arrow C++. Link widen::arrow.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "widen/adapters/arrow/reader.hpp"
#include "widen/adapters/arrow/s3.hpp"
#include "widen/adapters/arrow/writer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Arrow asks a program that has used S3 to call `arrow::fs::EnsureS3Finalized` before it ends.
inline void add_arrow(Libraries& libraries) {
  libraries.open_writer = [](const Schema& schema, ArrowFormat format, ByteSink sink) {
    return std::shared_ptr<detail::RowWriter>(std::make_shared<detail::ArrowWriter>(schema, format, std::move(sink)));
  };
  libraries.open_columnar = [](const std::string& path, FileFormat format) {
    return detail::open_columnar(path, format, {});
  };
  libraries.open_parquet_columns = [](const std::string& path, const detail::ColumnFilter& is_wanted) {
    return detail::open_columnar(path, FileFormat::parquet, is_wanted);
  };
  libraries.open_s3 = detail::S3Storage::open;
}

}}  // namespace widen
