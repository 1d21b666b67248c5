// How a loader shows that it is alive, where no lock ends with its process.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "widen/adapters/io/progress.hpp"
#include "widen/adapters/io/storage.hpp"
#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives a file new contents three times in each lease, for as long as it lives.
class Heartbeat {
 public:
  Heartbeat(std::shared_ptr<Storage> storage, std::string path, std::chrono::milliseconds lease)
      : thread_([this, storage = std::move(storage), path = std::move(path), lease] {
          // A beat that fails can only let another loader take over, and the journal then stops this one.
          while (ended_.wait_for(lease / 3) == std::future_status::timeout)
            static_cast<void>(storage->replace(random_uuid() + "\n", path));
        }) {}
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;

  ~Heartbeat() {
    end_.set_value();
    thread_.join();
  }

  /// Whether the file gets new contents within that time.
  static Result<bool> is_heard(Storage& storage, const std::string& path, std::chrono::microseconds time,
                               const std::atomic<bool>* stop) {
    using std::chrono::steady_clock;
    const steady_clock::time_point end = steady_clock::now() + time;
    WIDEN_ASSIGN(const std::optional<std::string> first, storage.read(path));
    while (steady_clock::now() < end) {
      WIDEN_TRY(check_stop(stop));
      std::this_thread::sleep_until(std::min(end, steady_clock::now() + std::chrono::milliseconds(500)));
      WIDEN_ASSIGN(const std::optional<std::string> now, storage.read(path));
      if (now != first) return true;
    }
    return false;
  }

 private:
  std::promise<void> end_;
  std::future<void> ended_ = end_.get_future();
  std::thread thread_;
};

}}}  // namespace widen
