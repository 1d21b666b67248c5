#include "delta/protocol.hpp"

#include <array>
#include <cstdint>
#include <iterator>
#include <utility>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/rules/computed_columns.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

struct Feature {
  std::string_view name;
  bool binds_readers;
  std::int64_t since_writer;  ///< The writer version that implies it; 7 means that it must be listed.
};

/// widen implements these features. It reads deletion vectors, and writes none.
constexpr std::array<Feature, 19> known_features{{{"appendOnly", false, 2},
                                                  {"invariants", false, 2},
                                                  {"checkConstraints", false, 3},
                                                  {"changeDataFeed", false, 4},
                                                  {"generatedColumns", false, 4},
                                                  {"columnMapping", true, 5},
                                                  {"identityColumns", false, 6},
                                                  {"timestampNtz", true, 7},
                                                  {"typeWidening", true, 7},
                                                  {"typeWidening-preview", true, 7},
                                                  {"vacuumProtocolCheck", true, 7},
                                                  {"deletionVectors", true, 7},
                                                  {"v2Checkpoint", true, 7},
                                                  {"inCommitTimestamp", false, 7},
                                                  {"domainMetadata", false, 7},
                                                  {"rowTracking", false, 7},
                                                  {"clustering", false, 7},
                                                  {"checkpointProtection", false, 7},
                                                  {"allowColumnDefaults", false, 7}}};

const Feature* find_feature(std::string_view name) {
  const auto found = std::find_if(known_features.begin(), known_features.end(),
                                  [&](const Feature& known) { return known.name == name; });
  return found == known_features.end() ? nullptr : found;
}

Status check_features(const std::set<std::string>& names, bool to_read, const Schema& schema) {
  std::vector<std::string> unknown;
  std::copy_if(names.begin(), names.end(), std::back_inserter(unknown),
               [](const std::string& name) { return find_feature(name) == nullptr; });
  return unknown.empty()
             ? Status()
             : unsupported_feature("the feature " + printable(join_text(unknown, ", ")), to_read, copy_remedy(schema));
}

bool lists_only_widenings(const Field& field) {
  const auto entry = field.metadata.find(type_changes_key);
  if (entry == field.metadata.end()) return true;
  simdjson::dom::parser parser;
  simdjson::dom::array changes;
  if (parser.parse(entry->second).get(changes) != simdjson::SUCCESS) return false;
  for (const simdjson::dom::element change : changes) {
    std::string_view from;
    std::string_view to;
    if (change["fromType"].get(from) != simdjson::SUCCESS || change["toType"].get(to) != simdjson::SUCCESS)
      return false;
    const Result<Type> before = parse_type(from);
    const Result<Type> after = parse_type(to);
    if (!before || !after || !widens_to(before->scalar, after->scalar)) return false;
  }
  return true;
}

/// The mode that is in force, in lower case.
std::string mapping_mode(const Metadata& metadata) {
  const std::string mode = fold_case(metadata.property(column_mapping_key));
  return mode.empty() || metadata.ignores_mapping ? "none" : mode;
}

/// Tells whether the protocol makes readers honour a feature that binds them.
bool binds_readers_to(const Protocol& protocol, const std::string& name) {
  return protocol.reader >= 3 ? protocol.reader_features.contains(name)
                              : protocol.reader == 2 && name == "columnMapping";
}

/// The parts of an array or a map do not count: a map's keys are never null.
bool has_not_null(const std::vector<Field>& fields, bool are_named = true) {
  return std::any_of(fields.begin(), fields.end(), [are_named](const Field& field) {
    return (are_named && !field.nullable) || has_not_null(field.type.fields, field.type.id() == TypeId::structure);
  });
}

}  // namespace

std::set<std::string> features_of(const Protocol& protocol) {
  if (protocol.writer >= 7) return protocol.writer_features;
  std::set<std::string> names;
  for (const Feature& feature : known_features) {
    if (feature.since_writer <= protocol.writer) names.emplace(feature.name);
  }
  return names;
}

Protocol protocol_with(const std::set<std::string>& names) {
  Protocol protocol;
  for (const std::string& name : names) {
    const Feature& feature = *find_feature(name);
    protocol.writer = std::max(protocol.writer, feature.since_writer);
    if (feature.binds_readers) protocol.reader_features.insert(name);
  }
  // Version 6 would imply column mapping, which locks some readers out.
  const bool implies_too_much = protocol.writer == 6 && !names.contains("columnMapping");
  if (protocol.writer < 7 && !implies_too_much) return {protocol.writer >= 5 ? 2 : 1, protocol.writer};
  return {protocol.reader_features.empty() ? 1 : 3, 7, protocol.reader_features, names};
}

