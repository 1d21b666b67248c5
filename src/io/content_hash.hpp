// A hash of all the bytes of a file, by which the loader knows it again under another path or time.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/adapters/file_source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Checkpoints store the result, so the arithmetic must never change. It is the sum of the hashes of blocks of 64 KiB,
/// which lets ranges of a file be added in any order, and by several threads. It is not meant to resist forgery.
class ContentHash {
 public:
  static constexpr std::size_t block_bytes = std::size_t{64} << 10U;

  explicit ContentHash(std::uint64_t file_size)
      : file_size_(file_size), is_known_((file_size + block_bytes - 1) / block_bytes), missing_(is_known_.size()) {}

  /// Takes the blocks that lie whole in these bytes, which must begin where a block does. Known ones are passed over.
  void add(std::uint64_t offset, std::string_view bytes);

  bool lacks(std::uint64_t offset) const;

  /// Gives the size of the block that begins at the offset. Only the last one may be short.
  std::size_t size_at(std::uint64_t offset) const;

  /// Gives none while a block is missing.
  std::optional<std::int64_t> of_all() const;

  /// Reads the blocks that are missing, `step` bytes at a time, and gives the hash.
  Result<std::int64_t> complete(const RangeReader& reader, std::uint64_t step);

 private:
  void note(std::uint64_t offset, std::uint64_t hash);

  /// Both factors are odd, so two words never take one state to the same next one.
  static std::uint64_t stir(std::uint64_t state, std::uint64_t word) {
    return std::rotl(state + word * 0x9E3779B97F4A7C15U, 29) * 0xD6E8FEB86659FD93U;
  }

  /// Four states take the words in turn, so that the processor can work on them side by side.
  static std::uint64_t hash_of_block(std::uint64_t offset, std::string_view block);

  std::uint64_t file_size_;
  mutable std::mutex mutex_;
  std::vector<bool> is_known_;
  std::size_t missing_;
  std::uint64_t sum_ = 0;
};

/// Hashes a file while a parser reads it, so that it need not be read again. Such reads do not keep to the blocks.
class BlockGatherer {
 public:
  /// Each call must go on where the last one ended.
  void add(ContentHash& hash, std::uint64_t offset, std::string_view bytes);

 private:
  std::string block_;
};

RangeReader hashing(RangeReader reader, std::shared_ptr<ContentHash> hash);

}}}  // namespace widen
