// The schema location: one file per version under `_schemas/`, each written atomically and never changed.
#pragma once

#include <string>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Where the loader keeps the schema of a table by default.
std::string own_schema_location(const std::string& table);

}}}  // namespace widen
