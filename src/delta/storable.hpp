// Which columns and which texts a Delta table cannot hold.
#pragma once

#include <string>
#include <vector>

#include "delta/actions.hpp"
#include "widen/adapters/request.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Most readers pass names through Arrow's C interface, and cannot open a table in which one has a NUL.
Status check_names(const Field& column, const Schema& table);

/// Tells whether a data file can have rows with this column.
Status check_storable(const Field& column);

/// `partition_by` is for a table that does not exist yet.
TextTest text_test_for(const Field& column, const Metadata& table, const std::vector<std::string>& partition_by);

}}}  // namespace widen
