#include "delta/properties.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "delta/protocol.hpp"
#include "delta/schema_change.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

Error unsupported_property(const std::string& key, const std::string& remedy) {
  return usage_error(errors::unsupported_feature, "widen does not support this setting of " + cited(key), remedy);
}

Status set_column_mapping(Transaction& change, const std::string& mode) {
  Metadata& metadata = change.metadata;
  if (mode == (maps_columns(metadata) ? "name" : "none")) return {};
  if (mode != "name") return unsupported_property(column_mapping_key, "It can only go from none to name");
  metadata.properties[column_mapping_key] = mode;
  forget_mapping(
      metadata.schema.fields);  // The files have the columns' own names, whatever an earlier mapping has left.
  map_new_columns(metadata, true);
  return {};
}

}  // namespace

Status set_property(Transaction& change, std::string key, std::optional<std::string> value) {
  constexpr std::array<std::string_view, 10> known{
      log_cleanup_key,     widening_key,       column_mapping_key, "delta.appendOnly",       checkpoint_interval_key,
      indexed_columns_key, file_retention_key, log_retention_key,  "delta.minReaderVersion", "delta.minWriterVersion"};
  // Delta asks for this before a column may have a default, and widen adds the feature with the first one.
  if (equal_ignoring_case(key, "delta.feature.allowColumnDefaults") && value) {
    std::set<std::string> features = features_of(change.protocol);
    if (features.insert("allowColumnDefaults").second) change.protocol = protocol_with(features);
    return {};
  }
  const auto found =
      std::find_if(known.begin(), known.end(), [&](std::string_view name) { return equal_ignoring_case(name, key); });
  if (found != known.end()) key = *found;
  if (found == known.end() && (fold_case(key).starts_with("delta.") || key.starts_with("widen.")))
    return unsupported_property(key, "Leave it out");
  if (key == column_mapping_key) return set_column_mapping(change, fold_case(value.value_or("none")));
  if (const Expectation expected = found != known.end() && value ? respell_property(key, *value) : "";
      !expected.empty())
    return invalid_value(key, cited(*value), expected);
  if (key == widening_key) {
    allow_widening(change, fold_case(value.value_or("")) == "true");
  } else if (!value || key.starts_with("delta.min")) {  // The versions follow from the features.
    change.metadata.properties.erase(key);
  } else {
    change.metadata.properties[key] = *value;
  }
  return {};
}

}}}  // namespace widen
