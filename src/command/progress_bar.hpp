// A progress bar on standard error, drawn only on a terminal and only once the work has taken a moment.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "widen/adapters/request.hpp"

namespace widen::tools {

using namespace detail;

class ProgressBar {
 public:
  explicit ProgressBar(bool wanted) {
    if (wanted && ::isatty(STDERR_FILENO) != 0) thread_ = std::thread([this] { run(); });
  }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { stop(); }

  ReadProgress progress;

  /// Writes to standard error, in place of the bar.
  void say(const std::string& text) {
    const std::lock_guard lock(mutex_);
    std::fputs(((std::exchange(is_drawn_, false) ? erase_line : "") + text).c_str(), stderr);
  }

  void stop() {
    if (!thread_.joinable()) return;
    {
      const std::lock_guard lock(mutex_);
      is_stopped_ = true;
    }
    stopped_.notify_one();
    thread_.join();
    say("");
  }

 private:
  static constexpr const char* erase_line = "\r\x1b[K";

  void run() {
    constexpr std::uint64_t width = 30;
    std::unique_lock lock(mutex_);
    while (!stopped_.wait_for(lock, std::chrono::milliseconds(150), [this] { return is_stopped_; })) {
      const std::uint64_t done = progress.done;
      const std::uint64_t total = progress.total;
      if (done == 0 && total == 0) continue;  // As while a loader waits.
      const std::uint64_t filled = total == 0 ? 0 : std::min(done, total) * width / total;
      const std::string line = std::string(erase_line) + (progress.is_converting ? "converting [" : "profiling  [") +
                               std::string(filled, '#') + std::string(width - filled, ' ') + "] " +
                               std::to_string(done / 1'000'000) +
                               (total == 0 ? "" : " of " + std::to_string(total / 1'000'000)) + " MB";
      std::fputs(line.c_str(), stderr);
      is_drawn_ = true;
    }
  }

  std::mutex mutex_;
  std::condition_variable stopped_;
  bool is_stopped_ = false;
  bool is_drawn_ = false;
  std::thread thread_;
};

}  // namespace widen::tools
