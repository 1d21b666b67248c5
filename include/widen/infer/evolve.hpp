// Later data: what a profile changes in a schema, under each schemaEvolutionMode.
#pragma once

#include <string>
#include <vector>

#include "widen/infer/resolve.hpp"
#include "widen/types/change.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct Evolution {
  Schema schema;
  /// New columns and widenings have the value and place that caused them; a hint's changes have none.
  std::vector<Change> changes;
  std::vector<std::string> warnings;
};

/// Lays `schemaHints` over a schema, then adds and widens columns as far as the mode allows. Under failOnNewColumns a
/// new column is an error. An empty schema takes the first inference, in every mode.
WIDEN_API Result<Evolution> evolve(const Schema& schema, const Profile& profile,
                                   const Options& options = Options::automatic());

namespace detail {

/// Whether data could change a schema or stop a read, so that it must be profiled first.
inline bool needs_profile_pass(const Options& options) {
  return adds_columns(options) || evolution_mode(options) == EvolutionMode::fail_on_new_columns;
}

/// The error of a stop for these changes, of which there is at least one.
WIDEN_API Error stop_for(const std::vector<Change>& changes, ErrorKind kind);

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/infer/evolve_impl.hpp"
#endif
