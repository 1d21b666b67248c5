// A hash of all the bytes of a file, by which the loader knows it again under another path or time.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/adapters/io/storage.hpp"
#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Checkpoints store the result, so the arithmetic must never change. It is the sum of the hashes of blocks of 64 KiB,
/// which lets ranges of a file be added in any order, and by several threads. It is not meant to resist forgery.
class ContentHash {
 public:
  static constexpr std::size_t block_bytes = std::size_t{64} << 10U;

  explicit ContentHash(std::uint64_t file_size)
      : file_size_(file_size), is_known_((file_size + block_bytes - 1) / block_bytes), missing_(is_known_.size()) {}

  /// Takes the blocks that lie whole in these bytes, which must begin where a block does. Known ones are passed over.
  void add(std::uint64_t offset, std::string_view bytes) {
    for (; offset < file_size_; offset += block_bytes) {
      const std::size_t size = size_at(offset);
      if (bytes.size() < size) return;
      if (lacks(offset)) note(offset, hash_of_block(offset, bytes.substr(0, size)));
      bytes.remove_prefix(size);
    }
  }

  bool lacks(std::uint64_t offset) const {
    const std::lock_guard lock(mutex_);
    return offset < file_size_ && !is_known_[offset / block_bytes];
  }

  /// Gives the size of the block that begins at the offset. Only the last one may be short.
  std::size_t size_at(std::uint64_t offset) const {
    return static_cast<std::size_t>(std::min<std::uint64_t>(block_bytes, file_size_ - offset));
  }

  /// Gives none while a block is missing.
  std::optional<std::int64_t> of_all() const {
    const std::lock_guard lock(mutex_);
    return missing_ == 0 ? std::optional(static_cast<std::int64_t>(sum_)) : std::nullopt;
  }

  /// Reads the blocks that are missing, `step` bytes at a time, and gives the hash.
  Result<std::int64_t> complete(const RangeReader& reader, std::uint64_t step) {
    std::string space;
    for (std::uint64_t offset = 0; offset < file_size_; offset += block_bytes) {
      if (!lacks(offset)) continue;
      space.resize(static_cast<std::size_t>(std::min(step, file_size_ - offset)));
      WIDEN_TRY(reader(offset, space));
      add(offset, space);
    }
    return *of_all();
  }

 private:
  void note(std::uint64_t offset, std::uint64_t hash) {
    const std::lock_guard lock(mutex_);
    if (is_known_[offset / block_bytes]) return;
    is_known_[offset / block_bytes] = true;
    sum_ += hash;
    --missing_;
  }

  /// Both factors are odd, so two words never take one state to the same next one.
  static std::uint64_t stir(std::uint64_t state, std::uint64_t word) {
    return std::rotl(state + word * 0x9E3779B97F4A7C15U, 29) * 0xD6E8FEB86659FD93U;
  }

  /// Four states take the words in turn, so that the processor can work on them side by side.
  static std::uint64_t hash_of_block(std::uint64_t offset, std::string_view block) {
    std::array<std::uint64_t, 4> states{1, 2, 3, 4};
    const auto take = [&states](const char* words) {
      states = {stir(states[0], load<std::uint64_t>(words)), stir(states[1], load<std::uint64_t>(words + 8)),
                stir(states[2], load<std::uint64_t>(words + 16)), stir(states[3], load<std::uint64_t>(words + 24))};
    };
    std::uint64_t hash = stir(offset, block.size());
    for (; block.size() >= sizeof states; block.remove_prefix(sizeof states)) take(block.data());
    std::array<char, sizeof states> rest{};
    block.copy(rest.data(), rest.size());
    take(rest.data());
    for (const std::uint64_t state : states) hash = stir(hash, state);
    return hash ^ (hash >> 32U);
  }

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
  void add(ContentHash& hash, std::uint64_t offset, std::string_view bytes) {
    while (!bytes.empty()) {
      const std::uint64_t start = offset - offset % ContentHash::block_bytes;
      const std::string_view part = bytes.substr(0, start + ContentHash::block_bytes - offset);
      if (offset == start) block_.clear();
      if (start + block_.size() == offset && hash.lacks(start))
        hash.add(start, part.size() == hash.size_at(start) ? part : block_.append(part));
      offset += part.size();
      bytes.remove_prefix(part.size());
    }
  }

 private:
  std::string block_;
};

inline RangeReader hashing(RangeReader reader, std::shared_ptr<ContentHash> hash) {
  return [reader = std::move(reader), hash = std::move(hash)](std::uint64_t offset, std::span<char> space) {
    Status read = reader(offset, space);
    if (read) hash->add(offset, {space.data(), space.size()});
    return read;
  };
}

}}}  // namespace widen
