// How a table's columns lie in its data files: under which names, and which of them are left out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/adapters/delta/protocol.hpp"
#include "widen/adapters/io/libraries.hpp"
#include "widen/adapters/io/recipe_json.hpp"
#include "widen/detail/base/percent.hpp"
#include "widen/detail/columns/cast.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr const char* column_id_key = "delta.columnMapping.id";
inline constexpr const char* last_column_id_key = "delta.columnMapping.maxColumnId";
/// A tag on a data file, whose value is a format version: the file has no column that was undecided.
inline constexpr const char* own_file_tag = "widen";

/// The same columns under the names that the files use. They read every form of a value, as declared ones do.
inline std::vector<Field> physical_fields(std::vector<Field> fields, bool is_mapped) {
  for (Field& field : fields) {
    if (is_mapped && field.metadata.contains(physical_name_key))
      field.name = json_text_value(field.metadata[physical_name_key]);
    if (is_mapped && field.metadata.contains(column_id_key))
      field.metadata[field_id_key] = field.metadata[column_id_key];
    field.declared = true;
    field.type.fields = physical_fields(std::move(field.type.fields), is_mapped);
  }
  return fields;
}

inline void drop_void_fields(Type& type) {
  std::erase_if(type.fields, [](const Field& field) { return field.type == void_type; });
  for (Field& field : type.fields) drop_void_fields(field.type);
}

inline void drop_void_fields(Array& column) {
  std::erase_if(column.children, [](const Array& child) { return child.id == TypeId::void_type; });
  for (Array& child : column.children) drop_void_fields(child);
}

struct Layout {
  std::vector<Field> physical;          ///< Every column.
  std::vector<std::size_t> partitions;  ///< Positions in `physical`.
  std::vector<std::size_t> stored;
  Schema in_files;
  bool leaves_out_undecided = true;

  static Result<Layout> of(const Metadata& metadata) {
    Layout layout;
    layout.physical = physical_fields(metadata.schema.fields, maps_columns(metadata));
    for (const std::string& name : metadata.partition_columns) {
      const Field* const field = find_field(metadata.schema.fields, name);
      if (field == nullptr || field->type.is_nested()) {
        return input_error(errors::delta_invalid_partition_column,
                           "The table has no scalar column " + cited(name) + " to be partitioned by",
                           "Name its columns in partitionBy");
      }
      layout.partitions.push_back(static_cast<std::size_t>(field - metadata.schema.fields.data()));
    }
    layout.choose_stored();
    // A Parquet file without a column has no rows either.
    layout.leaves_out_undecided = !layout.stored.empty();
    if (layout.stored.empty()) layout.choose_stored();
    return layout;
  }

 private:
  void choose_stored() {
    for (std::size_t i = 0; i < physical.size(); ++i) {
      const bool is_empty = physical[i].type == void_type || (leaves_out_undecided && is_undecided(physical[i]));
      if (is_empty || std::count(partitions.begin(), partitions.end(), i) != 0) continue;
      stored.push_back(i);
      drop_void_fields(in_files.fields.emplace_back(physical[i]).type);
    }
  }
};

/// The log holds only UTF-8, and takes the empty text for null.
inline bool is_partition_text(std::string_view text) { return !text.empty() && valid_utf8_prefix(text) == text.size(); }

/// Polars takes a partition's value from its folder's name. It decodes the value and not the name of the column, so the
/// name keeps every character that a path can have.
inline std::string partition_folder(const std::string& name, const std::optional<std::string>& value) {
  std::string folder;
  for (const char c : name) {
    const bool is_kept =
        static_cast<unsigned char>(c) >= ' ' && std::string_view("/\\=:\x7F").find(c) == std::string::npos;
    folder += is_kept ? std::string{c} : percent_encoded({&c, 1}, "");
  }
  return folder + "=" + percent_encoded(value.value_or("__HIVE_DEFAULT_PARTITION__"), "_-.");
}

/// A value of the log as a folder's name spells it. Other writers, and release 0.1.0, give a TIMESTAMP there no T and
/// no Z, and Polars cannot open a table whose folders mix the two spellings.
inline std::optional<std::string> folder_text(const Type& type, std::optional<std::string> text) {
  if (!text || type != timestamp) return text;
  std::replace(text->begin(), text->end(), 'T', ' ');
  text->pop_back();
  return text;
}

/// A value as the log spells it.
inline Result<std::optional<std::string>> partition_text(const Field& field, const Array& column, std::size_t row) {
  if (!column.validity[row]) return std::optional<std::string>();
  std::string text = field.type == binary ? std::string(column.text(row)) : JsonPrinter(field.type, column).text(row);
  if (!is_partition_text(text)) {
    return input_error(errors::delta_invalid_partition_value,
                       "The partition column " + cited(field.name) + " has " + cited(text) +
                           ", which a Delta log cannot tell from null or hold as text",
                       "Partition by another column");
  }
  // A TIMESTAMP keeps its T and Z. Without them, Spark would read it in the zone of its session.
  if (field.type == timestamp_ntz) text[text.find('T')] = ' ';
  return std::optional(std::move(text));
}

/// One row with the value of a file's partition. A time without a zone is in UTC.
inline Result<Array> partition_value(const Field& field, const DataFile& file) {
  const auto found = std::find_if(file.partition_values.begin(), file.partition_values.end(),
                                  [&](const auto& entry) { return fold_case(entry.first) == fold_case(field.name); });
  const std::string text = found == file.partition_values.end() ? "" : found->second.value_or("");
  const Options options;
  Classifier classifier(options);
  Array one(field.type);
  if (text.empty()) one.append_nulls(1);
  if (text.empty() || append_constant(text, field, classifier, one)) return one;
  return damaged_log("has the partition value " + cited(text) + " for a column of " + to_ddl(field.type));
}

}}}  // namespace widen
