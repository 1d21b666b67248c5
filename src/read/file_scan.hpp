// Runs a stretch of one file through the tokenizer of its format.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "io/progress.hpp"
#include "io/text_input.hpp"
#include "widen/adapters/file_parser.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A place between two records, with what the format knows there.
struct Bookmark {
  Position position;
  FormatState state;
};

bool is_one_place(const Bookmark& a, const Bookmark& b);

struct ScanSettings {
  FileParser parser;
  const Options& options;
  std::atomic<std::uint64_t>* bytes_read = nullptr;
  const std::atomic<bool>* stop = nullptr;
  bool has_spare_threads = false;  ///< A packed file is then unpacked on a thread of its own.

  Status check_stop() const { return detail::check_stop(stop); }
};

class FileScan {
 public:
  FileScan(const InputFile& file, const ScanSettings& settings, BatchHandler sink)
      : file_(file), settings_(settings), tokenizer_(tokenizer_for(file, settings, std::move(sink))) {}
  FileScan(const FileScan&) = delete;
  FileScan& operator=(const FileScan&) = delete;

  /// Takes the records from a bookmark, or from the start, that begin before `stop`.
  Status open(const Bookmark* from, std::uint64_t stop);

  /// Reads one more window.
  Status step();

  bool is_done() const { return is_done_; }
  bool is_plain() const { return input_.is_plain; }
  std::uint64_t offset() const { return offset_; }
  /// Tells where it stopped; none at the end of the file.
  const std::optional<Bookmark>& stop() const { return stop_; }

  /// The format's guess at a record in `text`. The scan must have stopped at the file's first record, so that the
  /// format knows the file's layout.
  std::size_t guess_record(std::string_view text, std::string_view first_record) const;

 private:
  /// It is given UTF-8, whatever the file has.
  static std::unique_ptr<FileTokenizer> tokenizer_for(const InputFile& file, const ScanSettings& settings,
                                                      BatchHandler sink);

  Status advance();

  const InputFile& file_;
  ScanSettings settings_;
  std::unique_ptr<FileTokenizer> tokenizer_;
  TextInput input_;
  std::uint64_t offset_ = 0;
  bool is_read_ = false;  ///< The file is read to its end. The last window may still hold many batches.
  bool is_done_ = false;
  std::optional<Bookmark> stop_;
};

/// Finds likely record starts in the middle of a file.
class RecordGuesser {
 public:
  RecordGuesser(const InputFile& file, const ScanSettings& settings);

  bool can_guess() const { return !first_record_.empty(); }

  /// Gives the size of the first record; at most the distance over which a guess is made.
  std::uint64_t record_size() const;

  /// The first record at or after an offset. Its line is given as 1.
  std::optional<Bookmark> guess(std::uint64_t offset) const;

 private:
  static constexpr std::size_t reach = std::size_t{64} << 10U;

  std::string read(std::uint64_t offset, std::size_t size) const;

  const InputFile& file_;
  FileScan head_;
  std::string first_record_;
};

}}}  // namespace widen
