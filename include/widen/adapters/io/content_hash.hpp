// A hash of all the bytes of a file, by which the loader knows it again under another path or time.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "widen/adapters/io/storage.hpp"
#include "widen/base/bytes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Checkpoints store the result, so the arithmetic must never change. It is the sum of the hashes of blocks of 64 KiB,
/// which lets ranges of a file be added in any order, and by several threads. It is not meant to resist forgery.
class ContentHash {
 public:
  static constexpr std::size_t block_bytes = std::size_t{64} << 10U;

  /// The range must begin where a block does, and end where a block or the file does. One that comes again is ignored.
  void add(std::uint64_t offset, std::string_view bytes) {
    if (const std::lock_guard lock(mutex_); ranges_.contains(offset)) return;
    std::uint64_t sum = 0;
    for (std::size_t at = 0; at < bytes.size(); at += block_bytes)
      sum += hash_of_block(offset + at, bytes.substr(at, block_bytes));
    const std::lock_guard lock(mutex_);
    ranges_[offset] = {bytes.size(), sum};
  }

  /// None unless the ranges make up exactly a file of this size.
  std::optional<std::int64_t> of_all(std::uint64_t size) const {
    const std::lock_guard lock(mutex_);
    std::uint64_t end = 0;
    std::uint64_t sum = 0;
    for (const auto& [offset, range] : ranges_) {
      if (offset != std::exchange(end, offset + range.size)) return std::nullopt;
      sum += range.sum;
    }
    return end == size ? std::optional(static_cast<std::int64_t>(sum)) : std::nullopt;
  }

 private:
  struct Range {
    std::uint64_t size;
    std::uint64_t sum;
  };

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

  mutable std::mutex mutex_;
  std::map<std::uint64_t, Range> ranges_;
};

inline RangeReader hashing(RangeReader reader, std::shared_ptr<ContentHash> hash) {
  return [reader = std::move(reader), hash = std::move(hash)](std::uint64_t offset, std::span<char> space) {
    Status read = reader(offset, space);
    if (read) hash->add(offset, {space.data(), space.size()});
    return read;
  };
}

/// The hash of a file's first bytes, which are read `step` at a time.
inline Result<std::int64_t> hash_of_start(const RangeReader& reader, std::uint64_t size, std::uint64_t step) {
  ContentHash hash;
  std::string space;
  for (std::uint64_t offset = 0; offset < size; offset += step) {
    space.resize(static_cast<std::size_t>(std::min(step, size - offset)));
    WIDEN_TRY(reader(offset, space));
    hash.add(offset, space);
  }
  return *hash.of_all(size);
}

}}}  // namespace widen
