// The statements that take another database's table from one schema to the next.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "widen/detail/rules/sql_dialects.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class TableChanges {
 public:
  TableChanges(const std::string& table, SqlDialect dialect) : table_(quoted_in(dialect, table)), dialect_(dialect) {}

  Result<std::vector<std::string>> between(const Schema& before, const Schema& after) {
    WIDEN_TRY(check_only_widens(before, after));
    const TextMap<std::size_t> old_positions = index_fields(before.fields);
    const TextMap<std::size_t> new_positions = index_fields(after.fields);
    for (const Schema* schema : {&before, &after}) {
      for (const Field& column : schema->fields) names_.reserve(column.name);
    }
    for (const Field& old : before.fields) {
      const auto found = new_positions.find(fold_case(old.name));
      // Later rows have nothing for a column that is gone.
      WIDEN_TRY(change(old, found == new_positions.end() ? Field{old.name, old.type} : after.fields[found->second]));
    }
    for (const Field& column : after.fields) {
      if (!old_positions.contains(fold_case(column.name)))
        alter("ADD COLUMN " + quoted_in(dialect_, column.name) + " " + type_in(dialect_, column.type));
    }
    return std::move(statements_);
  }

 private:
  static Status check_only_widens(const Schema& before, const Schema& after) {
    const TextMap<std::size_t> positions = index_fields(before.fields);
    for (Change& change : diff(before, after)) {
      const bool drops_a_field = change.kind == ChangeKind::removed && change.path.size() > 1;
      if (change.kind != ChangeKind::replaced && !drops_a_field) continue;
      const Field* old = &before.fields[positions.at(fold_case(change.path[0]))];
      if (change.path.size() > 1) old = find_path(old->type.fields, change.path, 1);
      if (!drops_a_field && is_undecided(*old)) continue;  // It has had only nulls.
      return usage_error(errors::schema_not_compatible, "The change " + change.to_string() + " could lose values",
                         "Make it in the table yourself, and go on from the new schema");
    }
    return {};
  }

  void alter(const std::string& action) { statements_.push_back("ALTER TABLE " + table_ + " " + action + ";"); }

  Status change(const Field& old, const Field& now) {
    const std::string name = quoted_in(dialect_, old.name);
    const std::string type = type_in(dialect_, now.type);
    const bool has_new_type = type != type_in(dialect_, old.type);
    const bool takes_nulls_now = says_not_null(dialect_, old) && now.nullable;
    if (dialect_ == SqlDialect::sqlite) {
      if (has_new_type || takes_nulls_now) replace_column(name, type);
      return {};
    }
    if (takes_nulls_now) alter("ALTER COLUMN " + name + " DROP NOT NULL");
    if (!has_new_type) return {};
    if (dialect_ == SqlDialect::bigquery) return retype_in_bigquery(old, now, type);
    const std::string cast = type == "JSONB" ? "to_jsonb(" + name + ")" : "CAST(" + name + " AS " + type + ")";
    alter("ALTER COLUMN " + name + " TYPE " + type + " USING " + cast);
    return {};
  }

  /// SQLite cannot alter a column, so the values move to a new one, which then stands last. The old one is dropped
  /// before the renaming, so that an index or a view on it is an error, and is not left behind.
  void replace_column(const std::string& name, const std::string& type) {
    const std::string spare = quoted_in(dialect_, names_.take("widened"));
    alter("ADD COLUMN " + spare + " " + type);
    // With its table, a name that is no column is an error. Alone, SQLite would take it for a string.
    statements_.push_back("UPDATE " + table_ + " SET " + spare + " = " + table_ + "." + name + ";");
    alter("DROP COLUMN " + name);
    alter("RENAME COLUMN " + spare + " TO " + name);
  }

  /// BigQuery only widens numbers in place. A type without parameters is wider than any that has them.
  Status retype_in_bigquery(const Field& old, const Field& now, const std::string& type) {
    if (!is_number(old.type.scalar)) {
      return usage_error(errors::unsupported_feature,
                         "BigQuery has no statement that makes " + cited(old.name) + " " + to_ddl(now.type),
                         "Create a table for the new schema, and copy the rows");
    }
    alter("ALTER COLUMN " + quoted_in(dialect_, old.name) + " SET DATA TYPE " + type.substr(0, type.find('(')));
    return {};
  }

  std::string table_;
  SqlDialect dialect_;
  UniqueNames names_;
  std::vector<std::string> statements_;
};

}}}  // namespace widen
