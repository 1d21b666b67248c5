// Parses CREATE TABLE and ALTER TABLE.
#pragma once

#include <string>
#include <vector>

#include "sql/dialect.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class DefinitionParser {
 public:
  DefinitionParser(SqlCursor& cursor, DialectReader& dialect) : in_(cursor), dialect_(dialect) {}

  /// Starts behind CREATE.
  CreateStatement create();

  /// Starts behind STREAMING TABLE.
  StreamStatement stream();

  /// Starts behind the table's name.
  std::vector<AlterStep> alter();

 private:
  Field column(std::string name);

  bool table_clause(CreateStatement& out);

  template <class Read>
  std::vector<AlterStep> listed(Read read) {
    return in_.sees("(") ? in_.in_parentheses(read) : in_.separated(read);
  }

  ColumnPosition position();

  AlterStep new_column() { return {AlterStep::Action::add, in_.path(), column(""), position()}; }

  AlterStep changed_column();

  /// The condition is kept as it was written, since other writers read it too.
  AlterStep check();

  SqlCursor& in_;
  DialectReader& dialect_;
};

}}}  // namespace widen
