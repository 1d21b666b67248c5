// Changes single rows of a table, for MERGE, UPDATE, DELETE and a load with a key. A query names each row by its place,
// and only the files that lose a row are written again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "delta/transaction.hpp"
#include "io/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class RowChanges {
 public:
  /// Opens some columns of rows that are not in the table yet.
  using OpenNewRows = std::function<Result<Rows>(const Schema& columns)>;

  /// The files are read as the table is now.
  RowChanges(Transaction& change, std::vector<DataFile> files)
      : change_(change), old_(change.metadata), files_(std::move(files)) {}
  RowChanges(const RowChanges&) = delete;
  RowChanges& operator=(const RowChanges&) = delete;

  /// Gives the rows with a last column of this name, which has the number of the file and the row's place in it. New
  /// rows follow as if they were one more file.
  QueryInput placed_rows(const std::string& place_name, const OpenNewRows& new_rows = {}) const;

  std::int64_t first_new_place() const { return static_cast<std::int64_t>(files_.size() << row_bits); }

  /// Notes that the row at a place goes. It gives false if that was noted already.
  bool take_out(std::uint64_t place);

  /// Tells which of the new rows were taken out.
  std::vector<bool> new_rows_taken_out() const;

  /// Writes the files again without their rows that were taken out.
  Status finish();

 private:
  static constexpr unsigned row_bits = 40;

  Transaction& change_;
  Metadata old_;
  std::vector<DataFile> files_;
  std::map<std::size_t, std::vector<bool>> taken_out_;  ///< They are kept by file.
};

}}}  // namespace widen
