// A format without its type, so that what runs it is compiled once for all formats.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "widen/parse/tokenizer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A format of the user's own counts as the one whose syntax it has.
constexpr FileFormat format_of(Syntax syntax) {
  return syntax == Syntax::csv ? FileFormat::csv : syntax == Syntax::json ? FileFormat::json : FileFormat::xml;
}

struct CallbackSink {
  std::function<Status(const Batch&)> consume;
};

using Parser = Status (*)(std::span<const std::string_view> chunks, const Options& options, CallbackSink sink);

template <Format F>
Status parse_as(std::span<const std::string_view> chunks, const Options& options, CallbackSink sink) {
  Tokenizer<F, CallbackSink> tokenizer(options, sink);
  for (const std::string_view chunk : chunks) WIDEN_TRY(tokenizer.feed(chunk));
  return tokenizer.finish();
}

}}}  // namespace widen
