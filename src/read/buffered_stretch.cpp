#include "read/buffered_stretch.hpp"

#include <algorithm>
#include <utility>

#include "io/storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

const Source& FileRows::source_of(std::size_t row) const {
  return first_file[std::upper_bound(ends.begin(), ends.end(), row) - ends.begin()].source;
}

void BufferedStretch::work(const Target& target, std::size_t weight_limit) {
  for (std::size_t weight = 0; status_ && weight <= weight_limit && next_piece_ < pieces.size();) {
    const std::size_t had = pieces[next_piece_].rows.converted.arrays.bytes();
    status_ = in_file(place.file->source.name, unless_out_of_memory([&] { return mend_next(target); }));
    if (status_) weight += std::max(mended_.back().arrays.bytes(), had) - had + (weight_limit == 0 ? 1 : 0);
  }
}

Result<std::optional<FileRows>> BufferedStretch::next(const Target& target) {
  if (mended_.empty()) work(target, 0);
  if (mended_.empty()) return status_ ? Result<std::optional<FileRows>>(std::optional<FileRows>()) : status_.error();
  FileRows rows{std::move(mended_.front()), place.file};
  mended_.pop_front();
  std::uint64_t end = 0;
  for (std::size_t i = 0; i < place.further_files; ++i)
    rows.ends.push_back(std::max(end += rows_of_files[i], rows_given_) - rows_given_);
  rows_given_ += rows.batch.rows();
  return std::optional(std::move(rows));
}

Status BufferedStretch::mend_next(const Target& target) {
  WIDEN_ASSIGN(Mending* const mending, mending_of(next_piece_, target));
  while (mending->needs_batches()) WIDEN_TRY(read_on(target));
  WIDEN_ASSIGN(RecordBatch rows, mending->take());
  mended_.push_back(std::move(rows));
  begun_.erase(next_piece_++);
  return {};
}

Result<Mending*> BufferedStretch::mending_of(std::size_t piece, const Target& target) {
  if (const auto known = begun_.find(piece); known != begun_.end()) return &known->second;
  auto& [rows, spilled_at] = pieces[piece];
  if (spilled_at) WIDEN_TRY(target.store.spill.read(*spilled_at, rows.converted.arrays));
  if (!pages_) pages_ = target.store.pages.lend();
  return &begun_
              .try_emplace(piece, std::move(rows), target.schema, target.options, target.lists_rescued_values,
                           pages_.get())
              .first->second;
}

Status BufferedStretch::read_on(const Target& target) {
  if (scan_ && !scan_->is_done()) return scan_->step();
  if (files_opened_ > place.further_files) return changed_while_read(place.file->source.name);
  scan_ = std::make_unique<FileScan>(place.file[files_opened_++], target.first_pass,
                                     [this, &target](const Batch& batch) { return consume(batch, target); });
  return scan_->open(place.from ? &*place.from : nullptr, place.end);
}

Status BufferedStretch::consume(const Batch& batch, const Target& target) {
  const Source& source = place.file[files_opened_ - 1].source;
  if (scanned_piece_ == pieces.size()) return changed_while_read(source.name);
  const std::size_t piece = scanned_piece_;
  if (++scanned_batches_ == pieces[piece].rows.batches) {
    ++scanned_piece_;
    scanned_batches_ = 0;
  }
  if (piece < next_piece_) return {};
  WIDEN_ASSIGN(Mending* const mending, mending_of(piece, target));
  return mending->needs_batches() ? mending->consume(batch, source) : Status();
}

}}}  // namespace widen
