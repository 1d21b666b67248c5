// How far a read has come, and whether it should go on.
#pragma once

#include <atomic>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status check_stop(const std::atomic<bool>* stop);

}}}  // namespace widen
