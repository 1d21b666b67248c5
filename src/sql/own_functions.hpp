// Parses the calls of the functions that widen computes itself, and the path of `column:path`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sql/statement.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class OwnFunctionReader {
 public:
  OwnFunctionReader(SqlCursor& cursor, std::vector<Relation>& relations) : in_(cursor), relations_(relations) {}

  bool sees_call() const;

  /// `argument` reads an expression.
  std::string call(const std::function<std::string()>& argument);

  /// Starts at the colon. `last_name` gets that of the last field.
  std::string path_in(const std::string& column, std::string& last_name);

 private:
  /// A type, or the fields of a struct.
  Type json_type();

  std::string applied(const SqlFunction& function, const std::string& value);

  SqlCursor& in_;
  std::vector<Relation>& relations_;
};

}}}  // namespace widen
