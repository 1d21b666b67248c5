// Decides when to guess a schema anew, and cuts the rows into pieces that each have one guess.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "widen/detail/convert/one_pass.hpp"
#include "widen/detail/convert/row_builder.hpp"
#include "widen/detail/infer/evolution_modes.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class GuessingConverter::Guesser {
 public:
  Guesser(const Options& options, const Source& source, const ProfileScope& scope, Settings settings)
      : options_(options),
        source_(source),
        scope_(scope),
        settings_(std::move(settings)),
        profiler_(options, source, scope),
        guess_(settings_.first_guess),
        fields_(guess_ ? count_fields(guess_->schema.fields) : 0),
        is_guess_fresh_(guess_ != nullptr) {}

  Status consume(const Batch& batch) {
    WIDEN_ASSIGN(const bool is_converted, convert_under_last_guess(batch));
    if (!is_converted) WIDEN_TRY(convert_under_new_guess(batch));
    const std::size_t rows_before = piece_.rows;
    piece_.syntax = batch.syntax();
    piece_.rows += batch.rows();
    ++piece_.batches;
    if (batch.rows() == 0) return {};
    const std::size_t bytes = batch.root()[batch.rows() - 1].end;
    bytes_ += bytes;
    piece_bytes_ += bytes;
    if (is_piece_full()) {
      end_piece();
      piece_limit_ = std::min(2 * piece_limit_, settings_.piece_bytes);
    } else if (builder_ && rows_before == 0) {
      reserve_like(batch, bytes);
    }
    return {};
  }

  void go_on_with(const Source& source) {
    detail::go_on_with(profiler_, source);
    ++further_inputs_;
    if (!have_same_constants(source_, source, options_)) drop_builder();
    source_ = source;
    if (builder_) builder_->go_on_with(source);
  }

  void stop_converting() {
    if (std::exchange(converts_, false)) drop_builder();
  }

  const std::shared_ptr<const Guess>& guess() const { return guess_; }
  std::vector<GuessedRows> take_rows() { return std::exchange(pieces_, {}); }

  Profile finish() {
    drop_builder();
    return profiler_.take();
  }

 private:
  /// Every row takes room in every column, however few keys it has.
  static constexpr std::size_t most_slots = std::size_t{1} << 20U;

  bool can_convert(const Batch& batch) const {
    return converts_ && is_guess_fresh_ && batch.rows() * fields_ <= 2 * most_slots;
  }

  /// Profiles the batch. Gives true if it has converted it too, which is the rule.
  Result<bool> convert_under_last_guess(const Batch& batch) {
    if (!can_convert(batch)) {
      WIDEN_TRY(profiler_.consume(batch));
      return false;
    }
    if (!builder_) make_builder();
    share_lanes(profiler_, batch);
    decltype(Summary::misfits) earlier_misfits = builder_->summary().misfits;
    const bool fits = builder_->fill(batch);
    WIDEN_TRY(profiler_.consume(batch));
    if (fits ? !finds_better_guess() : keeps_guess()) {
      WIDEN_TRY(builder_->finish(batch, settings_.lists_rescued_values));
      return true;
    }
    builder_->take_back(std::move(earlier_misfits));
    drop_builder();
    // The room of a piece that ends early is lost, and a guess that has failed is often not the last.
    piece_limit_ = settings_.piece_bytes / 16 + 1;
    return false;
  }

  Status convert_under_new_guess(const Batch& batch) {
    if (converts_ && !is_guess_fresh_ && batch.rows() != 0 && may_guess()) guess_again();
    if (can_convert(batch)) {
      if (!builder_) make_builder();
      return builder_->consume(batch, settings_.lists_rescued_values);
    }
    if (builder_) drop_builder();
    if (piece_.rows + batch.rows() == 0) count_records(batch, source_.name, piece_.converted.summary);
    return {};
  }

  bool has_final_schema() const { return !needs_profile_pass(options_) && scope_.known != nullptr; }

  /// Call it when all values fit. If it cannot afford a guess, only the outdated columns are converted again later.
  bool finds_better_guess() {
    return !has_final_schema() && is_outdated_by(*guess_, profile_so_far(profiler_)) && may_guess() &&
           !guesses_the_same();
  }

  /// Call it when some values fit no column. They may be misfits under the true schema too.
  bool keeps_guess() {
    if (has_final_schema()) return true;
    if (!may_guess()) return is_guess_fresh_ = has_true_misfits_;
    return has_true_misfits_ = guesses_the_same();
  }

  bool guesses_the_same() {
    const std::shared_ptr<const Guess> last = guess_;
    guess_again();
    return is_guess_fresh_ && guess_->schema == last->schema &&
           guess_->options.column_options == last->options.column_options;
  }

  /// Guesses must stay a small share of the work. For each column, one takes about an eighth of the time of a stretch
  /// of 64 KiB, which is a 48th of the usual piece. So there is one for each stretch and column, and one more whenever
  /// the input doubles, since schemas move most at the start.
  bool may_guess() const {
    const std::uint64_t stretch = settings_.piece_bytes / 48 + 1;
    const std::uint64_t cost = stretch * (fields_ + 1);

    // What is left of a small input is sooner parsed again. One that has outgrown its likely size may go on for long.
    const bool is_young = settings_.is_costly || bytes_ > settings_.likely_bytes ||
                          settings_.likely_bytes - bytes_ > cost || further_inputs_ != 0;
    // To open an input again costs as much as a stretch.
    const std::uint64_t work = bytes_ + stretch * further_inputs_;
    return guesses_ <= work / cost + static_cast<std::uint64_t>(is_young ? std::bit_width(work / stretch) : 0);
  }

  void guess_again() {
    Profile evidence = profile_so_far(profiler_);
    if (settings_.first_guess) evidence.merge(settings_.first_guess->evidence);
    if (!source_.partitions.empty()) evidence.merge(profile_of_partitions(source_, options_));
    Result<Guess> next = guess_from(std::move(evidence), options_, scope_);
    ++guesses_;
    is_guess_fresh_ = next && check_spellings(next->options);
    if (!is_guess_fresh_) return;
    guess_ = std::make_shared<const Guess>(*std::move(next));
    fields_ = count_fields(guess_->schema.fields);
  }

  /// A header has no rows, and so comes before the first guess. What the format has told of it stays with the piece.
  void make_builder() {
    if (piece_.rows != 0) end_piece();
    builder_.emplace(guess_->schema, guess_->options, source_);
    builder_->summary() = std::move(piece_.converted.summary);
    builders_guess_ = guess_;
  }

  void drop_builder() {
    end_piece();
    builder_.reset();
  }

  void end_piece() {
    if (piece_.batches == 0) return;
    if (builder_) {
      piece_.guess = builders_guess_;
      piece_.converted = builder_->take();
      piece_.null_markers = builder_->take_null_markers();
      piece_.has_strays = builder_->take_has_strays();
    }
    pieces_.push_back(std::exchange(piece_, {}));
    piece_bytes_ = 0;
  }

  /// A piece has a tenth more room than it needs, and goes on until one of its columns has used that up.
  bool is_piece_full() {
    const double fill = std::max(ratio(piece_bytes_, piece_limit_ - 1), ratio(piece_.rows * fields_, most_slots - 1));
    return fill >= 1.1 ||
           (fill >= 1 &&
            (!builder_ || builder_->pending().would_outgrow_blocks(1.2 / static_cast<double>(piece_.batches))));
  }

  static double ratio(std::uint64_t a, std::uint64_t b) { return static_cast<double>(a) / static_cast<double>(b + 1); }

  /// The first batch of a piece shows how large its columns will get, so that they need not be copied as they grow.
  void reserve_like(const Batch& batch, std::size_t bytes) {
    const std::uint64_t left =
        bytes_ < settings_.likely_bytes + padding ? settings_.likely_bytes + padding - bytes_ : UINT64_MAX;

    const double more =
        std::min(ratio(std::min<std::uint64_t>(left, piece_limit_), bytes), ratio(most_slots, batch.rows() * fields_));
    if (more > 0.1) builder_->pending().reserve_times(1.1 * more + 1, settings_.memory);
  }

  const Options& options_;
  Source source_;
  ProfileScope scope_;
  Settings settings_;
  Profiler profiler_;
  std::shared_ptr<const Guess> guess_;
  std::size_t fields_;
  bool is_guess_fresh_;            ///< No batch has gone against it.
  bool has_true_misfits_ = false;  ///< Some misfits have not changed the guess, so further ones likely will not either.
  bool converts_ = true;
  std::uint64_t guesses_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t further_inputs_ = 0;
  std::optional<RowBuilder> builder_;
  std::shared_ptr<const Guess> builders_guess_;
  GuessedRows piece_;
  std::size_t piece_bytes_ = 0;
  std::size_t piece_limit_ = settings_.piece_bytes;
  std::vector<GuessedRows> pieces_;
};

}}}  // namespace widen
