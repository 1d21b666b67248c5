
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "delta/column_mapping.hpp"
#include "delta/layout.hpp"
#include "delta/null_counts.hpp"
#include "delta/protocol.hpp"
#include "widen/detail/base/simdjson.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Readers look at the statistics of so many columns, which also bounds how often a table's files are added again.
constexpr std::size_t indexed_columns = 32;

/// Gives the statistics as they were unless they have counts of nulls, and lack one of these.
std::string with_only_nulls_in(const DataFile& file, const std::vector<std::string>& columns) {
  constexpr std::string_view key = R"("nullCount":{)";
  simdjson::dom::parser parser;
  simdjson::dom::object counts;
  const std::optional<std::int64_t> rows = stored_rows_in(file);
  // The name of a struct among the bounds could be this key too, so it must stand only once.
  const std::size_t at = file.stats.find(key);
  if (!rows || at == std::string::npos || at != file.stats.rfind(key) ||
      parser.parse(file.stats)["nullCount"].get(counts) != simdjson::SUCCESS)
    return file.stats;
  std::string added;
  for (const std::string& name : columns) {
    if (counts[name].error() == simdjson::NO_SUCH_FIELD)
      added.append(json_string(name)).append(":").append(std::to_string(*rows)).append(",");
  }
  if (counts.size() == 0 && !added.empty()) added.pop_back();
  return std::string(file.stats).insert(at + key.size(), added);
}

}  // namespace

void count_nulls_of_new_columns(Transaction& change, const Schema& before) {
  const std::vector<Field>& fields = change.metadata.schema.fields;
  const std::vector<Field> physical = physical_fields(fields, maps_columns(change.metadata));
  const std::vector<std::string>& partitions = change.metadata.partition_columns;
  std::vector<std::string> columns;
  for (std::size_t i = 0; i < std::min(fields.size(), indexed_columns + partitions.size()); ++i) {
    const Field* const old = find_field(before.fields, fields[i].name);
    const bool is_new = old == nullptr || (is_undecided(*old) && !is_undecided(fields[i]));
    if (is_new && !fields[i].type.is_nested() && std::count(partitions.begin(), partitions.end(), fields[i].name) == 0)
      columns.push_back(physical[i].name);
  }
  if (columns.empty() || before.fields.empty()) return;
  for (const DataFile& file : change.old_files()) {
    std::string stats = with_only_nulls_in(file, columns);
    if (stats != file.stats) change.restate_statistics(file, std::move(stats));
  }
}

}}}  // namespace widen
