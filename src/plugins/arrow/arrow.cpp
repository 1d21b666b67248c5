// Arrow IPC, Parquet, ORC and S3, through Arrow C++. Link widen::arrow.

#include <memory>
#include <utility>

#include "plugins/arrow/bitmaps.hpp"
#include "plugins/arrow/reader.hpp"
#include "plugins/arrow/s3.hpp"
#include "plugins/arrow/writer.hpp"
#include "widen/adapters/arrow.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

void add_arrow(Libraries& libraries) {
  detail::LibraryCalls& calls = detail::calls_of(libraries);
  calls.open_writer = [](const Schema& schema, ArrowFormat format, ByteSink sink, detail::SlowBounds bounds) {
    return std::shared_ptr<detail::RowWriter>(
        std::make_shared<detail::ArrowWriter>(schema, format, std::move(sink), bounds));
  };
  calls.open_columnar = detail::open_columnar;
  calls.read_bitmap = detail::read_roaring_bitmap;
  calls.open_s3 = [](const Options& options) {
    return detail::storage_over(detail::AnyS3Client::connect<detail::ArrowS3Client>(options));
  };
}

}}  // namespace widen
