// An input for the property harness, and a format without its type.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "widen/base/option_table.hpp"
#include "widen/base/text.hpp"
#include "widen/parse/tokenizer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace testing {

struct CallbackSink {
  std::function<Status(const Batch&)> consume;
};

/// A format without its type, so that the properties are compiled once for all formats.
using Parser = Status (*)(std::span<const std::string_view> chunks, const Options& options, CallbackSink sink);

template <Format F>
Status parse_as(std::span<const std::string_view> chunks, const Options& options, CallbackSink sink) {
  Tokenizer<F, CallbackSink> tokenizer(options, sink);
  for (const std::string_view chunk : chunks) WIDEN_TRY(tokenizer.feed(chunk));
  return tokenizer.finish();
}

struct Trial {
  std::string_view data;
  Options options = Options::automatic();
  std::string_view earlier{};  ///< Data whose schema `data` then meets; may be empty.
};

/// A fuzzer's bytes as a trial. A first line such as `#! sep=; mode=FAILFAST` sets options, and a form feed ends the
/// earlier data.
inline Trial trial_from(std::string_view bytes, Options defaults = Options::automatic()) {
  Trial trial{bytes, std::move(defaults)};
  if (bytes.starts_with("#!")) {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    trial.data.remove_prefix(std::min(line.size() + 1, bytes.size()));
    for (const std::string& word : detail::split_text(line.substr(2), ' ')) {
      const std::size_t equals = word.find('=');
      if (equals == std::string::npos) continue;
      // A value may need a space, as DDL does.
      std::string value = word.substr(equals + 1);
      std::replace(value.begin(), value.end(), '~', ' ');
      static_cast<void>(set_option(trial.options, word.substr(0, equals), value));
    }
  }
  if (const std::size_t cut = trial.data.find('\f'); cut != std::string_view::npos) {
    trial.earlier = trial.data.substr(0, cut);
    trial.data.remove_prefix(cut + 1);
  }
  return trial;
}

/// Ends a libFuzzer callback: a fault is a crash, whose input libFuzzer keeps.
inline int verdict(const std::string& fault) {
  if (fault.empty()) return 0;
  std::fprintf(stderr, "A property does not hold: %s\n", fault.c_str());
  std::abort();
}

/// A libFuzzer callback's input.
inline std::string_view as_text(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace testing

}}  // namespace widen
