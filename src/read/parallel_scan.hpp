// Shares files, and splits of large files, among threads, and hands the results out in the order of the input.
//
// A split begins at a guessed record start. It counts only if the split before it really ended there, in the same
// state; otherwise it is done again from the right place. So threads never change a result.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "io/out_of_memory.hpp"
#include "read/file_scan.hpp"
#include "read/work_ahead.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Each split sets its columns up anew, so large ones cost less. They get smaller towards the end of the input, so that
/// the threads finish together.
struct SplitSizes {
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  std::uint64_t least_records = 512;
  bool holds_for_one_thread = false;  ///< Otherwise one thread takes each file whole.
};

/// Tells which records a split has, so that they can be read again.
struct Stretch {
  const InputFile* file = nullptr;
  std::size_t further_files = 0;  ///< This many files follow it.
  std::optional<Bookmark> from{};
  std::uint64_t end = UINT64_MAX;
};

/// Runs a pass of passes.hpp. A split is a file, or a range of bytes of a large one. `Pass::start` makes a sink for
/// each, which is emptied with `take` whenever it `is_full`. Each output tells its `weight` in memory, and can
/// `shift_lines`, since a split that began at a guess counted its lines from 1. If the pass `joins_files`, a split may
/// also be several small files, and its sink is told to `go_on_with` each.
template <class Pass>
class ParallelScan {
 public:
  using Output = typename Pass::Output;

  /// The first file is read from the bookmark on, if there is one.
  ParallelScan(Pass pass, std::span<const InputFile> files, ScanSettings settings, unsigned threads, SplitSizes sizes,
               std::optional<Bookmark> from = {})
      : pass_(std::move(pass)),
        files_(files),
        settings_(settings),
        sizes_(sizes),
        threads_(threads),
        bytes_left_(total_size(files)),
        next_offset_(from ? from->position.offset : 0),
        reached_(std::move(from)),
        work_(threads, [this](Split& split) { work_ahead(split); }) {
    if (const std::size_t fixed = settings.options.tuning.split_size; fixed != 0) sizes_.least = sizes_.most = fixed;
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

  /// Gives the records of the split that this output is from.
  Stretch current_stretch() const {
    const Split& split = *current_;
    return {split.first_file, static_cast<std::size_t>(split.file - split.first_file),
            split.begin == 0 ? std::nullopt : reached_, split.end};
  }

 private:
  struct Split {
    const InputFile* first_file = nullptr;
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

    bool is_done() const { return is_started && !scan; }
  };

  void start(Split& split, const Bookmark* from) {
    split.outputs.clear();
    split.scan.reset();
    const std::span<const InputFile> own(split.file, 1 + split.further_files);
    split.sink = pass_.start(own, split.begin, std::min(split.end, total_size(own)));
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
    for (std::size_t weight = 0;
         weight <= weight_limit && split.scan && split.scan->offset() < offset_limit && !work_.is_closing();) {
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
    if (split.begin != 0 && split.guesser && split.guesser->can_guess())
      split.guess = split.guesser->guess(split.begin);
    if (split.begin != 0 && !split.guess) return;
    start(split, split.guess ? &*split.guess : nullptr);
    // After a wrong guess a quote may never close, and the scan would run on through the file.
    const std::uint64_t reach = std::min(split.end, split.file->source.size) + 2 * Window::usual_limit;
    work_on(split, work_.most_weight(), split.begin == 0 ? UINT64_MAX : reach);
  }

  std::unique_ptr<Split> plan_split() {
    const InputFile& file = files_[next_file_];
    const std::uint64_t left = bytes_left_ - next_offset_;
    std::uint64_t size =
        threads_ == 1 ? sizes_.most : std::clamp(left / (2 * std::uint64_t{threads_}), sizes_.least, sizes_.most);
    if (std::exchange(planned_file_, &file) != &file) {
      const bool is_large = (threads_ > 1 || sizes_.holds_for_one_thread) && settings_.parser->is_splittable &&
                            !file.is_stream && file.compression == Compression::none && file.range.is_whole() &&
                            file.source.size > size + size / 2;
      guesser_ = is_large ? std::make_shared<RecordGuesser>(file, settings_) : nullptr;
      // Every split sets up every column anew, which only pays over many records.
      const bool is_free = guesser_ && guesser_->can_guess() && settings_.options.tuning.split_size == 0;
      const std::uint64_t record = is_free ? guesser_->record_size() : 0;
      least_in_file_ = std::max(512 * record, std::min(size / 2, sizes_.least_records * record));
    }
    size = std::max(size, least_in_file_);
    auto split = std::make_unique<Split>();
    split->first_file = split->file = &file;
    split->begin = next_offset_;
    split->guesser = guesser_;
    const bool has_more = guesser_ && guesser_->can_guess() && file.source.size - next_offset_ > size + size / 2;
    next_offset_ = has_more ? next_offset_ + size : 0;
    if (has_more) {
      split->end = next_offset_;
      return split;
    }
    if (Pass::joins_files && !guesser_) split->further_files = small_files_after(next_file_);
    bytes_left_ -= total_size(files_.subspan(next_file_, 1 + split->further_files));
    next_file_ += 1 + split->further_files;
    return split;
  }

  /// Tells how many files join this one. It does not depend on the threads.
  std::size_t small_files_after(std::size_t first) const {
    constexpr std::uint64_t most_bytes = std::uint64_t{1} << 20U;
    constexpr std::uint64_t cost_of_opening = std::uint64_t{16} << 10U;
    const auto weight = [](const InputFile& file) {
      // The cells of a workbook are of another syntax than those of a CSV file beside it.
      return file.is_stream || file.is_workbook
                 ? most_bytes
                 : cost_of_opening + file.source.size * (file.compression == Compression::none ? 1 : 8);
    };
    std::size_t last = first;
    for (std::uint64_t bytes = weight(files_[first]); last + 1 < files_.size(); ++last) {
      bytes += weight(files_[last + 1]);
      if (bytes > most_bytes || files_[last + 1].source.order != files_[last].source.order + 1) break;
    }
    return last - first;
  }

  /// Makes the next split current, begun at the right place.
  bool take_split() {
    while (work_.has_room() && next_file_ < files_.size()) work_.add(plan_split());
    current_ = work_.take();
    if (!current_) return false;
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
  SplitSizes sizes_;
  unsigned threads_;

  // Only the calling thread uses these, so they need no lock.
  std::size_t next_file_ = 0;
  std::uint64_t bytes_left_;  ///< This is the size of the files from that one on.
  std::uint64_t next_offset_;
  const InputFile* planned_file_ = nullptr;
  std::uint64_t least_in_file_ = 0;
  std::shared_ptr<const RecordGuesser> guesser_;
  std::unique_ptr<Split> current_;
  std::optional<Bookmark> reached_;

  WorkAhead<Split> work_;  ///< It comes last, so that its threads end before the rest goes.
};

}}}  // namespace widen
