// Memory for columns that are kept. Fresh memory costs a page fault for each 4 KiB, which takes a fifth of the time of
// a read into a table. A huge page takes one for 2 MiB.
#pragma once

#include <cstddef>

#include "widen/detail/base/bytes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Cuts blocks from chunks of huge pages. A chunk is free again once all its blocks are released, which any
/// thread may do. Only one thread at a time may take blocks.
class HugePages final : public MemorySource {
 public:
  HugePages() = default;
  HugePages(const HugePages&) = delete;
  HugePages& operator=(const HugePages&) = delete;
  ~HugePages();

  Block take(std::size_t size) override;

  struct Chunk;

 private:
  Chunk* chunk_ = nullptr;
  std::size_t used_ = 0;
};

}}}  // namespace widen
