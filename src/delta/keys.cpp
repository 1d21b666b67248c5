#include "delta/keys.hpp"

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>

#include "delta/column_mapping.hpp"
#include "delta/file_bounds.hpp"
#include "delta/row_changes.hpp"
#include "expressions/query_parser.hpp"
#include "io/option_layers.hpp"
#include "read/feed_commit.hpp"
#include "read/kept_rows.hpp"
#include "read/retype_advice.hpp"
#include "widen/detail/base/column_names.hpp"
#include "widen/detail/columns/json_printer.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/columns/summary_rules.hpp"
#include "widen/detail/sniff/looks.hpp"
#include "widen/detail/types/names.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// The property has a recipe of the options `key` and `orderBy`.
constexpr const char* key_property = "widen.key";

Result<TableKey> remembered_key(const Metadata& metadata) {
  WIDEN_ASSIGN(const std::optional<Recipe> recipe, committed_recipe(metadata.properties, key_property));
  TableKey key;
  for (const Setting& setting : recipe.value_or(Recipe())) {
    if (setting.name == "key") key.columns = split_text(setting.value, ',');
    if (setting.name == "orderBy") key.order_by = setting.value;
  }
  return key;
}

Status check_has_columns(const TableKey& key, const Schema& schema) {
  std::vector<std::string> names = key.columns;
  if (!key.order_by.empty()) names.push_back(key.order_by);
  for (const std::string& name : names) {
    const Field* const field = find_field(schema.fields, name);
    if (field != nullptr && !field->type.is_nested()) continue;
    std::vector<std::string> known;
    for (const Field& other : schema.fields) {
      if (!other.type.is_nested()) known.push_back(other.name);
    }
    return usage_error(
        errors::unresolved_column_with_suggestion,
        field == nullptr ? "The key names " + cited(name) + ", which is no column of the feed"
                         : "The key names " + cited(name) + ", which is nested",
        "Give key and orderBy plain columns" + (known.empty() ? "" : ", such as " + cited(nearest(name, known))));
  }
  return {};
}

/// Gives the query for the places of the rows that have a later one of their key, where that key has a row from the
/// place `first` on.
Result<Query> query_of_losers(const TableKey& key, const std::string& place, std::int64_t first) {
  std::vector<std::string> names(key.columns.size());
  std::transform(key.columns.begin(), key.columns.end(), names.begin(),
                 [](const std::string& name) { return quoted_with(name, '`'); });
  const std::string window = "PARTITION BY " + join_text(names, ", ") + " ORDER BY " +
                             (key.order_by.empty() ? "" : quoted_with(key.order_by, '`') + " DESC NULLS LAST, ") +
                             place + " DESC";
  WIDEN_ASSIGN(const Expression rank, parse_expression("row_number() OVER (" + window + ")"));
  WIDEN_ASSIGN(const Expression last,
               parse_expression("max(" + place + ") OVER (PARTITION BY " + join_text(names, ", ") + ")"));
  WIDEN_ASSIGN(const Expression loses, parse_expression("standing > 1 AND newest >= " + std::to_string(first)));
  const Query ranked = select_of(
      {aliased(name_of({place}), "place"), aliased(rank, "standing"), aliased(last, "newest")}, input_item(0));
  return select_of({name_of({"place"})}, query_item(ranked), loses);
}

Result<std::uint64_t> take_out_losers(const Transaction& change, const TableKey& key, RowChanges& changes,
                                      const RowChanges::OpenNewRows& new_rows) {
  UniqueNames names;
  for (const Field& field : change.metadata.schema.fields) names.reserve(field.name);
  const std::string place = names.take("widen_place");
  WIDEN_ASSIGN(const Query query, query_of_losers(key, place, new_rows ? changes.first_new_place() : 0));
  WIDEN_ASSIGN(const Rows losers, run_query(change.log.libraries, query, {changes.placed_rows(place, new_rows)}, {}));
  std::uint64_t count = 0;
  WIDEN_TRY(for_each_batch(losers.next, [&](const RecordBatch& batch) {
    for (std::size_t i = 0; i < batch.rows(); ++i)
      count += changes.take_out(batch.arrays.children[0].at<std::uint64_t>(i)) ? 1U : 0U;
    return Status();
  }));
  return count;
}

