// Turns chunks of input, cut at any byte, into batches for a sink. The format only ever sees checked windows.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "widen/base/option_checks.hpp"
#include "widen/base/result.hpp"
#include "widen/parse/batch.hpp"
#include "widen/simd/native.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Takes each batch, which holds only during the call.
template <class S>
concept Sink = requires(S& sink, const Batch& batch) {
  { sink.consume(batch) } -> std::same_as<Status>;
};

/// Adds the whole records of `batch.window` to the batch. In the last window it must use every byte, or fail.
template <class F>
concept Format = std::constructible_from<F, const Options&> && requires(F& format, Batch& batch) {
  { F::syntax } -> std::convertible_to<Syntax>;
  { format.parse(batch) } -> std::same_as<Result<Parsed>>;
};

namespace detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline Error not_utf8(std::string_view found, bool at_start) {
  const bool wide = at_start && (found.starts_with("\xFF\xFE") || found.starts_with("\xFE\xFF") ||
                                 found.substr(0, 2).find('\0') != std::string_view::npos);
  return input_error(errors::invalid_encoding, "The text is not UTF-8: " + cited(found.substr(0, 4)),
                     wide ? "Name its encoding, such as encoding=UTF-16, UTF-16LE or UTF-32"
                          : "Name its encoding, such as encoding=windows-1252 or encoding=ISO-8859-1");
}

}  // namespace detail

/// The sink must outlive it. After an error, every call gives that error.
template <Format F, Sink S>
class Tokenizer {
 public:
  Tokenizer(const Options& options, S& sink)
      : options_(options),
        sink_(sink),
        format_(options_),
        batch_(options_, F::syntax),
        status_(detail::check_options(options)),
        largest_window_(options.max_record_size + 2),  // A record's line end does not count.
        usual_window_(first_window(options.tuning)),
        wanted_(std::min(usual_window_, largest_window_)) {
    batch_.window.kernels = &detail::kernels_for(options);
    std::memset(buffer_.extend(detail::padding), 0, detail::padding);
  }

  Status feed(std::string_view chunk) {
    while (!chunk.empty() && status_ && !stopped_) {
      const std::span<char> space = prepare();
      const std::size_t size = std::min(space.size(), chunk.size());
      std::memcpy(space.data(), chunk.data(), size);
      chunk.remove_prefix(size);
      WIDEN_TRY(commit(size));
    }
    return status_;
  }

  Status finish() {
    finished_ = true;
    return run();
  }

  /// As `finish`, but gives the sink one batch, so that its rows can be taken in between. Call it until `has_ended`.
  Status finish_one() {
    finished_ = true;
    return run(1);
  }
  bool has_ended() const { return ended_ || stopped_; }

  /// To read without a copy: fill some of this space, then `commit` as much.
  std::span<char> prepare() {
    if (begin_ != detail::padding) {
      const std::size_t size = pending();
      std::memmove(buffer_.data() + detail::padding, buffer_.data() + begin_, size);
      buffer_.truncate(detail::padding + size);
      begin_ = detail::padding;
    }
    const std::size_t size = wanted_ + lookahead - std::min(pending(), wanted_ + lookahead - 1);
    buffer_.reserve(buffer_.size() + size + 2 * detail::padding);
    return {buffer_.end(), size};
  }

  Status commit(std::size_t size) {
    buffer_.advance(size);
    return run();
  }

  /// For a split of a file: begin in its middle, with the format's state there.
  void start_at(Position position) {
    position_ = position;
    at_start_ = false;
  }
  /// For a split of a file: leave the records that start at or after `offset`.
  void stop_at(std::uint64_t offset) { stop_ = offset; }
  bool stopped() const { return stopped_; }
  Position position() const { return position_; }
  F& format() { return format_; }

 private:
  /// Bytes kept past a window, so that a whole UTF-8 sequence at its end can be told from a broken one.
  static constexpr std::size_t lookahead = 4;

  std::size_t pending() const { return buffer_.size() - begin_; }
  std::string_view pending_text() const { return {buffer_.data() + begin_, pending()}; }

  /// A format such as CSV takes a window whole. So where few rows fit a batch, the windows start small, and grow as far
  /// as the rows' length allows.
  static std::size_t first_window(const detail::Tuning& tuning) {
    constexpr std::size_t short_row = 8;
    return std::min(tuning.block_size, short_row * std::min(tuning.most_rows, tuning.block_size));
  }

  Status run(std::size_t most_steps = SIZE_MAX) {
    while (status_ && !has_ended() && (finished_ || pending() >= wanted_ + lookahead) && most_steps-- != 0) {
      buffer_.reserve(buffer_.size() + 2 * detail::padding);
      std::memset(buffer_.end(), 0, 2 * detail::padding);
      status_ = at_start_ ? read_start() : step();
    }
    return status_;
  }

