// Tells the number kernel which texts, such as `N/A`, it may pass as if their cells were empty.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "widen/detail/values/classifier.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::span<const std::uint64_t> markers_of(const NumberScreen& screen) {
  return {screen.markers.data(), screen.marker_count};
}

inline bool has_marker(const NumberScreen& screen, std::uint64_t marker) {
  const std::span<const std::uint64_t> known = markers_of(screen);
  return std::find(known.begin(), known.end(), marker) != known.end();
}

/// Gives true if the screen has taken the text. It takes a few short ones, and none that decoding or trimming could
/// change. The general path judges the others.
inline bool add_marker(NumberScreen& screen, std::string_view text, Syntax syntax, const Options& options) {
  const auto is_plain = [&](char c) {
    return (c > ' ' || !is_ascii(c)) && !is_among(c, '"', '\\', '&', '<', options.quote.get(), options.escape.get());
  };
  const std::string raw = syntax == Syntax::json ? '"' + std::string(text) + '"' : std::string(text);
  if (text.empty() || raw.size() >= sizeof(std::uint64_t) || screen.marker_count == screen.markers.size() ||
      !std::all_of(text.begin(), text.end(), is_plain))
    return false;
  std::uint64_t word = UINT64_MAX;
  for (const char c : raw) word = word >> 8U | std::uint64_t{static_cast<unsigned char>(c)} << 56U;
  if (has_marker(screen, word)) return false;
  screen.markers[screen.marker_count++] = word;
  return true;
}

/// Gives the screen the texts that stand for null in a column.
inline void add_null_markers(NumberScreen& screen, const Classifier& classifier, Syntax syntax,
                             const Options& options) {
  for (const std::string& text : classifier.spellings().nulls) add_marker(screen, text, syntax, options);
  if (syntax != Syntax::json) add_marker(screen, options.null_value, syntax, options);
}

}}}  // namespace widen
