#include "io/remote_files.hpp"

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>

#include "io/progress.hpp"
#include "io/storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

Result<std::string> read_block(const RangeReader& reader, std::uint64_t file_size, std::uint64_t start) {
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

Result<LocalFile> local_copy(const RangeReader& reader, std::uint64_t size, const std::atomic<bool>* stop) {
  WIDEN_ASSIGN(Draft copy, temporary_draft());
  for (std::uint64_t start = 0; start < size; start += range_bytes) {
    WIDEN_TRY(check_stop(stop));
    WIDEN_ASSIGN(const std::string block, read_block(reader, size, start));
    WIDEN_TRY(copy.file.write(block));
  }
  WIDEN_TRY(copy.file.close());
  return copy.name;
}

}  // namespace

Status fetch_inputs(InputFiles& inputs, unsigned threads, const std::atomic<bool>* stop) {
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

Result<InputFile> readable_in_place(InputFile file, const Libraries& libraries) {
  file.libraries = libraries;
  if (!file.origin) return file;
  if (const RangeReader reader = file.origin->ranges(file.stored())) {
    file.read_at = [cache = std::make_shared<BlockCache>(2), source = file.source, reader](std::span<char> space,
                                                                                           std::uint64_t offset) {
      return cache->read(source, reader, offset, space);
    };
    return file;
  }
  WIDEN_ASSIGN(LocalFile copy, file.origin->fetch(file.source.name));
  file.copy = std::move(copy);
  return file;
}

}}}  // namespace widen