/// Gives some columns of the rows, in the types that the table has for them.
Rows in_columns(Rows rows, const Schema& columns) {
  const auto caster = std::make_shared<Caster>(CastPolicy{.drops_unknown_fields = true});
  return {columns, [caster, next = std::move(rows.next), schema = std::make_shared<const Schema>(columns)] {
            Result<std::optional<RecordBatch>> batch = next();
            if (!batch || !*batch) return batch;
            Result<Array> cast =
                caster->cast_or_fail(Type::structure((*batch)->schema->fields), std::move((*batch)->arrays),
                                     {"", Type::structure(schema->fields)});
            batch = cast ? decltype(batch)(RecordBatch{schema, {}, {}, *std::move(cast)}) : cast.error();
            return batch;
          }};
}

std::size_t position_of(const Schema& schema, const std::string& name) {
  return static_cast<std::size_t>(find_field(schema.fields, name) - schema.fields.data());
}

/// Tells whether it is a number or a date that has another place among texts than among its kind.
bool sorts_wrongly_as_text(std::string_view text) {
  const Look look = look_of(trim(text));
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  return look == Look::number ? !text.starts_with('0') || text.size() == 1
                              : look == Look::date && digits < 4 && text[digits] != ':';
}

/// Gives null if no value of this column was rescued.
const Summary::Misfits* misfits_in(const RecordBatch& batch, const std::string& column) {
  for (const auto& [place, misfits] : batch.summary.misfits) {
    if (!place.first.empty() && fold_case(place.first[0]) == fold_case(column)) return &misfits;
  }
  return nullptr;
}

Error misfit_in_key(const Summary::Misfits& misfits, const Field& column, const Transaction& change,
                    const Options& options) {
  std::string remedy = "Mend the file";
  if (!change.is_new() && !column.declared && misfits.holder != void_type) {
    const std::string ddl = path_text({column.name}) + " " + to_ddl(holder_of_both(column.type, misfits.holder));
    remedy += ". If the value is right, run `" + retype_command(change.log.root, ddl, options) +
              "`, and put the file into the source anew";
  }
  return input_error(errors::delta_not_null_constraint_violated,
                     "A value in line " + std::to_string(misfits.line) + " does not fit " + cited(column.name) +
                         ", which is part of the key and has the type " + to_ddl(column.type),
                     remedy, misfits.file);
}

/// A row that cannot be placed among those of its key might replace the wrong one.
Status check_keys(const RecordBatch& batch, const TableKey& key, const Transaction& change, const Options& options) {
  const auto column_of = [&](const std::string& name) -> const Array& {
    return batch.arrays.children[position_of(*batch.schema, name)];
  };
  for (const std::string& name : key.columns) {
    if (column_of(name).validity.count_zeros() == 0) continue;
    if (const Summary::Misfits* const misfits = misfits_in(batch, name))
      return misfit_in_key(*misfits, *find_field(batch.schema->fields, name), change, options);
    return input_error(errors::delta_not_null_constraint_violated,
                       "A row has no value in " + cited(name) + ", which is part of the key",
                       batch.summary.malformed == 0 ? "Mend the file"
                                                    : "Mend the file. If that row is a malformed one, such as one of "
                                                      "totals, mode=DROPMALFORMED leaves it out");
  }
  if (key.order_by.empty()) return {};
  if (const Summary::Misfits* const misfits = misfits_in(batch, key.order_by))
    return input_error(
        errors::delta_not_null_constraint_violated,
        "A value does not fit " + cited(key.order_by) + ", so it is not known whether its row is the latest",
        "Mend the file", misfits->file);
  const Array& order = column_of(key.order_by);
  const bool is_plain_text = order.id == TypeId::string && !find_field(batch.schema->fields, key.order_by)->declared;
  for (std::size_t row = 0; row < order.size() && is_plain_text; ++row) {
    if (!sorts_wrongly_as_text(order.text(row))) continue;
    return usage_error(errors::datatype_mismatch,
                       "The rows are ordered by " + cited(key.order_by) + ", which is a STRING, and " +
                           cited(order.text(row)) + " would not be sorted by what it means",
                       "Give the column its type with schemaHints, and a date also its dateFormat. If the order of "
                       "texts is meant, declare it a STRING there");
  }
  return {};
}

}  // namespace

