#include "plugins/duckdb/interrupter.hpp"

#include <chrono>

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Interrupter::Interrupter(duck::Connection* connection, const std::atomic<bool>* stop)
    : watcher_([connection, stop, end = end_.get_future()] {
        // Each new statement forgets an earlier call.
        while (end.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout) {
          if (*stop) duck::interrupt(connection);
        }
      }) {}

Interrupter::~Interrupter() {
  end_.set_value();
  watcher_.join();
}

}}}  // namespace widen
