// Holds files against a schema, as a contract. Link widen::files.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "read/reader.hpp"
#include "read/request.hpp"
#include "widen/detail/columns/not_null.hpp"
#include "widen/detail/convert/own_columns.hpp"
#include "widen/detail/infer/field_index.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail { namespace {

class FileCheck {
 public:
  FileCheck(const ReadRequest& request, FileFormat format, bool allows_new_columns, CheckOutcome& outcome)
      : request_(request), format_(format), allows_new_columns_(allows_new_columns), outcome_(outcome) {}

  Status run(InputFile file) {
    if (file.is_stream) WIDEN_TRY(spool(file));
    name_ = file.source.name;
    WIDEN_ASSIGN(Reader reader, open_reader(request_, InputFiles{{file}, format_, {}}));
    std::uint64_t rows_before = 0;
    WIDEN_TRY(for_each_batch([&] { return reader.next(); },
                             [&](const RecordBatch& batch) {
                               find_nulls(batch, std::exchange(rows_before, rows_before + batch.rows()));
                               return Status();
                             }));
    const Summary& summary = reader.summary();
    outcome_.summary.merge(summary);
    for (const auto& [key, misfits] : summary.misfits) {
      const std::string count = counted(misfits.count, "value");
      add(key.first, key.second == RescueReason::unknown_column ? new_column : std::string(to_string(key.second)),
          misfits.line, ", " + count + values_of_first(key.first));
    }
    if (summary.malformed != 0)
      add({}, "malformed record", summary.first_malformed.line, ": " + summary.first_malformed.reason);
    return compare_names(file, reader.recipe(), summary.rows);
  }

 private:
  static constexpr const char* new_column = "new column";

  /// Each kind of problem is listed once for a column of a file, at its first place.
  void add(const Path& path, const std::string& kind, std::uint64_t line = 0, const std::string& more = "") {
    if (allows_new_columns_ && kind == new_column) return;
    if (listed_.emplace(path, kind).second) outcome_.violations.push_back({path, kind + more, name_, line});
  }

  std::string values_of_first(const Path& path) const {
    const auto found = first_values_.find(path);
    return found == first_values_.end() ? "" : ", first " + cited(found->second);
  }

  void find_nulls(const RecordBatch& batch, std::uint64_t rows_before) {
    for (const RescuedValue& value : batch.rescued) {
      if (first_values_.size() < Summary::most_listed) first_values_.try_emplace(value.path, value.raw);
    }
    const Array& rows = batch.arrays;
    if (check_not_null(*batch.schema, rows)) return;
    for (std::size_t i = 0; i < batch.schema->fields.size(); ++i) {
      const Schema column{{batch.schema->fields[i]}};
      const auto holds = [&](std::size_t first, std::size_t count) {
        Array some(TypeId::structure, {});
        some.validity.append_ones(count);
        some.children.push_back(rows.children[i].slice(first, count));
        return check_not_null(column, some).has_value();
      };
      if (listed_.contains({{column.fields[0].name}, "NOT NULL is broken"}) || holds(0, rows.size())) continue;
      std::size_t row = 0;
      while (holds(row, 1)) ++row;
      add({column.fields[0].name}, "NOT NULL is broken", 0,
          ", first in record " + std::to_string(rows_before + row + 1));
    }
  }

  /// Rows do not show a column that a file lacks, or that it has with only nulls.
  Status compare_names(const InputFile& file, const Recipe& recipe, std::uint64_t rows) {
    ReadRequest plain = request_;
    plain.schema.reset();
    plain.on_notice = nullptr;
    plain.on_advice = nullptr;
    WIDEN_TRY(apply_recipe(plain.options, recipe));
    plain.options.infer_column_types = false;
    plain.options.schema_hints.clear();
    const bool has_names = format_ != FileFormat::csv || plain.options.header.value_or(true);
    // A record of JSON or XML names only the fields that it has values for, so an absent one is a null.
    const bool may_omit = format_ == FileFormat::json || format_ == FileFormat::xml;
    if (!has_names || (may_omit && (rows == 0 || allows_new_columns_))) return {};
    WIDEN_ASSIGN(const Reader own, open_reader(for_schema_only(plain), InputFiles{{file}, format_, {}}));
    const std::vector<Field> wanted = data_fields(*request_.schema, request_.options);
    const FieldIndex index(wanted, std::nullopt, plain.options);
    std::vector<bool> is_there(wanted.size());
    for (const Field& field : own.settled().fields) {
      const std::size_t position = index.find(field.name, Role::partition).field;
      if (position != FieldIndex::none) is_there[position] = true;
      if (position == FieldIndex::none && !is_corrupt_record_column(field, plain.options))
        add({field.name}, new_column);
    }
    for (std::size_t i = 0; i < wanted.size() && !may_omit; ++i) {
      if (!is_there[i] && !is_corrupt_record_column(wanted[i], plain.options)) add({wanted[i].name}, "missing column");
    }
    return {};
  }

  const ReadRequest& request_;
  FileFormat format_;
  bool allows_new_columns_;
  CheckOutcome& outcome_;
  std::string name_;
  std::map<Path, std::string> first_values_;
  std::set<std::pair<Path, std::string>> listed_;
};

}  // namespace

}  // namespace detail

Result<CheckOutcome> check_files(ReadRequest request, bool allows_new_columns) {
  if (!request.schema)
    return detail::usage_error(errors::empty_schema, "There is no schema to check against", "Give one");
  Options& options = request.options;
  options.schema_evolution_mode = EvolutionMode::rescue;
  adapter_options(options).files.schema_location.clear();
  if (!options.sniff) options.header = options.header.value_or(true);
  // Malformed records are violations to list, however many they are.
  options.mode = options.mode.get();
  request.lists_rescued_values = true;
  detail::FileSet set(request);
  WIDEN_TRY(set.open());
  CheckOutcome outcome{set.inputs.files.size()};
  for (const detail::InputFile& file : set.inputs.files)
    WIDEN_TRY(detail::FileCheck(request, set.inputs.format, allows_new_columns, outcome).run(file));
  return outcome;
}

}}  // namespace widen
