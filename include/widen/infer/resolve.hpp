// First inference: from a profile to a schema.
#pragma once

#include <string>
#include <vector>

#include "widen/infer/profile.hpp"
#include "widen/types/ddl.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct Inference {
  Schema schema;  ///< Without the rescue column.
  std::vector<std::string> warnings;
};

/// The first schema for some data, with `schemaHints` laid over it.
WIDEN_API Result<Inference> infer(const Profile& profile, const Options& options = Options::automatic());

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/infer/resolver.hpp"
#endif
