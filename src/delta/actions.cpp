#include "delta/actions.hpp"

#include <algorithm>

#include "widen/detail/base/errors.hpp"
#include "widen/options.hpp"
#include "widen/schema_json.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

std::string vector_json(const DeletionVector& vector) {
  return json_object({{"storageType", json_string(vector.storage_type)},
                      {"pathOrInlineDv", json_string(vector.place)},
                      {"offset", json_if_any(vector.offset)},
                      {"sizeInBytes", std::to_string(vector.size)},
                      {"cardinality", std::to_string(vector.rows)}});
}

std::string file_json(const DataFile& file, bool is_added) {
  return json_object({{"path", json_string(file.path)},
                      {"partitionValues", json_of_texts(file.partition_values)},
                      {"size", std::to_string(file.size)},
                      {is_added ? "modificationTime" : "deletionTimestamp", std::to_string(file.millis)},
                      {"dataChange", file.changes_data ? "true" : "false"},
                      {"extendedFileMetadata", is_added ? "" : "true"},
                      {"stats", is_added && !file.stats.empty() ? json_string(file.stats) : ""},
                      {"tags", file.tags.empty() ? "" : json_of_texts(file.tags)},
                      {"deletionVector", file.deleted ? vector_json(*file.deleted) : ""},
                      {"baseRowId", json_if_any(file.base_row_id)},
                      {"defaultRowCommitVersion", json_if_any(file.row_version)},
                      {"clusteringProvider", is_added && file.clustered_by ? json_string(*file.clustered_by) : ""}});
}

}  // namespace

std::string DataFile::vector_id() const {
  return deleted ? deleted->storage_type + deleted->place + "@" + std::to_string(deleted->offset.value_or(0)) : "";
}

std::uint64_t size_of(const std::vector<DataFile>& files) {
  std::uint64_t bytes = 0;
  for (const DataFile& file : files) bytes += static_cast<std::uint64_t>(file.size);
  return bytes;
}

std::optional<std::int64_t> stored_rows_in(const DataFile& file) {
  simdjson::dom::parser parser;
  std::int64_t rows = 0;
  return parser.parse(file.stats)["numRecords"].get(rows) == simdjson::SUCCESS ? std::optional(rows) : std::nullopt;
}

std::optional<std::int64_t> rows_in(const DataFile& file) {
  const std::optional<std::int64_t> rows = stored_rows_in(file);
  return rows && file.deleted ? *rows - file.deleted->rows : rows;
}

std::string json_or_null(const std::optional<std::string>& text) { return text ? json_string(*text) : "null"; }

std::string json_if_any(const std::optional<std::int64_t>& number) { return number ? std::to_string(*number) : ""; }

std::string action_lines(const Actions& actions) {
  std::string lines;
  const auto add = [&](const char* name, const std::string& json) { lines += json_object({{name, json}}) + "\n"; };
  if (const std::optional<Protocol>& protocol = actions.protocol) {
    add("protocol",
        json_object(
            {{"minReaderVersion", std::to_string(protocol->reader)},
             {"minWriterVersion", std::to_string(protocol->writer)},
             {"readerFeatures", protocol->reader < 3 ? "" : json_array(protocol->reader_features, json_string)},
             {"writerFeatures", protocol->writer < 7 ? "" : json_array(protocol->writer_features, json_string)}}));
  }
  if (const std::optional<Metadata>& metadata = actions.metadata) {
    add("metaData", json_object({{"id", json_string(metadata->id)},
                                 {"name", metadata->name ? json_string(*metadata->name) : ""},
                                 {"description", metadata->description ? json_string(*metadata->description) : ""},
                                 {"format", R"({"provider":"parquet","options":{}})"},
                                 {"schemaString", json_string(to_json(metadata->schema))},
                                 {"partitionColumns", json_array(metadata->partition_columns, json_string)},
                                 {"configuration", json_of_texts(metadata->properties)},
                                 {"createdTime", std::to_string(metadata->created_millis)}}));
  }
  for (const auto& [id, app] : actions.apps) {
    add("txn", json_object({{"appId", json_string(id)},
                            {"version", std::to_string(app.version)},
                            {"lastUpdated", json_if_any(app.updated_millis)}}));
  }
  for (const auto& [name, configuration] : actions.domains) {
    add("domainMetadata", json_object({{"domain", json_string(name)},
                                       {"configuration", json_string(configuration.value_or(""))},
                                       {"removed", configuration ? "false" : "true"}}));
  }
  for (const DataFile& file : actions.removed) add("remove", file_json(file, false));
  for (const DataFile& file : actions.added) add("add", file_json(file, true));
  return lines;
}

Error damaged_log(const std::string& problem, const std::string& file) {
  return input_error(errors::delta_log_damaged, "The table's log " + problem, "Restore the log from a copy", file);
}

