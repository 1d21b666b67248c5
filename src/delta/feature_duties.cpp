#include "delta/feature_duties.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "delta/layout.hpp"
#include "delta/protocol.hpp"
#include "io/recipe_json.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

constexpr const char* row_tracking_domain = "delta.rowTracking";

/// Gives the columns by the names that they have in the files.
std::vector<Path> clustering_columns(const Snapshot& table) {
  std::vector<Path> paths;
  const auto domain = table.domains.find(clustering_domain);
  simdjson::dom::parser parser;
  simdjson::dom::array columns;
  if (domain == table.domains.end() ||
      parser.parse(domain->second)["clusteringColumns"].get(columns) != simdjson::SUCCESS)
    return paths;
  for (const simdjson::dom::element column : columns) {
    Path& path = paths.emplace_back();
    // Spark writes a list of names, and the protocol's example one name.
    if (std::string_view name; column.get(name) == simdjson::SUCCESS) path.emplace_back(name);
    if (simdjson::dom::array names; column.get(names) == simdjson::SUCCESS) {
      for (const simdjson::dom::element step : names) path.push_back(json_text_value(simdjson::minify(step)));
    }
  }
  return paths;
}

std::uint64_t leaves_in(const Field& field) {
  std::uint64_t leaves = field.type.id() == TypeId::structure ? 0 : 1;
  for (std::size_t i = 0; field.type.id() == TypeId::structure && i < field.type.fields.size(); ++i)
    leaves += leaves_in(field.type.fields[i]);
  return leaves;
}

}  // namespace

bool is_of_the_log(std::string_view feature) {
  constexpr std::array<std::string_view, 6> names{"rowTracking",       "clustering",   "domainMetadata",
                                                  "inCommitTimestamp", "v2Checkpoint", "checkpointProtection"};
  return std::count(names.begin(), names.end(), feature) != 0;
}

void keep_log_properties(const Properties& before, Properties& after) {
  const auto is_kept = [](const Properties::value_type& property) {
    constexpr std::array<std::string_view, 6> starts{"delta.enableRowTracking",        "delta.rowTracking",
                                                     "delta.enableInCommitTimestamps", "delta.inCommitTimestamp",
                                                     "delta.checkpointPolicy",         protection_key};
    return std::any_of(starts.begin(), starts.end(),
                       [&](std::string_view start) { return property.first.starts_with(start); });
  };
  std::erase_if(after, is_kept);
  std::copy_if(before.begin(), before.end(), std::inserter(after, after.end()), is_kept);
}

bool has_in_commit_timestamps(const Snapshot& table) {
  return table.protocol.writer_features.contains("inCommitTimestamp") &&
         table.metadata.is_on("delta.enableInCommitTimestamps");
}

Status assign_row_ids(const Snapshot& table, Actions& actions) {
  if (!table.protocol.writer_features.contains("rowTracking") || table.metadata.is_on("delta.rowTrackingSuspended")) {
    // A restored file may have ids from before the feature was dropped.
    for (DataFile& file : actions.added) file.base_row_id = file.row_version = std::nullopt;
    return {};
  }
  std::int64_t highest = -1;
  simdjson::dom::parser parser;
  if (const auto domain = table.domains.find(row_tracking_domain);
      domain != table.domains.end() &&
      parser.parse(domain->second)["rowIdHighWaterMark"].get(highest) != simdjson::SUCCESS)
    return damaged_log("has no highest row id");
  const std::int64_t before = highest;
  for (DataFile& file : actions.added) {
    if (!file.row_version) file.row_version = table.version + 1;
    if (file.base_row_id) continue;
    const std::optional<std::int64_t> rows = stored_rows_in(file);
    if (!rows) return unsupported_feature("rowTracking, for a file without a count of its rows", false);
    file.base_row_id = highest + 1;
    highest += *rows;
  }
  if (highest != before)
    actions.domains[row_tracking_domain] = json_object({{"rowIdHighWaterMark", std::to_string(highest)}});
  return {};
}

std::uint64_t leaves_for_clustering(const Snapshot& table, const Schema& in_files) {
  const std::vector<Path> paths = clustering_columns(table);
  std::uint64_t leaves = 0;
  std::uint64_t needed = 0;
  for (std::size_t i = 0; !paths.empty() && i < in_files.fields.size(); ++i) {
    leaves += leaves_in(in_files.fields[i]);
    for (const Path& path : paths) {
      if (!path.empty() && fold_case(path[0]) == fold_case(in_files.fields[i].name)) needed = leaves;
    }
  }
  return needed;
}

Status check_clustering(const Snapshot& table, const Metadata& after) {
  if (!table.protocol.writer_features.contains("clustering")) return {};
  if (!after.partition_columns.empty()) {
    return input_error(errors::delta_metadata_mismatch, "A table with the feature clustering cannot be partitioned",
                       "Leave out the partitions, or make a new table");
  }
  const std::vector<Field> before = physical_fields(table.metadata.schema.fields, maps_columns(table.metadata));
  const std::vector<Field> fields = physical_fields(after.schema.fields, maps_columns(after));
  for (Path& path : clustering_columns(table)) {
    const Field* const old = path.empty() ? nullptr : find_path(before, path);
    const Field* const field = old == nullptr ? nullptr : find_path(fields, path);
    if (old == nullptr || (field != nullptr && !field->type.is_nested())) continue;
    return input_error(errors::delta_metadata_mismatch,
                       "The table would lose " + path_text(path) + ", by which it is clustered",
                       in_spark("ALTER TABLE delta.`PATH` CLUSTER BY NONE"));
  }
  return {};
}

}}}  // namespace widen
