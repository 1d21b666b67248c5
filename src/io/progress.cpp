#include "io/progress.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status check_stop(const std::atomic<bool>* stop) {
  if (stop == nullptr || !*stop) return {};
  return Error{ErrorKind::interrupted, errors::interrupted, "Stopped on request", "Run again to go on", {}};
}

}}}  // namespace widen
