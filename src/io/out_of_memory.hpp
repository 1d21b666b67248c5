// A lack of memory as an error of the file that is being read, so that a loader can hold it and go on.
#pragma once

#include <new>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error out_of_memory();

/// Gives OUT_OF_MEMORY in the place of std::bad_alloc. `work` gives a Status or a Result. What it has changed must be
/// fit to be thrown away at any allocation.
template <class Work>
auto unless_out_of_memory(const Work& work) -> decltype(work()) {
#ifdef __cpp_exceptions
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
#else
  return work();
#endif
}

}}}  // namespace widen
