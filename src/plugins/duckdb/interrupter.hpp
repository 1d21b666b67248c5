// Ends a running query on request. DuckDB has no callback for that, and must be told from another thread.
#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "plugins/duckdb/c_api.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Interrupter {
 public:
  Interrupter(duck::Connection* connection, const std::atomic<bool>* stop);
  Interrupter(const Interrupter&) = delete;
  Interrupter& operator=(const Interrupter&) = delete;

  ~Interrupter();

 private:
  std::promise<void> end_;
  std::thread watcher_;
};

}}}  // namespace widen