Status ActionParser::parse(std::string_view lines) {
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    if (trim(line).empty()) continue;
    simdjson::dom::object json;
    if (parser_.parse(line.data(), line.size()).get(json) != simdjson::SUCCESS)
      return damaged_log("has a line that is not a JSON object");
    for (const auto member : json) {
      if (member.value.is_object()) WIDEN_TRY(take(member.key, member.value));
    }
  }
  return {};
}

std::optional<std::string> ActionParser::text(Member json) {
  return std::optional<std::string>(get<std::string_view>(json));
}

PartitionValues ActionParser::map(Member json) {
  PartitionValues texts;
  if (const auto members = get<simdjson::dom::object>(json)) {
    for (const auto member : *members) texts.emplace(member.key, text(Member(Element(member.value))));
  }
  return texts;
}

Properties ActionParser::properties(Member json) {
  Properties texts;
  for (const auto& [key, value] : map(json)) texts.emplace(key, value.value_or(""));
  return texts;
}

Properties ActionParser::printed(Member json) {
  Properties texts;
  if (const auto members = get<simdjson::dom::object>(json)) {
    for (const auto member : *members)
      texts.emplace(member.key, text(Member(Element(member.value))).value_or(simdjson::minify(member.value)));
  }
  return texts;
}

std::optional<DeletionVector> ActionParser::deletion_vector(Member json) {
  if (!get<simdjson::dom::object>(json)) return std::nullopt;
  return DeletionVector{text(json["storageType"]).value_or(""), text(json["pathOrInlineDv"]).value_or(""),
                        get<std::int64_t>(json["offset"]), get<std::int64_t>(json["sizeInBytes"]).value_or(0),
                        get<std::int64_t>(json["cardinality"]).value_or(0)};
}

std::string ActionParser::stats(Element json) {
  if (std::optional<std::string> whole = text(json["stats"])) return *std::move(whole);
  const std::optional<std::int64_t> rows = get<std::int64_t>(json["stats_parsed"]["numRecords"]);
  return rows ? json_object({{"numRecords", std::to_string(*rows)}}) : "";
}

Status ActionParser::take(std::string_view name, Element json) {
  const auto number = [json](const char* key) { return get<std::int64_t>(json[key]); };
  const auto lacking = [name] { return damaged_log("has an incomplete " + std::string(name)); };
  if (name == "add" || name == "remove") {
    const std::optional<std::string> path = text(json["path"]);
    if (!path) return lacking();
    (name == "add" ? actions.added : actions.removed)
        .push_back({*path, map(json["partitionValues"]), number("size").value_or(0),
                    number(name == "add" ? "modificationTime" : "deletionTimestamp").value_or(0),
                    get<bool>(json["dataChange"]).value_or(true), stats(json), properties(json["tags"]),
                    deletion_vector(json["deletionVector"]), number("baseRowId"), number("defaultRowCommitVersion"),
                    text(json["clusteringProvider"])});
  } else if (name == "domainMetadata") {
    if (!text(json["domain"])) return lacking();
    actions.domains[*text(json["domain"])] = get<bool>(json["removed"]).value_or(false)
                                                 ? std::nullopt
                                                 : std::optional(text(json["configuration"]).value_or(""));
  } else if (name == "sidecar") {
    if (!text(json["path"])) return lacking();
    actions.sidecars.push_back(*text(json["path"]));
  } else if (name == "commitInfo") {
    actions.record = {number("timestamp"),
                      text(json["operation"]),
                      text(json["engineInfo"]),
                      printed(json["operationParameters"]),
                      printed(json["operationMetrics"]),
                      number("inCommitTimestamp")};
  } else if (name == "txn") {
    if (!text(json["appId"]) || !number("version")) return lacking();
    actions.apps[*text(json["appId"])] = {*number("version"), number("lastUpdated")};
  } else if (name == "protocol") {
    if (!number("minReaderVersion") || !number("minWriterVersion")) return lacking();
    actions.protocol = {*number("minReaderVersion"), *number("minWriterVersion"),
                        list<std::set<std::string>>(json["readerFeatures"]),
                        list<std::set<std::string>>(json["writerFeatures"])};
  } else if (name == "metaData") {
    WIDEN_ASSIGN(Schema schema,
                 parse_schema_json(text(json["schemaString"]).value_or(R"({"type":"struct","fields":[]})")));
    actions.metadata = {text(json["id"]).value_or(""),
                        text(json["name"]),
                        text(json["description"]),
                        std::move(schema),
                        list<std::vector<std::string>>(json["partitionColumns"]),
                        properties(json["configuration"]),
                        number("createdTime").value_or(0)};
  }
  return {};
}

}}}  // namespace widen
