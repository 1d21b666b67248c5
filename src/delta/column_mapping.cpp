#include "delta/column_mapping.hpp"

#include <cstdlib>
#include <string>
#include <utility>

#include "delta/layout.hpp"
#include "delta/protocol.hpp"
#include "io/storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

void map_new_columns(std::vector<Field>& fields, bool are_named, bool keeps_names, std::uint64_t& last_id) {
  for (Field& field : fields) {
    if (are_named && !field.metadata.contains(column_id_key)) {
      field.metadata[column_id_key] = std::to_string(++last_id);
      if (!keeps_names || !field.metadata.contains(physical_name_key))
        field.metadata[physical_name_key] = json_string(keeps_names ? field.name : "col-" + random_uuid());
    }
    map_new_columns(field.type.fields, field.type.id() == TypeId::structure, keeps_names, last_id);
  }
}

void map_new_columns(Metadata& metadata, bool keeps_names) {
  if (!maps_columns(metadata)) return;
  std::string& highest = metadata.properties[last_column_id_key];
  std::uint64_t last_id = std::strtoull(highest.c_str(), nullptr, 10);
  map_new_columns(metadata.schema.fields, true, keeps_names, last_id);
  highest = std::to_string(last_id);
}

void forget_mapping(std::vector<Field>& fields) {
  for (Field& field : fields) {
    field.metadata.erase(column_id_key);
    field.metadata.erase(physical_name_key);
    forget_mapping(field.type.fields);
  }
}

Metadata with_true_mapping(Metadata metadata) {
  if (std::exchange(metadata.ignores_mapping, false)) {
    metadata.properties.erase(column_mapping_key);
    metadata.properties.erase(last_column_id_key);
    forget_mapping(metadata.schema.fields);
  }
  map_new_columns(metadata, true);
  return metadata;
}

}}}  // namespace widen
