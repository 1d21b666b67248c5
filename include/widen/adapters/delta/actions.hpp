// The actions of a Delta log, and their JSON.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/json_text.hpp"
#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/base/simdjson.hpp"
#include "widen/schema_json.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

using Properties = std::map<std::string, std::string>;
using PartitionValues = std::map<std::string, std::optional<std::string>>;

struct Protocol {
  std::int64_t reader = 1;
  std::int64_t writer = 2;
  std::set<std::string> reader_features{};
  std::set<std::string> writer_features{};

  friend bool operator==(const Protocol&, const Protocol&) = default;
};

struct Metadata {
  std::string id;
  std::optional<std::string> name;
  std::optional<std::string> description;
  Schema schema;
  std::vector<std::string> partition_columns;
  Properties properties;
  std::int64_t created_millis = 0;
  /// The properties name a mode of column mapping that the protocol does not support, and that therefore has no effect.
  bool ignores_mapping = false;

  std::string property(const std::string& key) const { return properties.contains(key) ? properties.at(key) : ""; }
  bool is_on(const std::string& key) const { return equal_ignoring_case(property(key), "true"); }

  friend bool operator==(const Metadata&, const Metadata&) = default;
};

/// Says which rows of a file are deleted. widen only keeps it with the file.
struct DeletionVector {
  std::string storage_type;
  std::string place;
  std::optional<std::int64_t> offset;
  std::int64_t size = 0;
  std::int64_t rows = 0;

  friend bool operator==(const DeletionVector&, const DeletionVector&) = default;
};

/// What an `add` or a `remove` says.
struct DataFile {
  std::string path;  ///< Percent-encoded.
  PartitionValues partition_values{};
  std::int64_t size = 0;
  std::int64_t millis = 0;  ///< When it was written, or removed.
  bool changes_data = true;
  std::string stats{};
  Properties tags{};
  std::optional<DeletionVector> deleted{};
  // Under row tracking: the id of its first row, and the version that added it.
  std::optional<std::int64_t> base_row_id{};
  std::optional<std::int64_t> row_version{};
  std::optional<std::string> clustered_by{};

  /// With the path, it tells one entry of the log from another: a file with other deleted rows is another.
  std::string vector_id() const {
    return deleted ? deleted->storage_type + deleted->place + "@" + std::to_string(deleted->offset.value_or(0)) : "";
  }
};

inline std::uint64_t size_of(const std::vector<DataFile>& files) {
  std::uint64_t bytes = 0;
  for (const DataFile& file : files) bytes += static_cast<std::uint64_t>(file.size);
  return bytes;
}

/// With the deleted ones. None if its writer gave no statistics.
inline std::optional<std::int64_t> stored_rows_in(const DataFile& file) {
  simdjson::dom::parser parser;
  std::int64_t rows = 0;
  return parser.parse(file.stats)["numRecords"].get(rows) == simdjson::SUCCESS ? std::optional(rows) : std::nullopt;
}

inline std::optional<std::int64_t> rows_in(const DataFile& file) {
  const std::optional<std::int64_t> rows = stored_rows_in(file);
  return rows && file.deleted ? *rows - file.deleted->rows : rows;
}

struct AppVersion {
  std::int64_t version = 0;
  std::optional<std::int64_t> updated_millis{};
};

/// What any writer's commit says of itself.
struct CommitRecord {
  std::optional<std::int64_t> millis;
  std::optional<std::string> operation;
  std::optional<std::string> engine;
  Properties parameters;
  Properties metrics;
  std::optional<std::int64_t> in_commit_millis{};  ///< Under the feature inCommitTimestamp.
};

/// One commit, or all that a checkpoint holds.
struct Actions {
  std::optional<Protocol> protocol;
  std::optional<Metadata> metadata;
  std::map<std::string, AppVersion> apps;
  std::vector<DataFile> removed;
  std::vector<DataFile> added;
  CommitRecord record{};  ///< Only read; `action_lines` leaves it out.
  /// The configuration of each domain of metadata; none if the domain is removed.
  std::map<std::string, std::optional<std::string>> domains{};
  std::vector<std::string> sidecars{};  ///< Only read: the files that have the rest of a checkpoint.
  std::uint64_t text_hash = 0;  ///< Tells the file of a commit from another of the same version; 0 if not known.
};

