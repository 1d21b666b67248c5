// Shares files, and splits of large files, among threads, and hands the results out in the order of the input.
//
// A split begins at a guessed record start. It counts only if the split before it really ended there, in the same
// state; otherwise it is done again from the right place. So threads never change a result.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "io/out_of_memory.hpp"
#include "read/file_scan.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Runs a pass of passes.hpp. A split is a file, or a range of bytes of a large one. `Pass::start` makes a sink for
/// each, which is emptied with `take` whenever it `is_full`. Each output tells its `weight` in memory, and can
/// `shift_lines`, since a split that began at a guess counted its lines from 1. If the pass `joins_files`, a split may
/// also be several small files, and its sink is told to `go_on_with` each.
template <class Pass>
class ParallelScan {
 public:
  using Output = typename Pass::Output;

  ParallelScan(Pass pass, std::span<const InputFile> files, ScanSettings settings, unsigned threads,
               std::uint64_t split_size)
      : pass_(std::move(pass)),
        files_(files),
        settings_(settings),
        split_size_(settings.options.tuning.split_size != 0 ? settings.options.tuning.split_size : split_size),
        threads_(threads) {}
  ParallelScan(const ParallelScan&) = delete;
  ParallelScan& operator=(const ParallelScan&) = delete;

  ~ParallelScan() {
    {
      const std::lock_guard lock(mutex_);
      is_closing_ = true;
    }
    has_work_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  /// Gives none at the end.
  Result<std::optional<Output>> next() {
    while (true) {
      if (!current_ && !take_split()) return std::optional<Output>();
      Split& split = *current_;
      if (split.outputs.empty() && split.status && !split.is_done()) work_on(split, 0);
      WIDEN_TRY(split.status);
      if (!split.outputs.empty()) {
        std::optional<Output> output = std::move(split.outputs.front());
        split.outputs.pop_front();
        if (split.line_shift != 0) output->shift_lines(split.line_shift);
        return output;
      }
      leave(split);
      current_.reset();
    }
  }

  /// Gives the file of the output that `next` has just given.
  const InputFile& current_file() const { return *current_->file; }

 private:
  struct Split {
    const InputFile* file = nullptr;
    std::size_t further_files = 0;  ///< This many files follow it in this split.
    std::uint64_t begin = 0;
    std::uint64_t end = UINT64_MAX;
    std::shared_ptr<const RecordGuesser> guesser;
    std::optional<Bookmark> guess;
    std::optional<Bookmark> next_range;  ///< This is where another machine goes on.
    std::unique_ptr<typename Pass::Sink> sink;
    std::unique_ptr<FileScan> scan;
    std::deque<Output> outputs;
    Status status;
    std::optional<Bookmark> stop;
    std::uint64_t line_shift = 0;
    bool is_started = false;
    bool is_ready = false;  ///< Its work ahead is done, and no other thread touches it any more.

    bool is_done() const { return is_started && !scan; }
  };

  /// Gives what a worker may hold for one split before it leaves the rest to the caller's thread.
  std::size_t most_weight() const { return (std::size_t{96} << 20U) / most_splits(); }
  std::size_t most_splits() const { return 2 * std::size_t{threads_} + 2; }

  void start(Split& split, const Bookmark* from) {
    split.outputs.clear();
    split.scan.reset();
    split.sink = pass_.start(*split.file, split.end - split.begin);
    split.file->range.is_whole() ? open(split, from) : open_range(split);
  }

  static Error no_record_at_cut(const InputFile& file) {
    return input_error(errors::file_changed, "No record begins where the file was cut into tasks", "Start a new read",
                       file.source.name);
  }

  void open_range(Split& split) {
    const ByteRange& range = split.file->range;
    const RecordGuesser guesser(*split.file, settings_);
    std::optional<Bookmark> from;
    if (guesser.can_guess() && range.begin != 0) from = guesser.guess(range.begin);
    if (guesser.can_guess() && range.end != UINT64_MAX) split.next_range = guesser.guess(range.end);
    if (from) from->position.line = range.line;
    split.end = range.end;
    open(split, from ? &*from : nullptr);
    if ((range.begin != 0 && !from) || (range.end != UINT64_MAX && !split.next_range))
      split.status = no_record_at_cut(*split.file);
  }

  static Status close_range(const Split& split) {
    if (!split.stop || !is_one_place(*split.stop, *split.next_range)) return no_record_at_cut(*split.file);
    split.file->range.next_line = split.stop->position.line;
    return {};
  }

  void open(Split& split, const Bookmark* from) {
    split.scan = std::make_unique<FileScan>(
        *split.file, settings_, [sink = split.sink.get()](const Batch& batch) { return sink->consume(batch); });
    split.status = split.scan->open(from, split.end);
    split.is_started = true;
  }

  /// Scans on until the split is done, its new outputs weigh more than the limit, or it has read up to `offset_limit`.
  void work_on(Split& split, std::size_t weight_limit, std::uint64_t offset_limit = UINT64_MAX) {
    const Status had_memory = unless_out_of_memory([&] {
      scan_on(split, weight_limit, offset_limit);
      return Status();
    });
    if (had_memory) return;
    // The other threads need the memory back.
    split.scan.reset();
    split.sink.reset();
    split.status = in_file(split.file->source.name, had_memory);
  }

  void scan_on(Split& split, std::size_t weight_limit, std::uint64_t offset_limit) {
    for (std::size_t weight = 0; weight <= weight_limit && split.scan && split.scan->offset() < offset_limit;) {
      if (split.status) split.status = split.scan->step();
      if (!split.status) return;
      if constexpr (Pass::joins_files) {
        if (split.scan->is_done() && split.further_files != 0) {
          --split.further_files;
          split.sink->go_on_with(*++split.file);
          open(split, nullptr);
          continue;
        }
      }
      if (!split.scan->is_done() && !split.sink->is_full()) continue;
      weight += split.outputs.emplace_back(split.sink->take()).weight() + 1;
      if (!split.scan->is_done()) continue;
      split.stop = split.scan->stop();
      if (split.next_range) split.status = close_range(split);
      split.scan.reset();
      split.sink.reset();
    }
  }

  /// This may run on any thread. It begins a split at a guessed record, before it is known where the one before it
  /// ends.
  void work_ahead(Split& split) {
    if (split.begin != 0) split.guess = split.guesser->guess(split.begin);
    if (split.begin != 0 && !split.guess) return;
    start(split, split.guess ? &*split.guess : nullptr);
    // After a wrong guess a quote may never close, and the scan would run on through the file.
    const std::uint64_t reach = std::min(split.end, split.file->source.size) + 2 * Window::usual_limit;
    work_on(split, most_weight(), split.begin == 0 ? UINT64_MAX : reach);
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_work_.wait(lock, [this] { return is_closing_ || !waiting_.empty(); });
      if (is_closing_) return;
      run_waiting(lock);
    }
  }

