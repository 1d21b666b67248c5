// The definitions of types.hpp.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "widen/options.hpp"
#include "widen/types.hpp"

#include "widen/detail/types/ddl_parser.hpp"
#include "widen/detail/types/diff.hpp"
#include "widen/detail/types/printers.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

WIDEN_API Result<std::vector<Hint>> parse_hints(std::string_view text) { return DdlParser(text).whole_hints(); }

WIDEN_API std::string path_text(const Path& path) {
  std::vector<std::string> names;
  for (const std::string& name : path) names.push_back(ddl_name(name));
  return join_text(names, ".");
}

}  // namespace detail

WIDEN_API std::vector<Change> diff(const Schema& before, const Schema& after) {
  std::vector<Change> changes;
  Path path;
  detail::diff_fields(before.fields, after.fields, path, changes);
  return changes;
}

WIDEN_API std::string Change::to_string() const {
  std::string text = detail::path_text(path) + ": ";
  if (kind == Change::Kind::added) {
    text += "new " + to_ddl(to);
  } else if (kind == Change::Kind::removed) {
    text += "removed " + to_ddl(from);
  } else {
    text += to_ddl(from) + " -> " + to_ddl(to);
  }
  if (line != 0) {
    text += value ? ", " + detail::cited(*value) + " at " : ", at ";
    text += (file.empty() ? "line " : file + ":") + std::to_string(line);
  } else if (!file.empty()) {
    text += ", in " + file;
  }
  return detail::printable(text);
}

WIDEN_API Result<Schema> parse_ddl(std::string_view text) { return detail::DdlParser(text).whole_schema(); }

WIDEN_API Result<Type> parse_type(std::string_view text) { return detail::DdlParser(text).whole_type(); }

WIDEN_API std::string to_ddl(const Type& type) {
  std::string out;
  detail::append_ddl(out, type);
  return out;
}

WIDEN_API std::string to_ddl(const Schema& schema) {
  std::string out;
  detail::append_ddl(out, schema.fields, " ");
  return out;
}

WIDEN_API std::string to_json(const Schema& schema) {
  std::string out;
  detail::append_schema_json(out, schema.fields);
  return out;
}

WIDEN_API std::string to_string(const Schema& schema) {
  std::string out;
  detail::append_tree(out, schema.fields, 0);
  return out;
}

}}  // namespace widen
