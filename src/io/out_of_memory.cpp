#include "io/out_of_memory.hpp"

#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error out_of_memory() {
  return input_error(errors::out_of_memory, "The input needs more memory than there is",
                     "Give it more, split its largest records, or use fewer threads");
}

}}}  // namespace widen
