// Gives a table's columns their ids and their names in the files.
#pragma once

#include <cstdint>
#include <vector>

#include "delta/actions.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives each field that has none an id and a name for the files.
void map_new_columns(std::vector<Field>& fields, bool are_named, bool keeps_names, std::uint64_t& last_id);

void map_new_columns(Metadata& metadata, bool keeps_names = false);

void forget_mapping(std::vector<Field>& fields);

/// The metadata of a version, made to say how its files are really read. Every change starts from this, since a mode
/// that is ignored would come into force with the feature, and a column without a physical name would get a new one.
/// Either would hide all the old values.
Metadata with_true_mapping(Metadata metadata);

}}}  // namespace widen
