// Runs a stretch of one file through the tokenizer of its format.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "widen/adapters/io/progress.hpp"
#include "widen/adapters/io/text_input.hpp"
#include "widen/adapters/read/file_parser.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A place between two records, with what the format knows there.
struct Bookmark {
  Position position;
  FormatState state;
};

inline bool is_one_place(const Bookmark& a, const Bookmark& b) {
  return a.position.offset == b.position.offset && a.state == b.state;
}

struct ScanSettings {
  FileParser parser;
  const Options& options;
  std::atomic<std::uint64_t>* bytes_read = nullptr;
  const std::atomic<bool>* stop = nullptr;

  Status check_stop() const { return detail::check_stop(stop); }
};

class FileScan {
 public:
  FileScan(const InputFile& file, const ScanSettings& settings, BatchHandler sink)
      : file_(file), settings_(settings), tokenizer_(tokenizer_for(settings, std::move(sink))) {}
  FileScan(const FileScan&) = delete;
  FileScan& operator=(const FileScan&) = delete;

  /// Takes the records from a bookmark, or from the start, that begin before `stop`.
  Status open(const Bookmark* from, std::uint64_t stop) {
    tokenizer_->stop_at(stop);
    if (from == nullptr) {
      Result<TextInput> input =
          open_text(file_, format_of(settings_.parser->syntax), settings_.options, settings_.bytes_read);
      WIDEN_TRY(in_file(file_.source.name, input));
      input_ = *std::move(input);
      return {};
    }
    WIDEN_ASSIGN(ByteStream bytes, file_bytes(file_, offset_ = from->position.offset, settings_.bytes_read));
    input_ = {std::move(bytes), true};
    tokenizer_->start_at(from->position);
    tokenizer_->resume(from->state);
    return {};
  }

  /// Reads one more window.
  Status step() {
    WIDEN_TRY(settings_.check_stop());
    return in_file(file_.source.name, advance());
  }

  bool is_done() const { return is_done_; }
  bool is_plain() const { return input_.is_plain; }
  std::uint64_t offset() const { return offset_; }
  /// Where it stopped; none at the end of the file.
  const std::optional<Bookmark>& stop() const { return stop_; }

  /// The format's guess at a record in `text`. The scan must have stopped at the file's first record, so that the
  /// format knows the file's layout.
  std::size_t guess_record(std::string_view text, std::string_view first_record) const {
    return tokenizer_->guess_record(text, first_record);
  }

 private:
  /// It is given UTF-8, whatever the file has.
  static std::unique_ptr<FileTokenizer> tokenizer_for(const ScanSettings& settings, BatchHandler sink) {
    if (settings.options.encoding.empty()) return settings.parser->make(settings.options, std::move(sink));
    Options decoded = settings.options;
    decoded.encoding.clear();
    return settings.parser->make(decoded, std::move(sink));
  }

  Status advance() {
    WIDEN_ASSIGN(const std::size_t size, is_read_ ? 0 : input_.read(tokenizer_->prepare()));
    offset_ += size;
    is_read_ = size == 0;
    WIDEN_TRY(is_read_ ? tokenizer_->finish_one() : tokenizer_->commit(size));
    is_done_ = tokenizer_->has_ended();
    if (tokenizer_->stopped()) stop_ = {tokenizer_->position(), tokenizer_->state()};
    return {};
  }

  const InputFile& file_;
  ScanSettings settings_;
  std::unique_ptr<FileTokenizer> tokenizer_;
  TextInput input_;
  std::uint64_t offset_ = 0;
  bool is_read_ = false;  ///< To its end. The last window may still hold many batches.
  bool is_done_ = false;
  std::optional<Bookmark> stop_;
};

/// Finds likely record starts in the middle of a file.
class RecordGuesser {
 public:
  RecordGuesser(const InputFile& file, const ScanSettings& settings)
      : file_(file), head_(file, {settings.parser, settings.options}, [](const Batch&) { return Status(); }) {
    // Any error is met again by the scan of the first split.
    Status status = head_.open(nullptr, 0);
    while (status && head_.is_plain() && !head_.is_done()) status = head_.step();
    if (head_.stop()) first_record_ = read(head_.stop()->position.offset, 256);
  }

  bool can_guess() const { return !first_record_.empty(); }

  /// Of the first record; at most the distance over which a guess is made.
  std::uint64_t record_size() const {
    const std::uint64_t first = head_.stop()->position.offset;
    const std::optional<Bookmark> second = guess(first + 1);
    return second ? second->position.offset - first : reach;
  }

  /// The first record at or after an offset. Its line is given as 1.
  std::optional<Bookmark> guess(std::uint64_t offset) const {
    const std::size_t found = head_.guess_record(read(offset - 1, reach), first_record_);
    if (found == std::string_view::npos) return std::nullopt;
    return Bookmark{{offset - 1 + found, 1, offset - 1 + found}, head_.stop()->state};
  }

 private:
  static constexpr std::size_t reach = std::size_t{64} << 10U;

  std::string read(std::uint64_t offset, std::size_t size) const {
    std::string text(size, '\0');
    const Result<ByteStream> bytes = file_bytes(file_, offset, nullptr);
    const Result<std::size_t> filled = bytes ? (*bytes)(text) : 0;
    text.resize(filled ? *filled : 0);
    return text;
  }

  const InputFile& file_;
  FileScan head_;
  std::string first_record_;
};

}}}  // namespace widen
