// Runs a stretch of one file through the tokenizer of its format.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "widen/adapters/io/progress.hpp"
#include "widen/adapters/io/text_input.hpp"
#include "widen/parse/csv.hpp"
#include "widen/parse/json.hpp"
#include "widen/parse/tokenizer.hpp"
#include "widen/parse/xml.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A place between two records, with what the format knows there.
struct Bookmark {
  Position position;
  std::variant<Csv::State, Json::State, Xml::State> state;
};

struct ScanSettings {
  FileFormat format;
  const Options& options;
  std::atomic<std::uint64_t>* bytes_read = nullptr;
  const std::atomic<bool>* stop = nullptr;

  Status check_stop() const { return detail::check_stop(stop); }
};

class FileScan {
 public:
  struct AnySink {
    std::function<Status(const Batch&)> consume;
  };

  FileScan(const InputFile& file, const ScanSettings& settings, AnySink sink)
      : file_(file), settings_(settings), sink_(std::move(sink)), tokenizer_(make_tokenizer(settings, sink_)) {}
  FileScan(const FileScan&) = delete;
  FileScan& operator=(const FileScan&) = delete;

  /// Takes the records from a bookmark, or from the start, that begin before `stop`.
  Status open(const Bookmark* from, std::uint64_t stop) {
    std::visit([stop](auto& tokenizer) { tokenizer->stop_at(stop); }, tokenizer_);
    if (from == nullptr) {
      Result<TextInput> input = open_text(file_, settings_.format, settings_.options, settings_.bytes_read);
      WIDEN_TRY(in_file(file_.source.name, input ? Status() : input.error()));
      input_ = *std::move(input);
      return {};
    }
    Result<ByteStream> bytes = file_bytes(file_, offset_ = from->position.offset, settings_.bytes_read);
    WIDEN_TRY(bytes);
    input_ = {*std::move(bytes), true};
    const auto resume = [from]<class F>(std::unique_ptr<Tokenizer<F, AnySink>>& tokenizer) {
      tokenizer->start_at(from->position);
      tokenizer->format().resume(std::get<typename F::State>(from->state));
    };
    std::visit(resume, tokenizer_);
    return {};
  }

  /// Reads one more window.
  Status step() {
    WIDEN_TRY(settings_.check_stop());
    const auto advance = [this](auto& tokenizer) -> Status {
      const Result<std::size_t> size = is_read_ ? 0 : input_.read(tokenizer->prepare());
      WIDEN_TRY(size);
      offset_ += *size;
      is_read_ = *size == 0;
      WIDEN_TRY(is_read_ ? tokenizer->finish_one() : tokenizer->commit(*size));
      is_done_ = tokenizer->has_ended();
      if (tokenizer->stopped()) stop_ = {tokenizer->position(), tokenizer->format().state()};
      return {};
    };
    return in_file(file_.source.name, std::visit(advance, tokenizer_));
  }

  bool is_done() const { return is_done_; }
  bool is_plain() const { return input_.is_plain; }
  std::uint64_t offset() const { return offset_; }
  /// Where it stopped; none at the end of the file.
  const std::optional<Bookmark>& stop() const { return stop_; }

  /// Of a scan that has stopped at the first record.
  std::size_t guess_record(std::string_view text, std::string_view first_record) const {
    return std::visit([&](const auto& tokenizer) { return tokenizer->format().guess_record(text, first_record); },
                      tokenizer_);
  }

 private:
  template <class F>
  using TokenizerOf = std::unique_ptr<Tokenizer<F, AnySink>>;
  using AnyTokenizer = std::variant<TokenizerOf<Csv>, TokenizerOf<Json>, TokenizerOf<Xml>>;

  static AnyTokenizer make_tokenizer(const ScanSettings& settings, AnySink& sink) {
    if (settings.format == FileFormat::csv) return std::make_unique<Tokenizer<Csv, AnySink>>(settings.options, sink);
    if (settings.format == FileFormat::json) return std::make_unique<Tokenizer<Json, AnySink>>(settings.options, sink);
    return std::make_unique<Tokenizer<Xml, AnySink>>(settings.options, sink);
  }

  const InputFile& file_;
  ScanSettings settings_;
  AnySink sink_;
  AnyTokenizer tokenizer_;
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
      : file_(file), head_(file, {settings.format, settings.options}, {[](const Batch&) { return Status(); }}) {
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
