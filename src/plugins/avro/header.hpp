// The container of an Avro file: its header, and its blocks. The library's own reader of these keeps no logical types,
// repeats or drops rows after a block of none, and takes some files that are cut short for whole ones.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "io/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::int64_t avro_marker_size = 16;

struct AvroBlock {
  std::int64_t rows = 0;
  std::string bytes;  ///< The bytes are as the codec left them.
};

class AvroContainer {
 public:
  std::map<std::string, std::string> entries;

  static Result<AvroContainer> open(std::unique_ptr<std::istream> stream);

  /// Gives none at the end.
  Result<std::optional<AvroBlock>> next_block();

 private:
  explicit AvroContainer(std::unique_ptr<std::istream> stream);

  Error failure(const char* problem) const { return in_->bad() ? io_error("read it", "") : corrupt_file(problem); }

  // After a failure of these two, the stream has failed.
  std::int64_t number();

  std::string bytes(std::int64_t count);

  std::unique_ptr<std::istream> in_;
  std::int64_t size_;
  std::string marker_;
};

}}}  // namespace widen
