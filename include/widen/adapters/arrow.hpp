// Arrow IPC, Parquet, ORC and S3, through Arrow C++. Link widen::arrow.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "widen/adapters/arrow/reader.hpp"
#include "widen/adapters/arrow/s3.hpp"
#include "widen/adapters/arrow/writer.hpp"
#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// A program that has used S3 calls `finish_arrow` before it ends.
inline void add_arrow(Libraries& libraries) {
  detail::LibraryCalls& calls = detail::calls_of(libraries);
  calls.open_writer = [](const Schema& schema, ArrowFormat format, ByteSink sink, detail::SlowBounds bounds) {
    return std::shared_ptr<detail::RowWriter>(
        std::make_shared<detail::ArrowWriter>(schema, format, std::move(sink), bounds));
  };
  calls.open_columnar = detail::open_columnar;
  calls.open_s3 = [](const Options& options) {
    return detail::storage_over(detail::AnyS3Client::connect<detail::ArrowS3Client>(options));
  };
}

}}  // namespace widen
