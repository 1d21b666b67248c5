// Parses the statements that write rows. Each function starts behind the statement's first word.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sql/dialect.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class WriteParser {
 public:
  WriteParser(SqlCursor& cursor, DialectReader& dialect) : in_(cursor), dialect_(dialect) {}

  InsertStatement insert();

  MergeStatement merge();

  MergeStatement update_or_delete(bool deletes);

  CopyStatement copy();

 private:
  std::string whole_of(std::string alias) { return "SELECT * FROM " + dialect_.from_item(alias); }

  /// No column has a default but null.
  std::string value(DialectReader::Stops stops) { return in_.take("DEFAULT") ? " NULL" : dialect_.read(stops); }

  std::vector<std::string> values();

  MergeStatement target();

  Path target_column(const std::string& alias);

  void assignments(MergeClause& out, const std::string& alias);

  MergeClause clause(const std::string& alias);

  void credential(CopyStatement& out);

  bool copy_clause(CopyStatement& out);

  std::uint64_t validated_rows();

  SqlCursor& in_;
  DialectReader& dialect_;
};

}}}  // namespace widen
