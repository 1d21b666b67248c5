// The definitions of tokenizer.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "widen/parse/tokenizer.hpp"

#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/simd/instruction_sets.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

WIDEN_API AnyTokenizer::AnyTokenizer(const Options& options, Syntax syntax)
    : options_(options),
      batch_(options_, syntax),
      status_(detail::check_options(options)),
      largest_window_(static_cast<std::size_t>(options.max_record_size + 2)),  // A record's line end does not count.
      usual_window_(first_window(options.tuning)),
      wanted_(std::min(usual_window_, largest_window_)) {
  if (status_) status_ = detail::check_is_utf8(options);
  batch_.window.kernels = &detail::kernels_for(options);
  std::memset(buffer_.extend(detail::padding), 0, detail::padding);
}

WIDEN_API AnyTokenizer::~AnyTokenizer() = default;

WIDEN_API Status AnyTokenizer::feed(std::string_view chunk) {
  while (!chunk.empty() && status_ && !stopped_) {
    const std::span<char> space = prepare();
    const std::size_t size = std::min(space.size(), chunk.size());
    std::memcpy(space.data(), chunk.data(), size);
    chunk.remove_prefix(size);
    WIDEN_TRY(commit(size));
  }
  return status_;
}

WIDEN_API std::span<char> AnyTokenizer::prepare() {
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

WIDEN_API Status AnyTokenizer::commit(std::size_t size) {
  WIDEN_ASSERT(size <= buffer_.capacity() - buffer_.size());
  buffer_.advance(size);
  return run(SIZE_MAX);
}

/// A format such as CSV takes a window whole. So where few rows fit a batch, the windows start small, and grow as far
/// as the rows' length allows.
WIDEN_API std::size_t AnyTokenizer::first_window(const detail::Tuning& tuning) {
  constexpr std::size_t short_row = 8;
  return std::min(tuning.block_size, short_row * std::min(tuning.most_rows, tuning.block_size));
}

WIDEN_API Status AnyTokenizer::run(std::size_t most_steps) {
  while (status_ && !has_ended() &&
         (finished_ || pending() >= std::max(wanted_ + lookahead, at_start_ ? detail::longest_signature : 0)) &&
         most_steps-- != 0) {
    buffer_.reserve(buffer_.size() + 2 * detail::padding);
    std::memset(buffer_.end(), 0, 2 * detail::padding);
    status_ = at_start_ ? read_start() : step();
  }
  return status_;
}

WIDEN_API Status AnyTokenizer::read_start() {
  if (pending_text().starts_with(detail::byte_order_mark)) {
    begin_ += detail::byte_order_mark.size();
    position_.line_start = position_.offset += detail::byte_order_mark.size();
    return {};
  }
  at_start_ = false;
  WIDEN_TRY(detail::check_not_packed(pending_text()));
  // UTF-16 without a byte order mark is often valid UTF-8, but no text begins with a NUL.
  if (pending() < 2 || pending_text().substr(0, 2).find('\0') == std::string_view::npos) return {};
  Error error = detail::not_utf8(pending_text(), true);
  error.line = error.column = 1;
  return error;
}

WIDEN_API Status AnyTokenizer::step() {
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

  WIDEN_ASSERT(begin_ >= detail::padding && begin_ + valid + detail::padding <= buffer_.capacity());
  const char after = std::exchange(text[valid], '\0');
  WIDEN_ASSIGN(const Parsed parsed, parse(batch_));
  WIDEN_ASSERT(parsed.used <= valid);
  WIDEN_TRY(consume(batch_));
  text[valid] = after;

  const std::size_t rows = batch_.rows();
  const std::size_t block = options_.tuning.block_size;
  const std::size_t roomy_window =
      std::min(std::max(8 * block, block / 64 * detail::BatchInternals::width(batch_)), Window::usual_limit);
  detail::BatchInternals::clear(batch_);
  stopped_ = parsed.stopped;
  ended_ = window.last && parsed.used == valid;
  if (parsed.used == 0 && !stopped_ && !ended_) return double_window(broken);
  position_ = window.position_at(parsed.used);
  begin_ += parsed.used;
  checked_ -= parsed.used;
  // Kernels want a hundred cells or so per column, which wide records reach only in a larger window.
  const bool has_room = usual_window_ < block && 2 * rows < options_.tuning.most_rows;
  if ((rows < 128 || has_room) && 2 * usual_window_ <= roomy_window) usual_window_ *= 2;
  if (rows > 512 && usual_window_ >= 2 * block) usual_window_ /= 2;
  wanted_ = std::min(usual_window_, largest_window_);
  return {};
}

/// The window held no whole record. It is parsed again at twice the size, so a long record is read about twice in all.
WIDEN_API Status AnyTokenizer::double_window(bool broken) {
  const Window& window = batch_.window;
  if (broken) {
    const std::size_t valid = window.text.size();
    return window.at(valid, detail::not_utf8(pending_text().substr(valid), position_.offset + valid == 0));
  }
  if (window.last) {
    return window.at(0, detail::input_error(errors::malformed_record, "The input ends inside a record", "Complete it"));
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

}}  // namespace widen
