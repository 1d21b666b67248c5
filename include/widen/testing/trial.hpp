// An input for the property harness.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "widen/detail/base/text.hpp"
#include "widen/options.hpp"
#include "widen/testing/verdict.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace testing {

/// Holds one input for `check`, and the options to read it with.
struct Trial {
  std::string_view data;
  Options options = Options::automatic();
  std::string_view earlier{};  ///< If this is not empty, its schema is the one that `data` then meets.
};

/// Makes a trial of a fuzzer's bytes. A first line such as `#! sep=; mode=FAILFAST` sets options, and a form feed ends
/// the earlier data.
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
      static_cast<void>(set_option(trial.options, word.substr(0, equals), value, detail::core_options()));
    }
  }
  if (const std::size_t cut = trial.data.find('\f'); cut != std::string_view::npos) {
    trial.earlier = trial.data.substr(0, cut);
    trial.data.remove_prefix(cut + 1);
  }
  return trial;
}

}}}  // namespace widen