Result<TableKey> key_for(const Metadata& metadata, const Options& options) {
  const TableOptions& given = table_options(options);
  WIDEN_ASSIGN(TableKey key, remembered_key(metadata));
  // A name may be given as the files spell it.
  const auto column_named = [&](const std::string& name) {
    const Field* field = find_field(metadata.schema.fields, name);
    if (field == nullptr) field = find_field(metadata.schema.fields, clean_name(trim(name)));
    return field == nullptr ? name : field->name;
  };
  if (given.key) key.columns = *given.key;
  if (given.order_by.is_chosen() || key.columns.empty()) key.order_by = given.order_by;
  std::transform(key.columns.begin(), key.columns.end(), key.columns.begin(), column_named);
  if (!key.order_by.empty()) key.order_by = column_named(key.order_by);
  if (!key.columns.empty() || key.order_by.empty()) return key;
  return usage_error(errors::invalid_option_value, "An order tells which row of a key to keep, and there is no key",
                     "Give one with --key");
}

Status adopt_key(Transaction& change, const TableKey& key) {
  WIDEN_ASSIGN(const TableKey known, remembered_key(change.metadata));
  if (key.columns.empty()) change.metadata.properties.erase(key_property);
  if (key == known || key.columns.empty()) return {};
  WIDEN_TRY(check_has_columns(key, change.metadata.schema));
  const std::vector<DataFile> files = key.columns == known.columns ? std::vector<DataFile>() : change.current_files();
  RowChanges changes(change, files);
  WIDEN_ASSIGN(const std::uint64_t doubles, files.empty() ? 0 : take_out_losers(change, key, changes, {}));
  if (doubles != 0)
    return usage_error(errors::delta_multiple_source_row_matching_target_row_in_merge,
                       "The table has " + counted(doubles, "row") + " whose " + cited(join_text(key.columns, ",")) +
                           " another row has too",
                       "Check the key. If it is right, load the source with it into a new table");
  Recipe recipe{{"key", join_text(key.columns, ",")}};
  if (!key.order_by.empty()) recipe.push_back({"orderBy", key.order_by});
  change.metadata.properties[key_property] = to_json(recipe);
  return {};
}

Result<std::uint64_t> write_by_key(Transaction& change, const Rows& rows, const TableKey& key, const Options& options) {
  WIDEN_TRY(check_has_columns(key, rows.schema));
  KeptRows kept(rows.schema);
  std::vector<Bounds> bounds(key.columns.size());
  const auto keep = [&](RecordBatch& batch) -> Status {
    WIDEN_TRY(check_keys(batch, key, change, options));
    for (std::size_t i = 0; i < bounds.size(); ++i)
      bounds[i].add(batch.arrays.children[position_of(rows.schema, key.columns[i])]);
    return kept.add(std::move(batch.arrays));
  };
  WIDEN_TRY(for_each_batch(rows.next, keep));
  std::vector<DataFile> files = change.current_files();
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const Field& column = rows.schema.fields[position_of(rows.schema, key.columns[i])];
    const Field stored =
        physical_fields({*find_field(change.metadata.schema.fields, column.name)}, maps_columns(change.metadata))[0];
    if (stored.type == column.type)
      std::erase_if(files, [&](const DataFile& file) { return !may_hold(file, stored, bounds[i]); });
  }
  RowChanges changes(change, std::move(files));
  const auto new_rows = [&](const Schema& columns) { return in_columns(kept.read(), columns); };
  WIDEN_ASSIGN(const std::uint64_t replaced, take_out_losers(change, key, changes, new_rows));
  const std::vector<bool> left_out = changes.new_rows_taken_out();
  WIDEN_TRY(changes.finish());
  WIDEN_TRY(change.write({rows.schema, without_rows(kept.read().next, left_out)}));
  return replaced;
}

}}}  // namespace widen
