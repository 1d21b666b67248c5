// Rows that are read more than once. They stay in memory at first, and the rest goes to a temporary file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "read/spill_file.hpp"
#include "widen/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class KeptRows {
 public:
  explicit KeptRows(const Schema& schema) : schema_(std::make_shared<const Schema>(schema)) {}

  Status add(Array rows);

  /// It must outlive the result.
  Rows read() const;

 private:
  struct Part {
    Array rows;  ///< It has no rows if they are in the file.
    std::optional<std::uint64_t> offset;
  };

  std::shared_ptr<const Schema> schema_;
  std::vector<Part> parts_;
  std::size_t bytes_ = 0;
  SpillFile file_;
};

}}}  // namespace widen
