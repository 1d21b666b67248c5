// Memory for columns that are kept. Fresh memory costs a page fault for each 4 KiB, which takes a fifth of the time of
// a read into a table. A huge page takes one for 2 MiB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "widen/detail/base/bytes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Cuts blocks from chunks of huge pages. A chunk is free again once all its blocks are released, which any
/// thread may do. Only one thread at a time may take blocks.
class HugePages final : public MemorySource {
 public:
  explicit HugePages(bool keeps_chunks) : keeps_chunks_(keeps_chunks) {}
  HugePages(const HugePages&) = delete;
  HugePages& operator=(const HugePages&) = delete;
  ~HugePages();

  /// A huge page is cleared whole, which a small table would not repay. So this tells how much is to come.
  void expect(std::uint64_t bytes) { expected_ = bytes; }

  Block take(std::size_t size) override;

  struct Chunk;

 private:
  Chunk* chunk_ = nullptr;
  std::size_t used_ = 0;
  std::uint64_t expected_ = 0;
  bool keeps_chunks_;
};

/// Lets the next split go on in the chunk that an earlier one has begun, whose rest would otherwise be lost.
class HugePagesPool {
 public:
  using Loan = std::unique_ptr<HugePages, std::function<void(HugePages*)>>;

  /// The free chunks of a large read are then kept for the next read. That suits a table in memory, whose owner is
  /// likely to read another. A stream would only hold them beside what its consumer needs.
  bool keeps_chunks = false;

  /// Any thread may call it. The pool must outlive the loan.
  Loan lend();

  /// Lets go of the chunks that no split is filling.
  void drop_idle();

 private:
  std::mutex mutex_;
  std::list<HugePages> idle_;
  std::list<HugePages> lent_;
};

}}}  // namespace widen
