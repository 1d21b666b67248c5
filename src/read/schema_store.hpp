// A table's own schema location. schema_store.cpp also has the SchemaStore itself.
#pragma once

#include <string>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives where the loader keeps the schema of a table by default.
std::string own_schema_location(const std::string& table);

}}}  // namespace widen