  void run_waiting(std::unique_lock<std::mutex>& lock) {
    Split& split = *waiting_.front();
    waiting_.pop_front();
    lock.unlock();
    work_ahead(split);
    lock.lock();
    split.is_ready = true;
    has_result_.notify_one();
  }

  std::unique_ptr<Split> plan_split() {
    const InputFile& file = files_[next_file_];
    if (next_offset_ == 0) {
      const bool is_large = threads_ > 1 && settings_.parser->is_splittable && !file.is_stream &&
                            file.range.is_whole() && file.source.size > split_size_ + split_size_ / 2;
      guesser_ = is_large ? std::make_shared<RecordGuesser>(file, settings_) : nullptr;
      // Every split sets up every column anew, which only pays over some hundreds of records.
      const bool is_free = guesser_ && guesser_->can_guess() && settings_.options.tuning.split_size == 0;
      file_split_size_ = std::max(split_size_, is_free ? 512 * guesser_->record_size() : 0);
    }
    auto split = std::make_unique<Split>();
    split->file = &file;
    split->begin = next_offset_;
    split->guesser = guesser_;
    const bool has_more =
        guesser_ && guesser_->can_guess() && file.source.size - next_offset_ > file_split_size_ + file_split_size_ / 2;
    next_offset_ = has_more ? next_offset_ + file_split_size_ : 0;
    if (has_more) split->end = next_offset_;
    if (Pass::joins_files && !guesser_) split->further_files = small_files_after(next_file_);
    next_file_ += has_more ? 0 : 1 + split->further_files;
    return split;
  }

