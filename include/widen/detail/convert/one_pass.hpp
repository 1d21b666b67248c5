// Reads an input once, by a checked guess. Its rows are converted under the schema that the evidence so far calls for,
// while the same cells are profiled. Once the true schema is known, the rows are mended where the guess was wrong. The
// result is always that of a profile pass and a conversion pass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "widen/convert.hpp"
#include "widen/detail/sniff/guess.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Stands for some neighbouring batches of an input, and holds their rows as a guess has made them.
struct GuessedRows {
  std::shared_ptr<const Guess> guess{};  ///< If this is null, the batches were not converted.
  RecordBatch converted{};
  std::size_t batches = 0;
  std::size_t rows = 0;
  std::vector<std::uint64_t> null_markers{};  ///< These are counted by column. It may be empty if there are none.
  bool has_strays = false;                    ///< A column that the guess lacks has had more than nulls.
  Syntax syntax = Syntax::csv;
};

/// Profiles and converts one input, whose batches come in order, and perhaps then the next. It is a Sink.
class GuessingConverter {
 public:
  struct Settings {
    bool lists_rescued_values = true;
    std::uint64_t likely_bytes = 0;                   ///< The input has about so much text.
    std::size_t piece_bytes = std::size_t{3} << 20U;  ///< The rows of this much text are handed on together.
    MemorySource* memory = nullptr;
    bool is_costly = false;                      ///< Its text would have to be unpacked or fetched again.
    std::shared_ptr<const Guess> first_guess{};  ///< Without one, the first rows give it.
  };

  /// The options must outlive it.
  GuessingConverter(const Options& options, const Source& source, const ProfileScope& scope, Settings settings);
  GuessingConverter(const GuessingConverter&) = delete;
  GuessingConverter& operator=(const GuessingConverter&) = delete;
  ~GuessingConverter();

  Status consume(const Batch& batch);
  void go_on_with(const Source& source);

  /// The batches from now on are only profiled and counted.
  void stop_converting();

  /// Gives the latest guess, or null.
  const std::shared_ptr<const Guess>& guess() const;

  /// Gives the pieces that are complete, which at the end are all.
  std::vector<GuessedRows> take_rows();

  /// Ends the work.
  Profile finish();

 private:
  class Guesser;
  std::unique_ptr<Guesser> guesser_;
};

/// Brings guessed rows under the true schema. Most differences are mended at once. If it `needs_batches`, it must be
/// given those that the rows stand for again, and converts only the columns that need their text.
class Mending {
 public:
  /// The options must `read_rows_alike` with the guess's. They and the schema must outlive it.
  Mending(GuessedRows rows, const Schema& schema, const Options& options, bool lists_rescued_values,
          MemorySource* memory = nullptr);
  Mending(const Mending&) = delete;
  Mending& operator=(const Mending&) = delete;
  ~Mending();

  bool needs_batches() const;
  Status consume(const Batch& batch, const Source& source);

  /// Fails if the batches were not those of the first time.
  Result<RecordBatch> take();

 private:
  class Mender;
  std::unique_ptr<Mender> mender_;
};

}}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/convert/one_pass-inl.hpp"
#endif
