// The `widen retype` command that takes rescued values back, or that makes a table agree with a hint.
#pragma once

#include <string>

#include "widen/options.hpp"
#include "widen/summary.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The DDL under which the misfits of these rows would be in their columns; empty if none would help.
std::string ddl_for_misfits(const Summary& summary, const Schema& rows);

/// Gives the command for a POSIX shell. It repeats those of a load's options that `retype` needs, but no key to a
/// store.
std::string retype_command(const std::string& table, const std::string& ddl, const Options& options);

/// Refuses a declared type that the table's column neither holds nor widens to.
Status check_declared_types(const Schema& schema, const Schema& table, const std::string& location,
                            const Options& options);

}}}  // namespace widen