bool has_type_widening(const Protocol& protocol) {
  return protocol.writer_features.contains("typeWidening") || protocol.writer_features.contains("typeWidening-preview");
}

std::string in_spark(const std::string& statement) {
  return "Run this in Spark or Databricks, with the table's path: " + statement;
}

std::string copy_remedy(const Schema& schema) {
  const bool has_defaults = std::any_of(schema.fields.begin(), schema.fields.end(), has_default);
  const std::string properties =
      has_defaults ? "TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported') " : "";
  return "Use a plain copy. " +
         in_spark("CREATE TABLE delta.`COPY` USING DELTA " + properties + "AS SELECT * FROM delta.`PATH`");
}

Error unsupported_feature(const std::string& what, bool to_read, const std::string& remedy) {
  return input_error(
      to_read ? errors::delta_unsupported_features_for_read : errors::delta_unsupported_features_for_write,
      "The table has " + what + ", which widen does not implement", remedy);
}

bool maps_columns(const Metadata& metadata) { return mapping_mode(metadata) == "name"; }

bool lacks_mapping_feature(const Protocol& protocol, const Metadata& metadata) {
  const auto has_physical_name = [](const Field& field) { return field.metadata.contains(physical_name_key); };
  return mapping_mode(metadata) != "none" && !binds_readers_to(protocol, "columnMapping") &&
         !(features_of(protocol).contains("columnMapping") && any_field(metadata.schema.fields, has_physical_name));
}

Protocol protocol_for(const Metadata& metadata, const Protocol& protocol) {
  const std::vector<Field>& fields = metadata.schema.fields;
  const auto has_type_changes = [](const Field& field) { return field.metadata.contains(type_changes_key); };
  const auto is_constraint = [](const auto& property) { return property.first.starts_with(constraint_prefix); };
  const std::array<std::pair<const char*, bool>, 9> uses{
      {{"appendOnly", metadata.is_on("delta.appendOnly")},
       {"invariants", has_not_null(fields)},
       {"checkConstraints", std::any_of(metadata.properties.begin(), metadata.properties.end(), is_constraint)},
       {"generatedColumns", std::any_of(fields.begin(), fields.end(), is_generated)},
       {"identityColumns", std::any_of(fields.begin(), fields.end(), is_identity)},
       {"allowColumnDefaults", std::any_of(fields.begin(), fields.end(), has_default)},
       {"columnMapping", maps_columns(metadata)},
       {"timestampNtz", any_field(fields, [](const Field& field) { return field.type == timestamp_ntz; })},
       // It locks readers out, so neither the setting nor a copied field's metadata adds it alone.
       {"typeWidening",
        !has_type_widening(protocol) && metadata.is_on(widening_key) && any_field(fields, has_type_changes)}}};
  std::set<std::string> names = features_of(protocol);
  bool has_grown = false;
  for (const auto& [name, is_used] : uses) {
    // A high writer version implies a feature that the reader version may still lack.
    if (is_used)
      has_grown |=
          names.insert(name).second || (find_feature(name)->binds_readers && !binds_readers_to(protocol, name));
  }
  return has_grown ? protocol_with(names) : protocol;
}

Status check_readable(const Protocol& protocol, const Metadata& metadata) {
  const auto refuse = [&](const std::string& what) {
    return unsupported_feature(what, true, copy_remedy(metadata.schema));
  };
  if (protocol.reader > 3) return refuse("reader version " + std::to_string(protocol.reader));
  WIDEN_TRY(check_features(protocol.reader_features, true, metadata.schema));
  if (const std::string mode = mapping_mode(metadata); mode != "none" && mode != "name")
    return refuse("columnMapping by " + cited(mode));
  if (any_field(metadata.schema.fields, [](const Field& field) { return !lists_only_widenings(field); }))
    return refuse("a type change that is no widening");
  return {};
}

Status check_writable(const Protocol& protocol, const Metadata& metadata) {
  if (protocol.writer > 7)
    return unsupported_feature("writer version " + std::to_string(protocol.writer), false,
                               copy_remedy(metadata.schema));
  return check_features(protocol.writer_features, false, metadata.schema);
}

}}}  // namespace widen
