// Ends a running query on request. DuckDB has no callback for that, and must be told from another thread.
#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "widen/adapters/duckdb/c_api.hpp"
#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Interrupter {
 public:
  Interrupter(duck::Connection* connection, const std::atomic<bool>* stop)
      : watcher_([connection, stop, end = end_.get_future()] {
          // Each new statement forgets an earlier call.
          while (end.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout) {
            if (*stop) duck::interrupt(connection);
          }
        }) {}
  Interrupter(const Interrupter&) = delete;
  Interrupter& operator=(const Interrupter&) = delete;

  ~Interrupter() {
    end_.set_value();
    watcher_.join();
  }

 private:
  std::promise<void> end_;
  std::thread watcher_;
};

}}}  // namespace widen
