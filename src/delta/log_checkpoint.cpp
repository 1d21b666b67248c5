#include "delta/log_checkpoint.hpp"

#include <cstddef>
#include <string_view>
#include <utility>

#include "io/libraries.hpp"
#include "widen/detail/columns/rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

constexpr std::string_view log_checkpoint_ddl = R"(
    txn STRUCT<appId: STRING, version: BIGINT, lastUpdated: BIGINT>,
    add STRUCT<path: STRING, partitionValues: MAP<STRING, STRING>, size: BIGINT, modificationTime: BIGINT,
               dataChange: BOOLEAN, stats: STRING, tags: MAP<STRING, STRING>,
               deletionVector: STRUCT<storageType: STRING, pathOrInlineDv: STRING, offset: INT, sizeInBytes: INT,
                                      cardinality: BIGINT>,
               baseRowId: BIGINT, defaultRowCommitVersion: BIGINT, clusteringProvider: STRING>,
    remove STRUCT<path: STRING, deletionTimestamp: BIGINT, dataChange: BOOLEAN, extendedFileMetadata: BOOLEAN,
                  partitionValues: MAP<STRING, STRING>, size: BIGINT,
                  deletionVector: STRUCT<storageType: STRING, pathOrInlineDv: STRING, offset: INT, sizeInBytes: INT,
                                         cardinality: BIGINT>,
                  baseRowId: BIGINT, defaultRowCommitVersion: BIGINT>,
    domainMetadata STRUCT<domain: STRING, configuration: STRING, removed: BOOLEAN>,
    metaData STRUCT<id: STRING, name: STRING, description: STRING,
                    format: STRUCT<provider: STRING, options: MAP<STRING, STRING>>, schemaString: STRING,
                    partitionColumns: ARRAY<STRING>, configuration: MAP<STRING, STRING>, createdTime: BIGINT>,
    protocol STRUCT<minReaderVersion: INT, minWriterVersion: INT, readerFeatures: ARRAY<STRING>,
                    writerFeatures: ARRAY<STRING>>)";

/// Appends one action, or a part of one. The JSON comes from `action_lines`, so its types need no check.
void append_action(simdjson::simdjson_result<simdjson::dom::element> found, const Type& type, Array& out) {
  using simdjson::dom::element;
  element json;
  if (std::move(found).get(json) != simdjson::SUCCESS || json.is_null()) return out.append_nulls(1);
  if (type == string) return out.append_text(json.get_string().value_unsafe());
  if (type == boolean) return out.append_truth(json.get_bool().value_unsafe());
  if (!type.is_nested()) return out.append_units(json.get_int64().value_unsafe());
  if (type.id() == TypeId::structure) {
    for (std::size_t i = 0; i < type.fields.size(); ++i)
      append_action(json[type.fields[i].name], type.fields[i].type, out.children[i]);
    return out.validity.append(1, 1);
  }
  if (simdjson::dom::array items; json.get(items) == simdjson::SUCCESS) {
    for (const element item : items) append_action(element(item), string, out.children[0]);
  } else if (simdjson::dom::object members; json.get(members) == simdjson::SUCCESS) {
    for (const auto member : members) {
      out.children[0].append_text(member.key);
      append_action(element(member.value), string, out.children[1]);
    }
  }
  out.end_list();
}

}  // namespace

Status write_log_checkpoint(const Actions& actions, const Libraries& libraries, ByteSink sink) {
  const Type row = Type::structure(parse_ddl(log_checkpoint_ddl)->fields);
  Array rows(row);
  simdjson::dom::parser parser;
  for (const std::string& line : split_text(action_lines(actions), '\n')) append_action(parser.parse(line), row, rows);
  return write_arrow(rows_of({row.fields}, std::move(rows)), ArrowFormat::parquet, std::move(sink), libraries);
}

Status read_log_checkpoint(const std::string& path, const Libraries& libraries, ActionParser& parser) {
  WIDEN_ASSIGN(const Rows rows, open_typed_file(libraries, path, FileFormat::parquet));
  return for_each_batch(rows.next, [&](const RecordBatch& batch) { return parser.parse(to_json_lines(batch)); });
}

Status read_json_checkpoint(const std::string& path, ActionParser& parser) {
  WIDEN_ASSIGN(const std::string text, read_whole_file(path));
  const Status parsed = parser.parse(text);
  if (!parsed) return corrupt_file(parsed.error().message);
  return parser.actions.protocol && parser.actions.metadata ? Status() : corrupt_file("it is cut short");
}

}}}  // namespace widen
