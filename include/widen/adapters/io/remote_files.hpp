// Brings the files of an object store within reach of the readers: as local copies, or block by block.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "widen/adapters/io/input_file.hpp"
#include "widen/adapters/io/out_of_memory.hpp"
#include "widen/adapters/io/progress.hpp"
#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::size_t requests_at_once = 8;

inline Result<std::string> read_block(const RangeReader& reader, std::uint64_t file_size, std::uint64_t start) {
  std::string bytes(static_cast<std::size_t>(std::min(range_bytes, file_size - start)), '\0');
  WIDEN_TRY(reader(start, bytes));
  return bytes;
}

/// The blocks that were read last. Threads that work on neighbouring splits share them.
class BlockCache {
 public:
  explicit BlockCache(std::size_t most_blocks) : most_blocks_(most_blocks) {}

  /// Gives what the block at the offset has from there on, as far as there is space.
  Result<std::size_t> read(const Source& file, const RangeReader& reader, std::uint64_t offset, std::span<char> space) {
    const std::shared_ptr<Block> block = block_at(file.name, offset - offset % range_bytes);
    std::call_once(block->once, [&] { block->bytes = read_block(reader, file.size, block->start); });
    WIDEN_TRY(block->bytes);
    return block->bytes->copy(space.data(), space.size(), static_cast<std::size_t>(offset - block->start));
  }

 private:
  struct Block {
    std::string path;
    std::uint64_t start = 0;
    std::once_flag once;
    Result<std::string> bytes = std::string();
  };

  std::shared_ptr<Block> block_at(const std::string& path, std::uint64_t start) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(blocks_.begin(), blocks_.end(),
                                    [&](const auto& block) { return block->start == start && block->path == path; });
    if (found != blocks_.end()) {
      blocks_.splice(blocks_.begin(), blocks_, found);
      return blocks_.front();
    }
    if (blocks_.size() == most_blocks_) blocks_.pop_back();
    const std::shared_ptr<Block>& block = blocks_.emplace_front(std::make_shared<Block>());
    block->path = path;
    block->start = start;
    return block;
  }

  std::size_t most_blocks_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Block>> blocks_;  ///< The one that was used last comes first.
};

inline Result<LocalFile> local_copy(const RangeReader& reader, std::uint64_t size, const std::atomic<bool>* stop) {
  WIDEN_ASSIGN(Draft copy, temporary_draft());
  for (std::uint64_t start = 0; start < size; start += range_bytes) {
    WIDEN_TRY(check_stop(stop));
    WIDEN_ASSIGN(const std::string block, read_block(reader, size, start));
    WIDEN_TRY(copy.file.write(block));
  }
  WIDEN_TRY(copy.file.close());
  return copy.name;
}

/// Calls `work` for 0 to `count` - 1, several at once, since each mostly waits for a store. Gives the first failure.
template <class Work>
Status for_each_request(std::size_t count, Work work, std::size_t most_at_once = requests_at_once) {
  std::vector<Status> outcomes(count);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t i = 0; (i = next++) < count;) {
      outcomes[i] = unless_out_of_memory([&]() -> Status { return work(i); });
      if (!outcomes[i]) next = count;
    }
  };
  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min(count, most_at_once)) helpers.emplace_back(take_turns);
  take_turns();
  for (std::thread& helper : helpers) helper.join();
  for (const Status& outcome : outcomes) WIDEN_TRY(outcome);
  return {};
}

/// A small file is copied, so that one request serves all passes. So is one of a format whose library wants a path.
/// Each range is checked as it is read, so the files need no look at their source afterwards.
inline Status fetch_inputs(InputFiles& inputs, unsigned threads, const std::atomic<bool>* stop) {
  constexpr std::uint64_t largest_copy = std::uint64_t{32} << 20U;
  std::uint64_t room = std::uint64_t{1} << 30U;
  const bool needs_path = is_read_by_a_library(inputs.format);
  const auto cache = std::make_shared<BlockCache>(2 * std::size_t{threads} + 2);
  std::vector<std::pair<InputFile*, RangeReader>> copied;
  for (InputFile& file : inputs.files) {
    if (!file.origin) continue;
    WIDEN_TRY(check_stop(stop));
    RangeReader reader = file.origin->ranges(file.stored());
    if (!reader) {
      WIDEN_ASSIGN(LocalFile copy, file.origin->fetch(file.source.name));
      file.copy = std::move(copy);
      continue;
    }
    file.origin.reset();
    if (file.content) reader = hashing(std::move(reader), file.content);
    if (needs_path || file.source.size <= std::min(largest_copy, room)) {
      room -= std::min(file.source.size, room);
      copied.emplace_back(&file, std::move(reader));
    } else {
      file.read_at = [cache, source = file.source, reader](std::span<char> space, std::uint64_t offset) {
        return cache->read(source, reader, offset, space);
      };
    }
  }
  return for_each_request(copied.size(), [&](std::size_t i) -> Status {
    WIDEN_ASSIGN(LocalFile copy, local_copy(copied[i].second, copied[i].first->source.size, stop));
    copied[i].first->copy = std::move(copy);
    return {};
  });
}

}}}  // namespace widen
