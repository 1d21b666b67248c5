// Gives the buffered rows of one split under the true schema, and reads its text again only where they need it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "read/guessing_pass.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds rows with the files that they are from.
struct FileRows {
  RecordBatch batch;
  const InputFile* first_file = nullptr;
  std::vector<std::uint64_t> ends{};  ///< If it has rows of several files, those of each end here.

  const Source& source_of(std::size_t row) const;
};

class BufferedStretch {
 public:
  /// Holds what all stretches are mended with.
  struct Target {
    const Schema& schema;
    const Options& options;
    bool lists_rescued_values;
    ScanSettings first_pass;  ///< The same settings cut the text into the same batches.
    PieceStore& store;
  };

  Stretch place;
  std::vector<Piece> pieces;
  std::vector<std::uint64_t> rows_of_files;

  /// Mends pieces until the new rows weigh more than the limit.
  void work(const Target& target, std::size_t weight_limit);

  /// Gives none at the end.
  Result<std::optional<FileRows>> next(const Target& target);

 private:
  Status mend_next(const Target& target);
  Result<Mending*> mending_of(std::size_t piece, const Target& target);
  Status read_on(const Target& target);
  Status consume(const Batch& batch, const Target& target);

  HugePagesPool::Loan pages_;
  Status status_;
  std::deque<RecordBatch> mended_;
  std::size_t next_piece_ = 0;
  std::uint64_t rows_given_ = 0;
  std::map<std::size_t, Mending> begun_;  ///< One step of the scan may reach into further pieces.

  std::unique_ptr<FileScan> scan_;
  std::size_t files_opened_ = 0;
  std::size_t scanned_piece_ = 0;
  std::size_t scanned_batches_ = 0;  ///< These are counted within that piece.
};

}}}  // namespace widen
