// Parses the statements that write rows. Each function starts behind the statement's first word.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class WriteParser {
 public:
  WriteParser(SqlCursor& cursor, QueryParser& queries) : in_(cursor), queries_(queries) {}

  InsertStatement insert();

  MergeStatement merge();

  MergeStatement update_or_delete(bool deletes);

  CopyStatement copy();

 private:
  Expression value();

  Expressions values();

  MergeStatement target();

  Path target_column(const std::string& alias);

  void assignments(MergeClause& out, const std::string& alias);

  MergeClause clause(const std::string& alias);

  void credential(CopyStatement& out);

  void encryption(CopyStatement& out);

  bool copy_clause(CopyStatement& out);

  std::uint64_t validated_rows();

  SqlCursor& in_;
  QueryParser& queries_;
};

}}}  // namespace widen
