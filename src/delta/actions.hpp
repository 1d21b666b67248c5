// The actions of a Delta log, and their JSON.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/json_text.hpp"
#include "widen/detail/base/simdjson.hpp"
#include "widen/types.hpp"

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

/// Says where to find which rows of a file are deleted.
struct DeletionVector {
  std::string storage_type;
  std::string place;
  std::optional<std::int64_t> offset;
  std::int64_t size = 0;
  std::int64_t rows = 0;

  friend bool operator==(const DeletionVector&, const DeletionVector&) = default;
};

/// Holds what an `add` or a `remove` says.
struct DataFile {
  std::string path;  ///< Percent-encoded.
  PartitionValues partition_values{};
  std::int64_t size = 0;
  std::int64_t millis = 0;  ///< This is when it was written, or removed.
  bool changes_data = true;
  std::string stats{};
  Properties tags{};
  std::optional<DeletionVector> deleted{};
  // Under row tracking: the id of its first row, and the version that added it.
  std::optional<std::int64_t> base_row_id{};
  std::optional<std::int64_t> row_version{};
  std::optional<std::string> clustered_by{};

  /// With the path, it tells one entry of the log from another: a file with other deleted rows is another.
  std::string vector_id() const;
};

std::uint64_t size_of(const std::vector<DataFile>& files);

/// Counts the rows, and the deleted ones too. It gives none if its writer gave no statistics.
std::optional<std::int64_t> stored_rows_in(const DataFile& file);

std::optional<std::int64_t> rows_in(const DataFile& file);

struct AppVersion {
  std::int64_t version = 0;
  std::optional<std::int64_t> updated_millis{};
};

/// Holds what any writer's commit says of itself.
struct CommitRecord {
  std::optional<std::int64_t> millis;
  std::optional<std::string> operation;
  std::optional<std::string> engine;
  Properties parameters;
  Properties metrics;
  std::optional<std::int64_t> in_commit_millis{};  ///< This is set under the feature inCommitTimestamp.
};

/// Holds one commit, or all that a checkpoint holds.
struct Actions {
  std::optional<Protocol> protocol;
  std::optional<Metadata> metadata;
  std::map<std::string, AppVersion> apps;
  std::vector<DataFile> removed;
  std::vector<DataFile> added;
  CommitRecord record{};  ///< This is only read; `action_lines` leaves it out.
  /// The configuration of each domain of metadata; none if the domain is removed.
  std::map<std::string, std::optional<std::string>> domains{};
  std::vector<std::string> sidecars{};  ///< These are only read: the files that have the rest of a checkpoint.
  std::uint64_t text_hash = 0;  ///< Tells the file of a commit from another of the same version; 0 if not known.
};

/// Holds what a commit says of itself, in Spark's words.
struct CommitInfo {
  std::string operation;
  Properties parameters{};
  std::map<std::string, std::uint64_t> metrics{};
  bool is_blind_append = false;  ///< It only adds files, and has read none, so other writers need not fail for it.
  Properties tags{};
  std::optional<std::int64_t> in_commit_millis{};
};

std::string json_or_null(const std::optional<std::string>& text);

/// Nothing, so that `json_object` leaves the member out, if there is none.
std::string json_if_any(const std::optional<std::int64_t>& number);

template <class Map>
std::string json_of_texts(const Map& texts) {
  std::vector<std::pair<std::string, std::string>> members;
  members.reserve(texts.size());
  for (const auto& [key, value] : texts) members.emplace_back(key, json_or_null(value));
  return json_object(members);
}

std::string action_lines(const Actions& actions);

Error damaged_log(const std::string& problem, const std::string& file = "");

/// Whatever it does not know it passes over, as the protocol asks.
class ActionParser {
 public:
  Actions actions;

  Status parse(std::string_view lines);

 private:
  using Element = simdjson::dom::element;
  using Member = simdjson::simdjson_result<Element>;

  template <class T>
  static std::optional<T> get(Member json) {
    T value{};
    return std::move(json).get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
  }

  static std::optional<std::string> text(Member json);

  template <class Texts>
  static Texts list(Member json) {
    Texts texts;
    if (const auto items = get<simdjson::dom::array>(json)) {
      for (Element item : *items) texts.insert(texts.end(), text(Member(Element(item))).value_or(""));
    }
    return texts;
  }

  static PartitionValues map(Member json);

  static Properties properties(Member json);

  /// Some writers give these values as numbers.
  static Properties printed(Member json);

  static std::optional<DeletionVector> deletion_vector(Member json);

  /// A checkpoint may have the statistics only as a struct. The count of rows is all that widen needs of them.
  static std::string stats(Element json);

  Status take(std::string_view name, Element json);

  simdjson::dom::parser parser_;
};

}}}  // namespace widen
