// The outline of each statement. Queries and expressions are text in the engine's dialect.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "expressions/sql_cursor.hpp"
#include "expressions/sql_functions.hpp"
#include "widen/detail/rules/alter.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Describes what a query reads. It calls the one at position N of its statement `widen_input(N)`, or
/// `widen_function_N`.
struct Relation {
  enum class Of : std::uint8_t { table, files, table_state, checkpoint_state, function };

  Of kind = Of::table;
  TableName name;
  Settings options{};
  std::optional<std::int64_t> version{};  ///< A table may have this.
  bool offers_metadata = false;           ///< This is set for files if the statement names `_metadata`.
  bool offers_reason = false;             ///< This is set for a file state if the statement names `reason`.
  SqlFunction function{};
};

struct SelectStatement {
  std::string query;
};

struct SetStatement {
  std::string key;
  std::string value;
};

struct InsertStatement {
  TableName table;
  bool overwrites = false;
  bool evolves = false;
  ColumnMatch match;
  std::string query;  ///< If there are no values.
  std::vector<std::vector<std::string>> values;
};

struct MergeClause {
  enum class When : std::uint8_t { matched, only_in_source, only_in_target };

  When when = When::matched;
  std::string condition = "true";
  bool deletes = false;
  bool is_star = false;
  std::vector<Path> columns{};
  std::vector<std::string> values{};
};

/// UPDATE and DELETE are a MERGE without a source.
struct MergeStatement {
  TableName table;
  std::string alias;
  bool evolves = false;
  std::string source_query;
  std::string source_alias;
  std::string condition;
  std::vector<MergeClause> clauses;
};

struct CopyStatement {
  TableName table;
  ColumnMatch match{true};
  std::string source;
  Settings credentials;  ///< They are kept as options of a store.
  std::string credential_name;
  std::string select_list;
  std::string format;
  std::optional<std::uint64_t> validated_rows;
  std::vector<std::string> files;
  std::string pattern;
  Settings format_options;
  Settings copy_options;
  bool offers_metadata = false;
};

struct CreateStatement {
  TableName table;
  bool replaces = false;
  bool may_exist = false;
  Schema schema;
  std::vector<std::string> partition_columns;
  std::optional<std::string> comment;
  Settings properties;
  std::string query;
};

struct StreamStatement {
  TableName table;
  Relation files;
  /// The query reads the input after the statement's relations. It is empty if the rows stay as they are.
  std::string query{};
  bool has_star = false;
  std::vector<std::string> plain_columns{};  ///< The query selects these by their bare names.
};

struct AlterStep {
  enum class Action : std::uint8_t {
    add,
    drop,
    rename,
    move,
    retype,
    comment,
    forbid_nulls,
    allow_nulls,
    set_property,
    unset_property,
    add_check,
    drop_check,
  };

  Action kind = Action::add;
  Path path;  ///< This is the path of a column; or the name of a property or a constraint.
  Field column{};
  ColumnPosition position{};
  std::string text{};
  bool may_be_absent = false;
};

struct AlterStatement {
  TableName table;
  std::vector<AlterStep> steps;
};

struct TableStatement {
  enum class Action : std::uint8_t {
    truncate,
    drop,
    describe,
    show_properties,
    purge,
    drop_widening,
    vacuum,
    history,
    restore,
    optimize,
    sync_metadata
  };

  Action kind = Action::describe;
  TableName table;
  bool may_be_absent = false;
  std::optional<std::uint64_t> retained_hours{};
  bool is_dry_run = false;
  std::uint64_t number = UINT64_MAX;  ///< The version to restore, or how many to describe.
};

struct Statement {
  std::variant<SelectStatement, SetStatement, InsertStatement, MergeStatement, CopyStatement, CreateStatement,
               StreamStatement, AlterStatement, TableStatement>
      body;
  std::vector<Relation> relations;
  std::vector<std::string> warnings{};
};

}}}  // namespace widen
