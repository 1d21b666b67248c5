// One micro-batch, exactly once: its list is saved, then the sink stores rows and number together, then it is marked.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "loader/batch_files.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error loaded_by_a_copy(std::int64_t number);

class MicroBatch {
 public:
  MicroBatch(LoadContext& load, std::vector<FileRecord> records);

  Status run();

  /// Marks the files as loaded, once the sink has taken them. `last` is the sink's last batch: a batch without any
  /// column is not stored, and the next one then gets its number.
  Status mark_committed(std::int64_t last);

 private:
  Status finish(std::int64_t last);

  Result<Rows> open_rows(const Schema& columns);

  LoadContext& load_;
  BatchFiles files_;
  BatchId id_;
  std::optional<Reader> reader_;
  std::map<std::string, std::string> passed_over_;  ///< The texts are kept by the path of their file.
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Gives false if no file is pending.
Result<bool> load_next_batch(LoadContext& load);

}}}  // namespace widen
