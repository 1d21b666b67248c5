// The outline of each statement.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "expressions/query_parser.hpp"
#include "widen/detail/rules/alter.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct SelectStatement {
  Query query;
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
  Query query;  ///< If there are no values.
  std::vector<Expressions> values;
};

struct MergeClause {
  enum class When : std::uint8_t { matched, only_in_source, only_in_target };

  When when = When::matched;
  std::optional<Expression> condition{};
  bool deletes = false;
  bool is_star = false;
  std::vector<Path> columns{};
  Expressions values{};
};

/// UPDATE and DELETE are a MERGE without a source.
struct MergeStatement {
  TableName table;
  std::string alias;
  bool evolves = false;
  std::optional<FromItem> source;
  Expression condition;
  std::vector<MergeClause> clauses;
};

struct CopyStatement {
  TableName table;
  ColumnMatch match{true};
  std::string source;
  Settings credentials;  ///< They are kept as options of a store.
  std::string encryption_key;
  std::string credential_name;
  Expressions select_list;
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
  Settings checks;  ///< Each has the name of a constraint, and its condition as it was written.
  std::optional<Query> query;
};

struct StreamStatement {
  TableName table;
  Relation files;
  std::optional<Query> query{};  ///< It reads the files as its first input. There is none if the rows stay as they are.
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
    set_default,
    drop_default,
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
};

}}}  // namespace widen
