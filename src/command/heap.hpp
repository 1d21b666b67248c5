// The allocator's settings, for the command and for the benchmarks that stand for it.
#pragma once

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace widen::tools {

/// Batches come and go all the time. Memory that went back to the system would have to be faulted in again.
inline void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  mallopt(M_ARENA_MAX, 4);
#endif
}

}  // namespace widen::tools
