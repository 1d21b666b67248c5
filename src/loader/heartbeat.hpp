// How a loader shows that it is alive, where no lock ends with its process.
#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <string>
#include <thread>

#include "io/storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives a file new contents three times in each lease, for as long as it lives.
class Heartbeat {
 public:
  Heartbeat(std::shared_ptr<Storage> storage, std::string path, std::chrono::milliseconds lease);
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;

  ~Heartbeat();

  /// Tells whether the file gets new contents within that time.
  static Result<bool> is_heard(Storage& storage, const std::string& path, std::chrono::microseconds time,
                               const std::atomic<bool>* stop);

 private:
  std::promise<void> end_;
  std::future<void> ended_ = end_.get_future();
  std::thread thread_;
};

}}}  // namespace widen
