#include "delta/history.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/columns/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

constexpr std::string_view history_ddl = R"(
    version BIGINT, timestamp TIMESTAMP, operation STRING, numAddedRows BIGINT, numRemovedRows BIGINT,
    numAddedFiles BIGINT, numRemovedFiles BIGINT, schemaChanges ARRAY<STRING>,
    operationParameters MAP<STRING, STRING>, operationMetrics MAP<STRING, STRING>, engineInfo STRING)";

/// The rows in the files that change the table's data; none if one of them is of unknown size.
std::optional<std::int64_t> changed_rows(const std::vector<DataFile>& files, const Snapshot* before) {
  std::int64_t sum = 0;
  for (const DataFile& file : files) {
    if (!file.changes_data) continue;
    const DataFile* const known = before == nullptr ? nullptr : before->find(file);
    const std::optional<std::int64_t> rows = rows_in(known != nullptr ? *known : file);
    if (!rows) return std::nullopt;
    sum += *rows;
  }
  return sum;
}

/// `before` is null where the log no longer has the version before.
void append_history_row(std::int64_t version, std::int64_t file_millis, const Actions& commit, const Snapshot* before,
                        Array& rows) {
  auto column = rows.children.begin();
  const auto number = [&](std::optional<std::int64_t> value) {
    value ? (column++)->append_value(*value) : (column++)->append_nulls(1);
  };
  const auto text = [&](const std::optional<std::string>& value) {
    (column++)->append_text(value.value_or(""), value.has_value());
  };
  const auto texts = [&](const Properties& values) {
    for (const auto& [key, value] : values) {
      column->children[0].append_text(key);
      column->children[1].append_text(value);
    }
    (column++)->end_list();
  };
  constexpr std::int64_t latest_millis = INT64_MAX / 1000;
  number(version);
  number(std::clamp<std::int64_t>(commit.record.in_commit_millis.value_or(commit.record.millis.value_or(file_millis)),
                                  0, latest_millis) *
         1000);
  text(commit.record.operation);
  number(changed_rows(commit.added, nullptr));
  number(changed_rows(commit.removed, before));
  const auto is_new = [&](const DataFile& file) {
    return file.changes_data || before == nullptr || before->find(file) == nullptr;
  };
  number(std::count_if(commit.added.begin(), commit.added.end(), is_new));
  number(std::ssize(commit.removed));
  if (commit.metadata && before != nullptr) {
    for (const Change& change : diff(before->metadata.schema, commit.metadata->schema))
      column->children[0].append_text(change.to_string());
  }
  commit.metadata&& before == nullptr ? (column++)->append_nulls(1) : (column++)->end_list();
  texts(commit.record.parameters);
  texts(commit.record.metrics);
  text(commit.record.engine);
  rows.validity.append(1, 1);
}

}  // namespace

Result<Rows> history_rows(const DeltaLog& log, std::uint64_t most) {
  WIDEN_ASSIGN(LogFiles listed, log.files());
  std::map<std::int64_t, std::int64_t>& commits = listed.commits;
  while (commits.size() > most) commits.erase(commits.begin());
  const Schema schema = *parse_ddl(history_ddl);
  Array oldest_first(TypeId::structure, schema.fields);
  Snapshot table;
  for (const auto& [version, millis] : commits) {
    WIDEN_ASSIGN(const std::optional<Actions> commit, log.read_commit(version));
    if (!commit) continue;
    if (table.version + 1 != version) {
      Result<Snapshot> before = log.snapshot_at(version - 1);
      if (!before && before.error().error_class != errors::delta_version_not_found) return before.error();
      if (before) table = *std::move(before);
    }
    const bool is_known = table.version + 1 == version;
    append_history_row(version, millis, *commit, is_known ? &table : nullptr, oldest_first);
    if (is_known) table.apply(*commit);
    if (is_known) ++table.version;
  }
  Array rows = oldest_first.without_rows();
  for (std::size_t row = oldest_first.size(); row-- > 0;) rows.append_rows(oldest_first, row, 1);
  return rows_of(schema, std::move(rows));
}

}}}  // namespace widen
