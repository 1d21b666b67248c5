// Where the loader's rows go.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "widen/adapters/read/output_limits.hpp"
#include "widen/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Hashes of where a loader has its checkpoint and its source, by which a new checkpoint learns that it would load the
/// same files again.
struct LoaderPlaces {
  std::int64_t checkpoint = 0;
  std::int64_t source = 0;
};

/// Batches are numbered from 0, for each loader.
struct BatchId {
  std::string loader;
  std::int64_t number = 0;
  /// Of the batch's list of files. A copy of a checkpoint has the same loader and numbers, and other lists.
  std::optional<std::int64_t> digest{};
  std::optional<LoaderPlaces> places{};
};

/// What a sink can tell of earlier loads, besides the number of the last batch.
struct LoadHistory {
  std::optional<std::int64_t> digest{};  ///< That came with the loader's last batch.
  bool has_other_loaders = false;
  bool may_have_forgotten = false;  ///< It may hold batches that came without a digest, and no longer know of them.
  /// Of the other loaders of widen, if the sink has rows. None stands for one that did not record its places.
  std::vector<std::optional<LoaderPlaces>> other_loaders{};
  std::int64_t last_write_micros = 0;
};

/// Is given the sink's columns, which are none at first. It may be called again, and then starts over.
using RowsFor = std::function<Result<Rows>(const Schema& columns)>;

class TableSink {
 public:
  virtual ~TableSink() = default;

  /// The number of the last batch that it holds from a loader; -1 if it has none.
  virtual Result<std::int64_t> last_batch(const std::string& loader) = 0;
  /// Stores the rows and the batch's number together, or neither. Rows without any column need not be stored.
  virtual Status append(const RowsFor& rows, const BatchId& batch) = 0;
  /// As of the last call of `last_batch`. A sink that keeps no digest cannot tell a checkpoint from its copy.
  virtual LoadHistory history(const std::string& /*loader*/) const { return {}; }
  /// What it cannot store. The loader asks once, when it opens.
  virtual OutputLimits limits() const { return {}; }
};

}}  // namespace widen
