#include "read/huge_pages.hpp"

#include <sys/mman.h>
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <new>
#include <utility>

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// This stands at the start of its own memory.
struct HugePages::Chunk {
  /// A chunk begins at a multiple of its size, so the address of a block tells its chunk.
  static constexpr std::size_t size = std::size_t{8} << 20U;
  static constexpr std::size_t alignment = 64;

  /// The system clears a fresh page first, which takes up to a quarter of a read. So some chunks are kept for the next
  /// one. Their pages are marked as free, and the system takes them back whenever it needs memory.
  static inline std::array<std::atomic<void*>, 32> spare{};

  std::atomic<std::size_t> users{1};
  bool is_worth_keeping = false;

  /// Gives null if the system has no such memory. The heap is then asked, and reports a real lack.
  static Chunk* map([[maybe_unused]] bool has_huge_pages) {
    for (std::atomic<void*>& slot : spare) {
      if (void* const kept = slot.exchange(nullptr)) return new (kept) Chunk;
    }
    void* const mapped = ::mmap(nullptr, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return nullptr;
    // The system maps from the top down, so the upper place touches the last chunk, and the two count as one mapping.
    const std::size_t before = size - reinterpret_cast<std::uintptr_t>(mapped) % size;
    char* const start = static_cast<char*>(mapped) + before;
    // These only trim and advise. If one fails, the chunk works all the same.
    ::munmap(mapped, before);
    if (before != size) ::munmap(start + size, size - before);
#ifdef MADV_HUGEPAGE
    if (has_huge_pages) ::madvise(start, size, MADV_HUGEPAGE);
#endif
    return new (start) Chunk;
  }

  static void release(void* block) {
    auto* const chunk =
        reinterpret_cast<Chunk*>(static_cast<char*>(block) - reinterpret_cast<std::uintptr_t>(block) % size);
    if (chunk->users.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    const auto takes_it = [chunk](std::atomic<void*>& slot) {
      void* none = nullptr;
      return slot.compare_exchange_strong(none, chunk);
    };
    // Marking small pages costs half of what it saves, so the first two chunks are kept as they are.
    if (chunk->is_worth_keeping && (takes_it(spare[0]) || takes_it(spare[1]))) return;
    if (!chunk->is_worth_keeping || ::madvise(chunk, size, MADV_FREE) != 0 ||
        std::none_of(spare.begin(), spare.end(), takes_it))
      ::munmap(chunk, size);
  }
};

HugePages::~HugePages() {
  if (chunk_ != nullptr) Chunk::release(chunk_);
}

MemorySource::Block HugePages::take(std::size_t size) {
  size += Chunk::alignment - size % Chunk::alignment;
  // The heap has small blocks at hand.
  if (size < 4096 || size > Chunk::size - Chunk::alignment) return {};
  if (chunk_ == nullptr || used_ + size > Chunk::size) {
    const bool is_large = chunk_ != nullptr || expected_ >= Chunk::size / 2;
    Chunk* const next = Chunk::map(is_large);
    if (next == nullptr) return {};
    if (chunk_ != nullptr) Chunk::release(chunk_);
    chunk_ = next;
    chunk_->is_worth_keeping = keeps_chunks_ || !is_large;
    used_ = Chunk::alignment;
  }
  chunk_->users.fetch_add(1, std::memory_order_relaxed);
  return {reinterpret_cast<char*>(chunk_) + std::exchange(used_, used_ + size), Chunk::release};
}

void HugePagesPool::drop_idle() {
  const std::lock_guard lock(mutex_);
  idle_.clear();
}

HugePagesPool::Loan HugePagesPool::lend() {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) idle_.emplace_back(keeps_chunks);
  lent_.splice(lent_.begin(), idle_, idle_.begin());
  return {&lent_.front(), [this, place = lent_.begin()](HugePages*) {
            const std::lock_guard again(mutex_);
            idle_.splice(idle_.begin(), lent_, place);
          }};
}

}}}  // namespace widen
