// What the statements of a session share: its settings, its warehouse, and the ways to write and to answer.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "delta/transaction.hpp"
#include "expressions/sql_cursor.hpp"
#include "io/libraries.hpp"
#include "widen/adapters/sql.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A statement's rows, if it has any.
using Answer = Result<std::optional<Rows>>;

Answer answer_of(const Status& status);

Answer counts(const std::vector<std::pair<const char*, std::uint64_t>>& named);

Answer text_rows(const std::vector<std::string>& names,
                 const std::vector<std::vector<std::optional<std::string>>>& rows);

/// The rows in the table's columns, but for those that get their default. `count` grows as they pass, and must outlive
/// them.
Rows assigned_rows(Rows rows, std::vector<Assignment> assignments, Schema table, std::uint64_t& count,
                   Options options = {}, const char* overflow = errors::cast_overflow_in_table_insert);

struct SqlContext {
  SqlRequest request;
  std::map<std::string, Settings> credentials{};  ///< They are kept by their names in lower case.

  const Options& options() const { return request.read.options; }
  const Libraries& libraries() const { return request.read.libraries; }

  void warn(const std::string& text) const;

  Result<std::string> location_of(const TableName& name) const;

  /// It need not exist.
  Result<DeltaTable> open(const TableName& name) const;

  static Error not_found(const DeltaLog& log, const char* error_class = errors::table_or_view_not_found);

  /// Finishes a DROP TABLE that has failed midway, if `opened`, the outcome of `open`, may be what one has left. It
  /// gives false if there was none.
  Result<bool> finish_drop_of(const TableName& name, const Result<DeltaTable>& opened) const;

  Result<DeltaTable> open_existing(const TableName& name) const;

  void tell_changes(const Schema& before, const Schema& after) const;

  /// Makes one commit, after which the changes of the schema are told.
  Status change_table(DeltaTable& table, const std::string& operation,
                      const std::function<Status(Transaction&)>& change) const;

  Status change_existing(const TableName& name, const std::string& operation,
                         const std::function<Status(Transaction&)>& change) const;

  WriteRules rules_for(const Metadata& metadata, bool evolves) const;

  /// Gives the rules for the queries of a statement that starts now.
  QueryRules query_rules(bool writes) const;
};

}}}  // namespace widen
