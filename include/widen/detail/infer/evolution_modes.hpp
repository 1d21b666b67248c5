// Which modes of evolution need a look at the data.
#pragma once

#include "widen/detail/base/option_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells whether data could change a schema or stop a read, so that it must be profiled first.
inline bool needs_profile_pass(const Options& options) {
  return adds_columns(options) || evolution_mode(options) == EvolutionMode::fail_on_new_columns;
}

}}}  // namespace widen
