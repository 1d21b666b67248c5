// Writes rows in a table's schema to data files, one or more for each partition.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "delta/layout.hpp"
#include "delta/log.hpp"
#include "delta/stats.hpp"
#include "io/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class DataFileWriter {
 public:
  /// Each file joins `written` before it is published, so that a failed write can be cleared away.
  DataFileWriter(const DeltaLog& log, const Metadata& metadata, Layout layout, std::vector<DataFile>& written);

  Status write(Array rows);

  Status finish();

  static constexpr std::int64_t most_file_bytes = std::int64_t{128} << 20U;

 private:
  static constexpr std::size_t most_held_bytes = std::size_t{48} << 20U;

  struct OpenFile {
    DataFile file;
    Draft draft;
    ColumnStats stats;
    std::shared_ptr<RowWriter> writer{};

    Status write(std::string_view bytes) {
      WIDEN_TRY(draft.file.write(bytes));
      [[maybe_unused]] const std::int64_t before = std::exchange(file.size, file.size + std::ssize(bytes));
#ifdef __linux__
      // The disk starts early, and so the fsync at the end has little to wait for. That reports any failure.
      if (before >> 21U != file.size >> 21U)
        ::sync_file_range(draft.file.number(), 0, file.size & ~std::int64_t{0xFFFF}, SYNC_FILE_RANGE_WRITE);
#endif
      return {};
    }
  };

  static bool are_equal(const Array& column, std::size_t a, std::size_t b);

  /// Holds each run of rows with those of its partition.
  Status share_out(const Array& rows, const std::vector<Array>& columns);

  /// Some readers take a partition's value from its folder's name, so that is never cut.
  Result<std::string> new_path(const PartitionValues& values) const;

  /// The last partition's file stays open, so that a long run of one partition's rows makes large files.
  Status write_held();

  Status append(const PartitionValues& values, Array rows);

  Status close();

  const DeltaLog& log_;
  Layout layout_;
  std::vector<DataFile>& written_;
  std::uint64_t indexed_columns_ = 32;
  std::optional<OpenFile> open_;
  std::map<PartitionValues, Array> held_;
  std::size_t held_bytes_ = 0;
};

}}}  // namespace widen
