// How far a read has come, and whether it should go on.
#pragma once

#include <atomic>
#include <cstdint>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// For a progress bar, which may read it from another thread. Each pass over the files starts it anew.
struct ReadProgress {
  std::atomic<std::uint64_t> done{0};
  std::atomic<std::uint64_t> total{0};
  std::atomic<bool> is_converting{false};
};

namespace detail {

inline Status check_stop(const std::atomic<bool>* stop) {
  if (stop == nullptr || !*stop) return {};
  return Error{ErrorKind::interrupted, errors::interrupted, "Stopped on request", "Run again to go on", {}};
}

}  // namespace detail
}}  // namespace widen
