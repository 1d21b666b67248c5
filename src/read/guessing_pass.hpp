// The pass that profiles the splits of files and converts them too, under a guess.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "read/huge_pages.hpp"
#include "read/passes.hpp"
#include "read/spill_file.hpp"
#include "widen/detail/convert/one_pass.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Holds guessed rows until the schema is known.
struct Piece {
  GuessedRows rows;
  std::optional<std::uint64_t> spilled_at{};  ///< The values then stand at this place of the SpillFile.
};

/// Holds the room that the pieces of all passes share, in memory and on disk.
struct PieceStore {
  std::atomic<std::int64_t> room = 0;

  SpillFile spill{};
  HugePagesPool pages{};
};

struct GuessingPass {
  static constexpr bool joins_files = true;

  /// Holds what the splits of one pass tell each other.
  struct Shared {
    std::mutex mutex;
    std::shared_ptr<const Guess> guess;    ///< This is the guess of the last split that is known to be right.
    std::atomic<bool> is_in_vain = false;  ///< The first rows prove a reading that takes another pass.
  };

  struct Output {
    Profile profile;
    std::optional<std::vector<Piece>> pieces{};  ///< There are none if there was no room from the start.
    std::vector<std::uint64_t> rows_of_files{};
    std::shared_ptr<const Guess> guess{};

    static std::size_t weight() { return 0; }
    void shift_lines(std::uint64_t lines);
  };

  class Sink {
   public:
    Sink(const GuessingPass& pass, std::span<const InputFile> files, std::uint64_t begin, std::uint64_t end);

    void go_on_with(const InputFile& file);
    Status consume(const Batch& batch);
    static bool is_full() { return false; }
    Output take();

   private:
    GuessingConverter::Settings settings_for(std::span<const InputFile> files, std::uint64_t bytes);
    void keep_pieces();

    const GuessingPass& pass_;
    bool leads_;      ///< It has the first rows of the pass, so its guesses are passed on at once.
    bool is_costly_;  ///< Its text would have to be unpacked or fetched again.
    Output output_;
    HugePagesPool::Loan pages_;
    GuessingConverter converter_;
  };

  const Options& options;
  ProfileScope scope;
  bool lists_rescued_values;
  const InputFile* first_file;
  PieceStore& store;
  Shared& shared;

  std::unique_ptr<Sink> start(std::span<const InputFile> files, std::uint64_t begin, std::uint64_t end) const;
};

/// Tells whether the file's text would have to be unpacked or fetched again for a second pass.
bool is_costly_to_read(const InputFile& file);

}}}  // namespace widen
