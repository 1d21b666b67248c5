// Where the loader's rows go.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "widen/adapters/request.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

/// Hashes of where a loader has its checkpoint and its source, by which a new checkpoint learns that it would load the
/// same files again.
struct LoaderPlaces {
  std::int64_t checkpoint = 0;
  std::int64_t source = 0;
};

}  // namespace detail

/// Names one batch of one loader. Each loader numbers its batches from 0.
struct BatchId {
  std::string loader;
  std::int64_t number = 0;
  /// This stands for the batch's list of files. A copy of a checkpoint has the same loader and numbers, and other
  /// lists.
  std::optional<std::int64_t> digest{};
  std::optional<detail::LoaderPlaces> places{};
};

/// Holds what a sink can tell of earlier loads, beside the number of the last batch.
struct LoadHistory {
  std::optional<std::int64_t> digest{};  ///< This came with the loader's last batch.
  bool has_other_loaders = false;
  bool may_have_forgotten = false;  ///< It may hold batches that came without a digest, and no longer know of them.
  /// These are the other loaders of widen, if the sink has rows. None stands for one that did not record its places.
  std::vector<std::optional<detail::LoaderPlaces>> other_loaders{};
  std::int64_t last_write_micros = 0;
};

/// Gives the rows of a batch for the sink's columns, which are none at first. It may be called again, and then starts
/// over.
using RowsFor = std::function<Result<Rows>(const Schema& columns)>;

/// Takes the batches of a loader, each exactly once. Implement it to load into something other than a Delta table.
class TableSink {
 public:
  virtual ~TableSink() = default;

  /// Gives the number of the last batch that it holds from a loader, or -1 if it has none.
  virtual Result<std::int64_t> last_batch(const std::string& loader) = 0;
  /// Stores the rows and the batch's number together, or neither. Rows without any column need not be stored.
  virtual Status append(const RowsFor& rows, const BatchId& batch) = 0;

  /// Answers as of the last call of `last_batch`. A sink that keeps no digest cannot tell a checkpoint from its copy.
  virtual LoadHistory history(const std::string& /*loader*/) const { return {}; }

  /// Tells what it cannot store. The loader asks once, when it opens.
  virtual detail::OutputLimits limits() const { return {}; }
};

}}  // namespace widen
