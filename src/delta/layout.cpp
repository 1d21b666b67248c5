#include "delta/layout.hpp"

#include <algorithm>
#include <utility>

#include "delta/protocol.hpp"
#include "io/libraries.hpp"
#include "io/recipe_json.hpp"
#include "widen/detail/base/percent.hpp"
#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/columns/scalar_store.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::vector<Field> physical_fields(std::vector<Field> fields, bool is_mapped) {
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

void drop_void_fields(Type& type) {
  std::erase_if(type.fields, [](const Field& field) { return field.type == void_type; });
  for (Field& field : type.fields) drop_void_fields(field.type);
}

void drop_void_fields(Array& column) {
  std::erase_if(column.children, [](const Array& child) { return child.id == TypeId::void_type; });
  for (Array& child : column.children) drop_void_fields(child);
}

Result<Layout> Layout::of(const Metadata& metadata) {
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

void Layout::choose_stored() {
  for (std::size_t i = 0; i < physical.size(); ++i) {
    const bool is_empty = physical[i].type == void_type || (leaves_out_undecided && is_undecided(physical[i]));
    if (is_empty || std::count(partitions.begin(), partitions.end(), i) != 0) continue;
    stored.push_back(i);
    drop_void_fields(in_files.fields.emplace_back(physical[i]).type);
  }
}

bool is_partition_text(std::string_view text) { return !text.empty() && valid_utf8_prefix(text) == text.size(); }

std::string partition_folder(const std::string& name, const std::optional<std::string>& value) {
  std::string folder;
  for (const char c : name) {
    const bool is_kept =
        static_cast<unsigned char>(c) >= ' ' && std::string_view("/\\=:\x7F").find(c) == std::string::npos;
    folder += is_kept ? std::string{c} : percent_encoded({&c, 1}, "");
  }
  return folder + "=" + percent_encoded(value.value_or("__HIVE_DEFAULT_PARTITION__"), "_-.");
}

std::optional<std::string> folder_text(const Type& type, std::optional<std::string> text) {
  if (!text || type != timestamp) return text;
  std::replace(text->begin(), text->end(), 'T', ' ');
  text->pop_back();
  return text;
}

Result<std::optional<std::string>> partition_text(const Field& field, const Array& column, std::size_t row) {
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

Result<Array> partition_value(const Field& field, const DataFile& file) {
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
