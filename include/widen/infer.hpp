// From a profile to a schema: the first one, and each next one as the data drifts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "widen/profile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Holds a first schema, and the warnings that came with it.
struct Inference {
  Schema schema;  ///< It lacks the rescue column.
  std::vector<std::string> warnings;
};

/// Gives the first schema for some data, with `schemaHints` laid over it.
WIDEN_API Result<Inference> infer(const Profile& profile, const Options& options = Options::automatic());

/// Gives the type that a CSV column would get whose only cell is this text, or VOID if that is null or blank. It takes
/// the spellings in the options, and sniffs none.
WIDEN_API Result<Scalar> type_of(std::string_view text, const Options& options = Options::automatic());

/// Holds the next schema, and how it differs from the last.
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

/// The error of a stop for these changes, of which there is at least one.
WIDEN_API Error stop_for(const std::vector<Change>& changes, ErrorKind kind);

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/infer-inl.hpp"
#endif
