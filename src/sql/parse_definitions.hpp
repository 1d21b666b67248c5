// Parses CREATE TABLE and ALTER TABLE.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class DefinitionParser {
 public:
  DefinitionParser(SqlCursor& cursor, QueryParser& queries) : in_(cursor), queries_(queries) {}

  /// Starts behind CREATE.
  CreateStatement create();

  /// Starts behind STREAMING TABLE.
  StreamStatement stream();

  /// Starts behind the table's name.
  std::vector<AlterStep> alter();

 private:
  void columns_and_checks(CreateStatement& out);

  Field column(std::string name);

  /// Starts behind GENERATED.
  void generation(Field& column);

  std::int64_t signed_number();

  /// An expression in a table's definition is kept as it was written, since other writers read it too.
  std::string expression_text();

  bool table_clause(CreateStatement& out);

  template <class Read>
  std::vector<AlterStep> listed(Read read) {
    return in_.sees("(") ? in_.in_parentheses(read) : in_.separated(read);
  }

  ColumnPosition position();

  AlterStep new_column();

  AlterStep changed_column();

  AlterStep check();

  SqlCursor& in_;
  QueryParser& queries_;
};

}}}  // namespace widen
