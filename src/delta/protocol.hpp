// Table features: which ones a table has, which ones widen implements, and adding and dropping them.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "delta/actions.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr const char* type_changes_key = "delta.typeChanges";
inline constexpr const char* widening_key = "delta.enableTypeWidening";
inline constexpr const char* column_mapping_key = "delta.columnMapping.mode";
inline constexpr const char* physical_name_key = "delta.columnMapping.physicalName";
inline constexpr std::string_view constraint_prefix = "delta.constraints.";
inline constexpr const char* invariant_key = "delta.invariants";

std::set<std::string> features_of(const Protocol& protocol);

/// The lowest versions that have the features, all of which are known.
Protocol protocol_with(const std::set<std::string>& names);

bool has_type_widening(const Protocol& protocol);

template <class Test>
bool any_field(const std::vector<Field>& fields, Test test) {
  return std::any_of(fields.begin(), fields.end(),
                     [&](const Field& field) { return test(field) || any_field(field.type.fields, test); });
}

std::string in_spark(const std::string& statement);

/// A table that is made from a query has none of the features of its source, but Spark takes the defaults along.
std::string copy_remedy(const Schema& schema = {});

Error unsupported_feature(const std::string& what, bool to_read, const std::string& remedy = copy_remedy());

bool maps_columns(const Metadata& metadata);

/// By the protocol, the mode counts only where both readers and writers support it. But an earlier release could turn
/// it on for writers alone, and then stored the columns under their physical names.
bool lacks_mapping_feature(const Protocol& protocol, const Metadata& metadata);

/// The protocol with every feature that the metadata uses. Spark refuses to open a table that lacks one.
Protocol protocol_for(const Metadata& metadata, const Protocol& protocol);

Status check_readable(const Protocol& protocol, const Metadata& metadata);

Status check_writable(const Protocol& protocol, const Metadata& metadata);

}}}  // namespace widen