  Status read_start() {
    if (pending_text().starts_with(detail::byte_order_mark)) {
      begin_ += detail::byte_order_mark.size();
      position_.line_start = position_.offset += detail::byte_order_mark.size();
      return {};
    }
    at_start_ = false;
    for (const std::string_view magic : {"\x1F\x8B", "\x28\xB5\x2F\xFD", "PK\x03\x04", "\xD0\xCF\x11\xE0"}) {
      if (!pending_text().starts_with(magic)) continue;
      return detail::input_error(errors::not_text, "The input is compressed, an archive or a spreadsheet",
                                 "Unpack it or export it as text; a name that ends in .gz or .zst is unpacked for you");
    }
    // UTF-16 without a byte order mark is often valid UTF-8, but no text begins with a NUL.
    if (pending() < 2 || pending_text().substr(0, 2).find('\0') == std::string_view::npos) return {};
    Error error = detail::not_utf8(pending_text(), true);
    error.line = error.column = 1;
    return error;
  }

  Status step() {
    Window& window = batch_.window;
    char* const text = buffer_.data() + begin_;
    const std::size_t size = std::min(pending(), wanted_);
    if (checked_ < size) checked_ += window.kernels->valid_utf8_prefix(text + checked_, size - checked_);
    // The window ends before a bad byte, so that an earlier error wins whatever the window's size.
    const std::size_t valid = std::min(checked_, size);
    const bool broken = valid < size && detail::first_code_point(pending_text().substr(valid)).size == 0;
    window.move_to({text, valid}, position_);
    window.last = finished_ && valid == pending();
    window.full = size == largest_window_ && !broken;
    window.stop = static_cast<std::size_t>(stop_ - std::min(stop_, position_.offset));

    const char after = std::exchange(text[valid], '\0');
    const Result<Parsed> progress = format_.parse(batch_);
    WIDEN_TRY(progress);
    WIDEN_TRY(sink_.consume(batch_));
    text[valid] = after;

    const std::size_t rows = batch_.rows();
    const std::size_t block = options_.tuning.block_size;
    const std::size_t roomy_window = std::min(std::max(8 * block, block / 64 * batch_.width()), Window::usual_limit);
    batch_.clear();
    stopped_ = progress->stopped;
    ended_ = window.last && progress->used == valid;
    if (progress->used == 0 && !stopped_ && !ended_) return widen_window(broken);
    position_ = window.position_at(progress->used);
    begin_ += progress->used;
    checked_ -= progress->used;
    // Kernels want a hundred cells or so per column, which wide records reach only in a larger window.
    const bool has_room = usual_window_ < block && 2 * rows < options_.tuning.most_rows;
    if ((rows < 128 || has_room) && 2 * usual_window_ <= roomy_window) usual_window_ *= 2;
    if (rows > 512 && usual_window_ >= 2 * block) usual_window_ /= 2;
    wanted_ = std::min(usual_window_, largest_window_);
    return {};
  }

  /// The window held no whole record. Doubling it keeps the work linear.
  Status widen_window(bool broken) {
    const Window& window = batch_.window;
    if (broken) {
      const std::size_t valid = window.text.size();
      return window.at(valid, detail::not_utf8(pending_text().substr(valid), position_.offset + valid == 0));
    }
    if (window.last) {
      return window.at(0,
                       detail::input_error(errors::malformed_record, "The input ends inside a record", "Complete it"));
    }
    if (window.full) {
      return window.at(0, detail::input_error(errors::record_too_large,
                                              "The record that begins " + detail::cited(window.text) + " exceeds " +
                                                  std::to_string(options_.max_record_size) + " bytes",
                                              "Look for an unclosed quote, bracket or tag, or raise maxRecordSize"));
    }
    wanted_ = wanted_ >= largest_window_ / 3 ? largest_window_ : 2 * wanted_;
    return {};
  }

  Options options_;  ///< A copy, since the caller's may be a temporary. The format and the batch refer to it.
  S& sink_;
  F format_;
  Batch batch_;
  Status status_;
  detail::Buffer<char> buffer_;
  std::size_t begin_ = detail::padding;
  std::size_t checked_ = 0;  ///< Pending bytes known to be UTF-8.
  std::size_t largest_window_;
  std::size_t usual_window_;
  std::size_t wanted_;
  Position position_;
  std::uint64_t stop_ = UINT64_MAX;
  bool at_start_ = true;
  bool finished_ = false;
  bool stopped_ = false;
  bool ended_ = false;
};

/// Runs a whole input through a sink.
template <Format F, Sink S>
Status tokenize(std::string_view bytes, const Options& options, S& sink) {
  Tokenizer<F, S> tokenizer(options, sink);
  WIDEN_TRY(tokenizer.feed(bytes));
  return tokenizer.finish();
}

}}  // namespace widen
