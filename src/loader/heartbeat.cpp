#include "loader/heartbeat.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "io/progress.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Heartbeat::Heartbeat(std::shared_ptr<Storage> storage, std::string path, std::chrono::milliseconds lease)
    : thread_([this, storage = std::move(storage), path = std::move(path), lease] {
        // A beat that fails can only let another loader take over, and the journal then stops this one.
        while (ended_.wait_for(lease / 3) == std::future_status::timeout)
          static_cast<void>(storage->replace(random_uuid() + "\n", path));
      }) {}

Heartbeat::~Heartbeat() {
  end_.set_value();
  thread_.join();
}

Result<bool> Heartbeat::is_heard(Storage& storage, const std::string& path, std::chrono::microseconds time,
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

}}}  // namespace widen