  /// Tells how many files join this one. It does not depend on the threads.
  std::size_t small_files_after(std::size_t first) const {
    constexpr std::uint64_t most_bytes = std::uint64_t{1} << 20U;
    constexpr std::uint64_t cost_of_opening = std::uint64_t{16} << 10U;
    const auto weight = [](const InputFile& file) {
      return file.is_stream ? most_bytes
                            : cost_of_opening + file.source.size * (file.compression == Compression::none ? 1 : 8);
    };
    std::size_t last = first;
    for (std::uint64_t bytes = weight(files_[first]); last + 1 < files_.size(); ++last) {
      bytes += weight(files_[last + 1]);
      if (bytes > most_bytes || files_[last + 1].source.order <= files_[last].source.order) break;
    }
    return last - first;
  }

  /// Makes the next split current, begun at the right place. The calling thread works too while it waits.
  bool take_split() {
    while (planned_.size() < (threads_ > 1 ? most_splits() : 1) && next_file_ < files_.size()) {
      Split* const split = planned_.emplace_back(plan_split()).get();
      if (threads_ <= 1) break;
      if (planned_.size() > 1 && workers_.size() + 1 < threads_) workers_.emplace_back([this] { serve(); });
      const std::lock_guard lock(mutex_);
      waiting_.push_back(split);
      has_work_.notify_one();
    }
    if (planned_.empty()) return false;
    current_ = std::move(planned_.front());
    planned_.pop_front();
    for (std::unique_lock lock(mutex_); threads_ > 1 && !current_->is_ready;) {
      if (waiting_.empty()) {
        has_result_.wait(lock);
      } else {
        run_waiting(lock);
      }
    }
    verify(*current_);
    return true;
  }

  /// Keeps the work that was done ahead if the guess was right, and else starts the split again where the one before it
  /// ended.
  void verify(Split& split) {
    if (split.begin == 0) {
      if (!split.is_started) start(split, nullptr);
    } else if (!reached_) {  // An earlier split read to the end of the file.
      split = {};
      split.is_started = true;
    } else if (split.guess && split.status && split.is_done() && is_one_place(*split.guess, *reached_)) {
      split.line_shift = reached_->position.line - 1;
    } else {
      start(split, &*reached_);
    }
  }

  /// Notes where a finished split ended, in the lines of the whole file.
  void leave(Split& split) {
    if (split.stop && split.begin != 0) {
      Position& position = split.stop->position;
      position.line += split.line_shift;
      if (position.line == reached_->position.line) position.line_start = reached_->position.line_start;
    }
    reached_ = std::move(split.stop);
  }

  Pass pass_;
  std::span<const InputFile> files_;
  ScanSettings settings_;
  std::uint64_t split_size_;
  unsigned threads_;

  // Only the calling thread uses these, so they need no lock.
  std::size_t next_file_ = 0;
  std::uint64_t next_offset_ = 0;
  std::uint64_t file_split_size_ = 0;
  std::shared_ptr<const RecordGuesser> guesser_;
  std::deque<std::unique_ptr<Split>> planned_;
  std::unique_ptr<Split> current_;
  std::optional<Bookmark> reached_;
  std::vector<std::thread> workers_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_result_;
  std::deque<Split*> waiting_;
  bool is_closing_ = false;
};

}}}  // namespace widen
