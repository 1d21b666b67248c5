// Lets threads work on jobs ahead of the one that takes them, in their order.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// With one thread no work is done ahead, so a job must be able to do without it.
template <class Job>
class WorkAhead {
 public:
  /// `work` may run on any thread.
  WorkAhead(unsigned threads, std::function<void(Job&)> work) : threads_(threads), work_(std::move(work)) {}
  WorkAhead(const WorkAhead&) = delete;
  WorkAhead& operator=(const WorkAhead&) = delete;

  ~WorkAhead() {
    {
      const std::lock_guard lock(mutex_);
      is_closing_ = true;
    }
    has_work_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  bool has_room() const { return jobs_.size() < most_jobs(); }

  /// Gives how many bytes a worker may make for one job before it leaves the rest to the caller's thread.
  std::size_t most_weight() const { return (std::size_t{96} << 20U) / most_jobs(); }

  /// Long work should ask this now and then, since nobody will take its result once it is true.
  bool is_closing() const { return is_closing_.load(std::memory_order_relaxed); }

  void add(std::unique_ptr<Job> job) {
    Entry* const entry = &jobs_.emplace_back(Entry{std::move(job)});
    if (threads_ <= 1) return;
    if (jobs_.size() > 1 && workers_.size() + 1 < threads_) workers_.emplace_back([this] { serve(); });
    const std::lock_guard lock(mutex_);
    waiting_.push_back(entry);
    has_work_.notify_one();
  }

  /// Gives the oldest job, or null if there is none. The calling thread works too while it waits.
  std::unique_ptr<Job> take() {
    if (jobs_.empty()) return nullptr;
    for (std::unique_lock lock(mutex_); threads_ > 1 && !jobs_.front().is_ready;) {
      if (waiting_.empty()) {
        has_result_.wait(lock);
      } else {
        run_waiting(lock);
      }
    }
    std::unique_ptr<Job> job = std::move(jobs_.front().job);
    jobs_.pop_front();
    return job;
  }

 private:
  struct Entry {
    std::unique_ptr<Job> job;
    bool is_ready = false;  ///< Its work ahead is done, and no other thread touches it any more.
  };

  std::size_t most_jobs() const { return threads_ > 1 ? 2 * std::size_t{threads_} + 2 : 1; }

  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_work_.wait(lock, [this] { return is_closing() || !waiting_.empty(); });
      if (is_closing()) return;
      run_waiting(lock);
    }
  }

  void run_waiting(std::unique_lock<std::mutex>& lock) {
    Entry& entry = *waiting_.front();
    waiting_.pop_front();
    lock.unlock();
    work_(*entry.job);
    lock.lock();
    entry.is_ready = true;
    has_result_.notify_one();
  }

  unsigned threads_;
  std::function<void(Job&)> work_;
  std::deque<Entry> jobs_;  ///< Only the calling thread adds and removes these.
  std::vector<std::thread> workers_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_result_;
  std::deque<Entry*> waiting_;
  std::atomic<bool> is_closing_ = false;
};

}}}  // namespace widen
