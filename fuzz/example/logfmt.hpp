// A format of your own: lines such as `level=info ms=12.5`. Types, widening and rescue come with it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <variant>

#include "widen/parse/tokenizer.hpp"

class Logfmt {
 public:
  static constexpr widen::Syntax syntax = widen::Syntax::csv;  // Values are judged as CSV cells are.

  explicit Logfmt(const widen::Options& /*options*/) {}

  static widen::Result<widen::Parsed> parse(widen::Batch& batch) {
    const std::string_view text = batch.window.text;
    std::size_t at = 0;
    while (at < text.size()) {
      if (at >= batch.window.stop) return widen::Parsed{at, true};  // Another thread has the rest.
      const std::size_t end = std::min(text.find('\n', at), text.size());
      if (end == text.size() && !batch.window.last) break;  // This line comes again, with more behind it.
      if (end != at) WIDEN_TRY(add_line(batch, at, end));
      at = std::min(end + 1, text.size());
    }
    return widen::Parsed{at};
  }

  // With these, threads share a large file. A line needs nothing from those before it.
  using State = std::monostate;
  static State state() { return {}; }
  static void resume(State /*state*/) {}
  static std::size_t guess_record(std::string_view text, std::string_view /*first_record*/) {
    const std::size_t end = text.find('\n');
    return end == std::string_view::npos ? end : end + 1;
  }

 private:
  static widen::Cell cell(std::size_t begin, std::size_t end, std::size_t parent, widen::CellKind kind) {
    const auto offset = [](std::size_t at) { return static_cast<std::uint32_t>(at); };
    return {offset(begin), offset(end), offset(parent), kind};
  }

  static widen::Status add_line(widen::Batch& batch, std::size_t begin, std::size_t end) {
    const std::string_view text = batch.window.text.substr(0, end);
    for (std::size_t at = begin; at < end;) {
      const std::size_t stop = std::min(text.find(' ', at), end);
      const std::size_t equals = text.substr(0, stop).find('=', at);
      if (equals == std::string_view::npos || equals == at) {
        batch.roll_back(begin);
        return batch.add_malformed(begin, end, "a word is not key=value");
      }
      widen::Column& column = batch.child(batch.root(), text.substr(at, equals - at));
      batch.add(column, cell(equals + 1, stop, batch.rows(), widen::CellKind::text));
      at = stop + 1;
    }
    batch.add(batch.root(), cell(begin, end, 0, widen::CellKind::object));
    return {};
  }
};
