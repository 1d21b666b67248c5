// Reads an input that is at hand as a whole into one batch, in one pass where its guesses hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "widen/detail/convert/one_pass.hpp"
#include "widen/detail/infer/profile_data.hpp"
#include "widen/detail/parse/any_parser.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class WholeInput {
 public:
  /// Hands all batches of the input to a sink, under these options.
  using Scan = std::function<Status(const Options&, CallbackSink)>;

  WholeInput(Scan scan, Source source, GuessingConverter::Settings settings)
      : scan_(std::move(scan)), source_(std::move(source)), settings_(std::move(settings)) {}

  /// Profiles the input. It converts it too, unless it has the rows of an earlier pass whose cells were the same.
  Result<Profile> survey(const Options& options, const ProfileScope& scope) {
    if (has_rows_for(options)) {
      Profiler profiler(options, source_, scope);
      WIDEN_TRY(run(options, [&](const Batch& batch) { return profiler.consume(batch); }));
      return profiler.take();
    }
    first_pass_.reset();
    pieces_.clear();
    GuessingConverter converter(options, source_, scope, settings_);
    std::optional<bool> is_in_vain;
    const auto consume = [&](const Batch& batch) -> Status {
      WIDEN_TRY(converter.consume(batch));
      if (!is_in_vain && converter.guess()) is_in_vain = converter.guess()->needs_another_pass;
      if (is_in_vain == true) converter.stop_converting();
      return {};
    };
    WIDEN_TRY(run(options, consume));
    Profile seen = converter.finish();
    pieces_ = converter.take_rows();
    if (is_in_vain != true && !pieces_.empty() && !data_of(seen).layout.has(Sign::unread)) first_pass_ = options;
    return seen;
  }

  /// Gives what a Converter would, and ends the work.
  Result<RecordBatch> take_rows(const Schema& schema, Options options) {
    options.tuning.clues = Clues::ignored;
    if (has_rows_for(options) && !schema.fields.empty()) {
      WIDEN_ASSIGN(std::vector<RecordBatch> batches, mended(schema, options));
      if (std::optional<RecordBatch> rows = joined(std::move(batches))) return *std::move(rows);
    }
    pieces_.clear();
    Converter converter(schema, options, source_);
    WIDEN_TRY(run(options, [&](const Batch& batch) { return converter.consume(batch); }));
    return converter.take();
  }

 private:
  bool has_rows_for(const Options& options) const { return first_pass_ && read_rows_alike(*first_pass_, options); }

  Status run(const Options& options, std::function<Status(const Batch&)> consume) const {
    return in_file(source_.name, scan_(options, {std::move(consume)}));
  }

  /// The input is parsed again only if a piece needs its text.
  Result<std::vector<RecordBatch>> mended(const Schema& schema, const Options& options) {
    std::vector<std::unique_ptr<Mending>> mendings;
    std::vector<Mending*> of_batch;
    bool needs_text = false;
    for (GuessedRows& piece : pieces_) {
      const std::size_t count = piece.batches;
      Mending& mending = *mendings.emplace_back(std::make_unique<Mending>(std::move(piece), schema, options, true));
      of_batch.insert(of_batch.end(), count, mending.needs_batches() ? &mending : nullptr);
      needs_text = needs_text || mending.needs_batches();
    }
    std::size_t number = 0;
    const auto consume = [&](const Batch& batch) {
      Mending* const mending = number < of_batch.size() ? of_batch[number++] : nullptr;
      return mending == nullptr ? Status() : mending->consume(batch, source_);
    };
    if (needs_text) WIDEN_TRY(run(*first_pass_, consume));
    std::vector<RecordBatch> batches;
    for (std::unique_ptr<Mending>& mending : mendings) {
      WIDEN_ASSIGN(RecordBatch rows, std::exchange(mending, nullptr)->take());
      batches.push_back(std::move(rows));
    }
    return batches;
  }

  /// Gives none if a column's offsets might overflow. A Converter then tells whether they do.
  static std::optional<RecordBatch> joined(std::vector<RecordBatch> batches) {
    std::uint64_t bytes = 0;
    for (const RecordBatch& batch : batches) bytes += batch.arrays.bytes();
    if (bytes > INT32_MAX) return std::nullopt;
    RecordBatch all = std::move(batches[0]);
    if (batches.size() > 1 && all.rows() != 0)
      all.arrays.reserve_times(1.1 * static_cast<double>(bytes) / static_cast<double>(all.arrays.bytes()));
    for (std::size_t i = 1; i < batches.size(); ++i) {
      RecordBatch more = std::move(batches[i]);
      for (RescuedValue& value : more.rescued) all.rescued.emplace_back(std::move(value)).row += all.rows();
      all.arrays.append_rows(more.arrays, 0, more.rows());
      all.summary.merge(more.summary);
    }
    return all;
  }

  Scan scan_;
  Source source_;
  GuessingConverter::Settings settings_;
  std::optional<Options> first_pass_;  ///< The pieces were made under these.
  std::vector<GuessedRows> pieces_;
};

}}}  // namespace widen
