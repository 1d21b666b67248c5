#include "read/text_rows.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Gives about how many rows fill so many slots. Every row takes a slot in every column, however few keys it has.
std::size_t rows_in_slots(std::size_t slots, const Schema& schema) {
  return slots / (count_fields(schema.fields) + 1) + 16;
}

}  // namespace

TextRows::TextRows(FileSet& set) : set_(set) { forget_all(); }

void TextRows::forget_all() {
  files_.clear();
  first_pass_.reset();
  store_.room = static_cast<std::int64_t>(
      std::min<std::uint64_t>(file_options(set_.request.options).max_buffered_bytes, INT64_MAX));
  // With so much room the rows most likely stay in memory.
  store_.pages.keeps_chunks = store_.room >= std::int64_t{256} << 20U;
}

Result<Profile> TextRows::survey(std::span<const InputFile> files, const Options& options, const ProfileScope& scope) {
  if (first_pass_ && !read_rows_alike(*first_pass_, options)) {
    ++passes_in_vain_;
    forget_all();
  }
  const auto is_new = [this](const InputFile& file) {
    return file.range.is_whole() && !files_.contains(file.source.order);
  };
  // An input whose layout keeps changing would be converted again and again.
  const bool converts = file_options(set_.request.options).max_buffered_bytes != 0 && passes_in_vain_ < 2 &&
                        std::all_of(files.begin(), files.end(), is_new);
  if (!converts) return set_.profile(files, options, scope);
  Result<Profile> seen = guess_over(files, options, scope);
  if (!seen || data_of(*seen).layout.has(Sign::unread)) forget_all();
  return seen;
}

Result<Profile> TextRows::guess_over(std::span<const InputFile> files, const Options& options,
                                     const ProfileScope& scope) {
  if (!first_pass_) first_pass_ = options;
  GuessingPass::Shared shared;
  SplitSizes sizes = profile_splits;
  // The second pass can begin only where a split does.
  sizes.holds_for_one_thread = std::cmp_greater(2 * total_size(files), store_.room.load());
  Profile merged;
  {
    ParallelScan<GuessingPass> scan({options, scope, set_.request.lists_rescued_values, files.data(), store_, shared},
                                    files, set_.start_pass(files, false, options), set_.request.threads, sizes);
    while (true) {
      WIDEN_ASSIGN(std::optional<GuessingPass::Output> split, scan.next());
      if (!split) break;
      WIDEN_TRY(add_evidence(merged, std::move(split->profile), options));
      keep(scan.current_stretch(), *split);
      const std::lock_guard lock(shared.mutex);
      if (split->guess) shared.guess = std::move(split->guess);
    }
  }
  if (shared.is_in_vain) forget_all();
  return merged;
}

void TextRows::keep(const Stretch& place, GuessingPass::Output& output) {
  for (std::size_t i = 1; i <= place.further_files; ++i) files_[place.file[i].source.order].has_rest = true;
  BufferedFile& file = files_[place.file->source.order];
  if (file.has_rest) return;
  if (!output.pieces) {
    file.has_rest = true;
    file.rest = place.from;
    return;
  }
  BufferedStretch& stretch = *file.stretches.emplace_back(std::make_unique<BufferedStretch>());
  stretch.place = place;
  stretch.pieces = *std::move(output.pieces);
  stretch.rows_of_files = std::move(output.rows_of_files);
}

/// Only the second pass keeps its batches small under a far wider schema.
void TextRows::forget_what_would_swell(BufferedFile& file) const {
  const std::size_t most_rows = rows_in_slots(std::size_t{4} << 20U, *schema_);
  const auto swells = [most_rows](const std::unique_ptr<BufferedStretch>& stretch) {
    return std::any_of(stretch->pieces.begin(), stretch->pieces.end(),
                       [most_rows](const Piece& piece) { return piece.rows.rows > most_rows; });
  };
  const auto first = std::find_if(file.stretches.begin(), file.stretches.end(), swells);
  if (first == file.stretches.end()) return;
  file.has_rest = true;
  file.rest = (*first)->place.from;
  file.stretches.erase(first, file.stretches.end());
}

void TextRows::start(const Schema& schema) {
  ReadRequest& request = set_.request;
  schema_ = &schema;
  if (first_pass_ && !read_rows_alike(*first_pass_, request.options)) forget_all();
  request.options.tuning.clues = Clues::ignored;
  request.options.tuning.most_rows = rows_in_slots(std::size_t{2} << 20U, schema);
  if (!first_pass_) return;
  for (auto& entry : files_) forget_what_would_swell(entry.second);
  target_.emplace(BufferedStretch::Target{schema, request.options, request.lists_rescued_values,
                                          set_.start_pass(set_.inputs.files, true, *first_pass_), store_});
  mending_.emplace(request.threads,
                   [this](BufferedStretch& stretch) { stretch.work(*target_, mending_->most_weight()); });
}

/// Hands the next stretch to the threads. Gives false where a second pass comes first, and at the end.
bool TextRows::queue_stretch() {
  const std::vector<InputFile>& all = set_.inputs.files;
  const auto found = next_file_ < all.size() ? files_.find(all[next_file_].source.order) : files_.end();
  if (found == files_.end() || found->second.stretches.empty()) return false;
  BufferedFile& file = found->second;
  std::unique_ptr<BufferedStretch> stretch = std::move(file.stretches.front());
  file.stretches.pop_front();
  // The schema step may have surveyed a copy of the list.
  stretch->place.file = &all[next_file_];
  if (file.stretches.empty() && !file.has_rest) next_file_ += 1 + stretch->place.further_files;
  mending_->add(std::move(stretch));
  return true;
}

/// Starts a second pass, which goes up to the next file that has buffered rows.
void TextRows::scan_rest() {
  const std::span<const InputFile> left = std::span(set_.inputs.files).subspan(next_file_);
  const auto is_buffered = [this](const InputFile& file) {
    const auto found = files_.find(file.source.order);
    return found != files_.end() && !found->second.stretches.empty();
  };
  const std::span<const InputFile> files(left.begin(), std::find_if(left.begin(), left.end(), is_buffered));
  const auto begun = files_.find(files[0].source.order);
  const ReadRequest& request = set_.request;
  const std::uint64_t size = std::clamp<std::uint64_t>((16U << 20U) / request.threads, 256U << 10U, 2U << 20U);
  scan_.emplace(ConvertPass{request.options, *schema_, request.lists_rescued_values}, files,
                set_.start_pass(files, true), request.threads, SplitSizes{size, size},
                begun == files_.end() ? std::nullopt : begun->second.rest);
  next_file_ += files.size();
}

Result<std::optional<FileRows>> TextRows::next() {
  while (true) {
    WIDEN_TRY(check_stop(set_.request.stop));
    if (scan_) {
      WIDEN_ASSIGN(std::optional<ConvertPass::Output> output, scan_->next());
      if (output) return std::optional(FileRows{std::move(output->batch), &scan_->current_file()});
      scan_.reset();
    }
    if (current_) {
      Result<std::optional<FileRows>> rows = current_->next(*target_);
      if (!rows || *rows) return rows;
    }
    while (mending_ && mending_->has_room() && queue_stretch()) continue;
    current_ = mending_ ? mending_->take() : nullptr;
    if (current_) continue;
    store_.pages.drop_idle();
    if (next_file_ == set_.inputs.files.size()) return std::optional<FileRows>();
    scan_rest();
  }
}

}}}  // namespace widen