/// What a commit says of itself, in Spark's words.
struct CommitInfo {
  std::string operation;
  Properties parameters{};
  std::map<std::string, std::uint64_t> metrics{};
  bool is_blind_append = false;  ///< It only adds files, and has read none, so other writers need not fail for it.
  Properties tags{};
  std::optional<std::int64_t> in_commit_millis{};
};

inline std::string json_or_null(const std::optional<std::string>& text) { return text ? json_string(*text) : "null"; }

/// Nothing, so that `json_object` leaves the member out, if there is none.
inline std::string json_if_any(const std::optional<std::int64_t>& number) {
  return number ? std::to_string(*number) : "";
}

template <class Map>
std::string json_of_texts(const Map& texts) {
  std::vector<std::pair<std::string, std::string>> members;
  members.reserve(texts.size());
  for (const auto& [key, value] : texts) members.emplace_back(key, json_or_null(value));
  return json_object(members);
}

inline std::string vector_json(const DeletionVector& vector) {
  return json_object({{"storageType", json_string(vector.storage_type)},
                      {"pathOrInlineDv", json_string(vector.place)},
                      {"offset", json_if_any(vector.offset)},
                      {"sizeInBytes", std::to_string(vector.size)},
                      {"cardinality", std::to_string(vector.rows)}});
}

inline std::string file_json(const DataFile& file, bool is_added) {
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

inline std::string action_lines(const Actions& actions) {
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

inline Error damaged_log(const std::string& problem, const std::string& file = "") {
  return input_error(errors::delta_log_damaged, "The table's log " + problem, "Restore the log from a copy", file);
}

/// Whatever it does not know it passes over, as the protocol asks.
class ActionParser {
 public:
  Actions actions;

  Status parse(std::string_view lines) {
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

 private:
  using Element = simdjson::dom::element;
  using Member = simdjson::simdjson_result<Element>;

  template <class T>
  static std::optional<T> get(Member json) {
    T value{};
    return std::move(json).get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
  }

  static std::optional<std::string> text(Member json) {
    return std::optional<std::string>(get<std::string_view>(json));
  }

  template <class Texts>
  static Texts list(Member json) {
    Texts texts;
    if (const auto items = get<simdjson::dom::array>(json)) {
      for (Element item : *items) texts.insert(texts.end(), text(Member(Element(item))).value_or(""));
    }
    return texts;
  }

  static PartitionValues map(Member json) {
    PartitionValues texts;
    if (const auto members = get<simdjson::dom::object>(json)) {
      for (const auto member : *members) texts.emplace(member.key, text(Member(Element(member.value))));
    }
    return texts;
  }

  static Properties properties(Member json) {
    Properties texts;
    for (const auto& [key, value] : map(json)) texts.emplace(key, value.value_or(""));
    return texts;
  }

  /// Some writers give these values as numbers.
  static Properties printed(Member json) {
    Properties texts;
    if (const auto members = get<simdjson::dom::object>(json)) {
      for (const auto member : *members)
        texts.emplace(member.key, text(Member(Element(member.value))).value_or(simdjson::minify(member.value)));
    }
    return texts;
  }

  static std::optional<DeletionVector> deletion_vector(Member json) {
    if (!get<simdjson::dom::object>(json)) return std::nullopt;
    return DeletionVector{text(json["storageType"]).value_or(""), text(json["pathOrInlineDv"]).value_or(""),
                          get<std::int64_t>(json["offset"]), get<std::int64_t>(json["sizeInBytes"]).value_or(0),
                          get<std::int64_t>(json["cardinality"]).value_or(0)};
  }

  /// A checkpoint may have the statistics only as a struct. The count of rows is all that widen needs of them.
  static std::string stats(Element json) {
    if (std::optional<std::string> whole = text(json["stats"])) return *std::move(whole);
    const std::optional<std::int64_t> rows = get<std::int64_t>(json["stats_parsed"]["numRecords"]);
    return rows ? json_object({{"numRecords", std::to_string(*rows)}}) : "";
  }

  Status take(std::string_view name, Element json) {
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

  simdjson::dom::parser parser_;
};

}}}  // namespace widen
