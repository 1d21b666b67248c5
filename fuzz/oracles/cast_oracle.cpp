#include "oracles/oracles.hpp"
#include "widen/detail/columns/released.hpp"
#include "widen/detail/testing/ways.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen::oracles {

namespace {

/// JSON has no FLOAT, BINARY or typed keys, and cannot tell a struct from a map.
bool reads_alike_as_json(const std::vector<Field>& from, const std::vector<Field>& to) {
  return std::all_of(from.begin(), from.end(), [&](const Field& field) {
    const Field* const target = detail::find_field(to, field.name);
    const Type& type = field.type;
    const Type other = target == nullptr ? Type() : target->type;
    const bool mixes_objects =
        detail::bits_of(type.id(), other.id()) == detail::bits_of(TypeId::map, TypeId::structure);
    const bool has_typed_keys = type.id() == TypeId::map && type.fields[0].type != string;
    return type != float32 && type != binary && !mixes_objects && !has_typed_keys &&
           reads_alike_as_json(type.fields, other.fields);
  });
}

Result<RecordBatch> through_arrow(RecordBatch batch) {
  detail::Released<ArrowSchema> schema;
  detail::Released<ArrowArray> columns;
  export_schema(*batch.schema, &schema.value);
  export_columns(batch, &columns.value);
  return import_columns(&schema.value, &columns.value);
}

std::string outcome_of(const Result<RecordBatch>& batch) {
  if (!batch) return batch.error().to_string();
  return to_json_lines(*batch) + std::to_string(batch->summary.rescued) + " rescued, " +
         std::to_string(batch->summary.dropped) + " dropped";
}

}  // namespace

std::string compare_cast_with_json(std::string_view lines, const Schema& from, const Schema& to,
                                   const Options& options) {
  Options plain;
  plain.rescues_by_default = false;
  plain.mode = ParseMode::drop_malformed;
  Result<RecordBatch> typed = convert<Json>(lines, from, plain);
  if (!typed || std::any_of(from.fields.begin(), from.fields.end(), detail::has_nul_in_a_name)) return {};
  const std::string json = to_json_lines(*typed);
  typed = through_arrow(*std::move(typed));
  if (!typed) return "exported rows are not imported: " + typed.error().to_string();
  if (to_json_lines(*typed) != json)
    return "rows change on their way through Arrow" + detail::first_difference(json, to_json_lines(*typed));

  const std::string actual = outcome_of(cast(*std::move(typed), to, options));
  // NaN and the infinities are printed as strings, which are no numbers when they are read again.
  const bool has_special = json.find("NaN") != std::string::npos || json.find("Infinity") != std::string::npos;
  if (has_special || !reads_alike_as_json(from.fields, to.fields)) return {};
  const std::string expected = outcome_of(convert<Json>(json, to, options));
  return actual == expected
             ? ""
             : "a cast to " + to_ddl(to) + " differs from JSON" + detail::first_difference(expected, actual);
}

}  // namespace widen::oracles
