// A format of your own: lines such as `level=info ms=12.5`. Types, widening and rescue come with it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "widen/parse/tokenizer.hpp"

class Logfmt {
 public:
  static constexpr widen::Syntax syntax = widen::Syntax::csv;  // Values are judged as CSV cells are.

  explicit Logfmt(const widen::Options& /*options*/) {}

  static widen::Result<widen::Parsed> parse(widen::Batch& batch) {
    const std::string_view text = batch.window.text;
    std::size_t at = 0;
    while (at < text.size()) {
      const std::size_t end = std::min(text.find('\n', at), text.size());
      if (end == text.size() && !batch.window.last) break;  // This line comes again, with more behind it.
      if (end != at) WIDEN_TRY(add_line(batch, at, end));
      at = std::min(end + 1, text.size());
    }
    return widen::Parsed{at};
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
