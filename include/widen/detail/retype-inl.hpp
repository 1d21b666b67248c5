// The definitions of retype.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/json_format.hpp"
#include "widen/parse/tokenizer.hpp"
#include "widen/retype.hpp"

#include "widen/detail/convert/retyper.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

WIDEN_API std::vector<bool> read_again(const Schema& before, const Schema& after, const Options& options) {
  const TextMap<std::size_t> index = index_fields(after.fields);
  std::vector<bool> flags;
  for (const Field& column : before.fields) {
    const auto found = index.find(fold_case(column.name));
    const Field* const field = found == index.end() ? nullptr : &after.fields[found->second];
    flags.push_back(field == nullptr || field->name != column.name ||
                    !stays(column.type, *field, dotted(std::nullopt, field->name, options), options));
  }
  return flags;
}

}  // namespace detail

WIDEN_API Result<Schema> retyped_schema(const Schema& schema, std::string_view ddl, const Options& options) {
  WIDEN_ASSIGN(const std::vector<detail::Hint> hints, detail::parse_hints(ddl));
  const std::string rescue = detail::retype_rescue_column(options);
  Schema out = schema;
  std::erase_if(out.fields, [&](const Field& field) { return field.name == rescue; });
  detail::rename_fields(out.fields, std::nullopt, options);
  for (detail::Hint hint : hints) {
    const Field* const old = detail::find_path(out.fields, hint.path);
    const bool has_singles = old != nullptr && old->type.id() != TypeId::array && !detail::is_undecided(*old);
    detail::apply_hints(out, {hint});
    Field* const field = detail::find_path(out.fields, hint.path);
    if (field == nullptr || to_ddl(field->type) != to_ddl(hint.type))
      return detail::usage_error(errors::field_not_found,
                                 "There is no field " + detail::printable(detail::path_text(hint.path)),
                                 "Give a type to the column that should hold it");
    if (hint.type.id() != TypeId::array) field->metadata.erase(detail::single_values_key);
    if (hint.type.id() == TypeId::array && has_singles) field->metadata[detail::single_values_key] = "true";
  }
  detail::note_printed_types(schema, out, options);
  if (detail::find_field(out.fields, rescue) != nullptr ||
      detail::find_field(out.fields, detail::file_path_key) != nullptr)
    return detail::usage_error(errors::field_already_exists,
                               "The names " + detail::printable(rescue) + " and _file_path are widen's own",
                               "Name another column");
  // The rescue column keeps its place, since other writers go by position.
  const auto old = std::find_if(schema.fields.begin(), schema.fields.end(),
                                [&](const Field& field) { return field.name == rescue; });
  if (old == schema.fields.end()) return out;
  if (old->type != string)
    return detail::usage_error(errors::datatype_mismatch, "The column " + detail::printable(rescue) + " is no STRING",
                               "Name the rescue column with rescuedDataColumn");
  const detail::TextMap<std::size_t> earlier = detail::index_fields({schema.fields.begin(), old});
  const auto is_before = [&](const Field& field) { return earlier.contains(detail::fold_case(field.name)); };
  const bool was_last = old + 1 == schema.fields.end();
  out.fields.insert(
      was_last ? out.fields.end() : std::find_if(out.fields.rbegin(), out.fields.rend(), is_before).base(), *old);
  return out;
}

WIDEN_API Result<Retyped> retype(RecordBatch rows, const Schema& schema, const Options& options,
                                 const detail::RetypeContext& context) {
  const Options lossless = detail::for_retype(options);
  WIDEN_TRY(detail::check_options(lossless));
  WIDEN_TRY(detail::check_spellings(lossless));
  detail::Array& in = rows.arrays;
  if (!rows.schema || in.children.size() != rows.schema->fields.size())
    return detail::usage_error(errors::field_not_found, "The batch has no columns", "Retype it before it is exported");
  const auto position_of_rescued = [&](const std::vector<Field>& fields) {
    return std::find_if(fields.begin(), fields.end(),
                        [&](const Field& field) {
                          return field.name == *lossless.rescued_data_column && field.type == string;
                        }) -
           fields.begin();
  };

  std::vector<Field> from = rows.schema->fields;
  detail::Array old_rescued(string);
  if (const std::ptrdiff_t at = position_of_rescued(from); at != std::ssize(from)) {
    old_rescued = std::move(*(in.children.begin() + at));
    in.children.erase(in.children.begin() + at);
    from.erase(from.begin() + at);
  }
  old_rescued.append_nulls(in.size() - old_rescued.size());
  std::vector<detail::LooseValue> rescued;
  for (std::size_t row = 0; row < old_rescued.size(); ++row) {
    if (old_rescued.validity[row]) rescued.push_back({row, {}, std::string(old_rescued.text(row)), true});
  }

  Schema all = schema;
  const std::ptrdiff_t rescue_at = position_of_rescued(all.fields);
  if (rescue_at == std::ssize(all.fields)) all.fields.push_back({*lossless.rescued_data_column, string});
  Field data{"", Type::structure(all.fields)};
  data.type.fields.erase(data.type.fields.begin() + rescue_at);

  Retyped::Counts counts;
  detail::Recast recast(lossless, counts);
  recast.origin_of = context.origin_of;
  WIDEN_ASSIGN(detail::Array out, recast.run(from, std::move(in), data.type.fields, std::nullopt));
  detail::Placement placement(data, std::nullopt, out, lossless, context);
  placement.fields_before = &from;
  WIDEN_TRY(placement.offer(std::move(recast.unread)));
  WIDEN_TRY(placement.offer(std::move(rescued)));
  placement.finish();
  counts.merge(placement.counts);
  for (const auto& [column, taken] : placement.taken_back) {
    const auto position = static_cast<std::size_t>(column - data.type.fields.data());
    WIDEN_ASSIGN(const bool is_mixed, detail::has_taken_lookalike(*column, out.children[position], taken));
    if (is_mixed) counts.of_mixed_origin.insert(column->name);
  }

  std::vector<detail::LooseValue> left = std::move(recast.misfits);
  left.insert(left.end(), std::make_move_iterator(placement.left.begin()),
              std::make_move_iterator(placement.left.end()));
  counts.left = static_cast<std::uint64_t>(
      std::count_if(left.begin(), left.end(), [](const detail::LooseValue& value) { return value.was_rescued; }));
  counts.rescued = left.size() - counts.left;
  counts.fields = std::move(recast.reread);
  detail::count_newly_rescued(left, counts.fields);
  WIDEN_ASSIGN(detail::Array texts, detail::RescuedDataWriter(lossless, context.file, data.type.fields)
                                        .write(old_rescued, std::move(left), placement.rescued));
  out.children.insert(out.children.begin() + rescue_at, std::move(texts));
  if (out.overflows_offsets())
    return detail::input_error(errors::batch_too_large, "A column holds more than the 2 GiB that Arrow allows",
                               "Give smaller batches");
  Retyped done{{std::make_shared<const Schema>(std::move(all)), {}, {}, std::move(out)}, counts};
  done.rows.summary.rows = done.rows.rows();
  return done;
}

}}  // namespace widen
