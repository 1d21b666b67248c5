#include "sql/parse_writes.hpp"

#include <cstddef>

#include "io/store_options.hpp"
#include "widen/detail/base/option_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

InsertStatement WriteParser::insert() {
  InsertStatement out;
  out.evolves = in_.take("WITH SCHEMA EVOLUTION");
  out.overwrites = in_.take("OVERWRITE");
  if (!out.overwrites) in_.expect("INTO");
  in_.take("TABLE");
  out.table = in_.table();
  in_.refuse_any({"PARTITION", "REPLACE"}, "DELETE the rows that are to go, and INSERT with all columns");
  out.match.by_name = in_.take("BY NAME");
  if (!out.match.by_name && in_.sees("(") && !queries_.sees_query()) out.match.columns = in_.names();
  if (!in_.take("VALUES")) {
    out.query = queries_.query();
    return out;
  }
  out.values = in_.separated([this] { return in_.sees("(") ? values() : Expressions{value()}; });
  for (const Expressions& row : out.values) {
    if (row.size() != out.values[0].size())
      in_.stop(errors::invalid_inline_table_num_columns_mismatch, "The rows of VALUES differ in length", "Mend them");
  }
  return out;
}

MergeStatement WriteParser::merge() {
  const bool evolves = in_.take("WITH SCHEMA EVOLUTION");
  in_.expect("INTO");
  MergeStatement out = target();
  out.evolves = evolves;
  in_.expect("USING");
  out.source = queries_.from_item();
  if (out.source->alias.empty()) out.source->alias = {"source"};
  in_.expect("ON");
  out.condition = queries_.expression();
  do {
    out.clauses.push_back(clause(out.alias));
  } while (in_.sees("WHEN"));
  return out;
}

MergeStatement WriteParser::update_or_delete(bool deletes) {
  if (deletes) in_.expect("FROM");
  MergeStatement out = target();
  MergeClause& only = out.clauses.emplace_back(MergeClause{MergeClause::When::only_in_target});
  only.deletes = deletes;
  if (!deletes) assignments(only, out.alias);
  if (in_.take("WHERE")) only.condition = queries_.expression();
  return out;
}

CopyStatement WriteParser::copy() {
  CopyStatement out;
  in_.expect("INTO");
  out.table = in_.table();
  if (in_.take("BY POSITION")) {
    out.match = {};
  } else if (in_.sees("(")) {
    out.match = {false, in_.names()};
  }
  in_.expect("FROM");
  const bool selects = in_.take("( SELECT");
  if (selects) out.select_list = in_.separated([this] { return queries_.select_item(); });
  out.offers_metadata = selects && queries_.names(metadata_column);

  if (selects) in_.expect("FROM");
  out.source = in_.text();
  if (in_.take("WITH (")) {
    in_.hides_tokens = true;
    if (!in_.sees("ENCRYPTION")) credential(out);
    if (in_.take("ENCRYPTION")) encryption(out);
    in_.expect(")");
    in_.hides_tokens = false;
  }
  if (selects) in_.expect(")");
  in_.expect("FILEFORMAT =");
  out.format = in_.value();
  while (copy_clause(out)) continue;
  if (!out.files.empty() && !out.pattern.empty())
    in_.stop(errors::copy_into_syntax_error, "FILES and PATTERN exclude each other", "Give one of them");
  return out;
}

Expression WriteParser::value() {
  const bool is_default =
      in_.sees("DEFAULT") && (in_.sees_any({",", ")", ";", "WHEN", "WHERE"}, 1) || in_.peek(1).kind == SqlKind::end);
  return is_default && in_.take("DEFAULT") ? Expression{Expression::Is::column_default} : queries_.expression();
}

Expressions WriteParser::values() {
  return in_.in_parentheses([this] { return value(); });
}

MergeStatement WriteParser::target() {
  MergeStatement out;
  out.table = in_.table();
  out.alias = in_.take("AS") || queries_.sees_alias() ? in_.name() : out.table.alias();
  return out;
}

Path WriteParser::target_column(const std::string& alias) {
  Path path = in_.path();
  if (path.size() > 1 && fold_case(path[0]) == fold_case(alias)) path.erase(path.begin());
  return path;
}

void WriteParser::assignments(MergeClause& out, const std::string& alias) {
  in_.expect("SET");
  out.is_star = out.when == MergeClause::When::matched && in_.take("*");
  if (out.is_star) return;
  out.values = in_.separated([&] {
    out.columns.push_back(target_column(alias));
    in_.expect("=");
    return value();
  });
}

MergeClause WriteParser::clause(const std::string& alias) {
  MergeClause out;
  if (in_.take("WHEN NOT MATCHED BY SOURCE")) {
    out.when = MergeClause::When::only_in_target;
  } else if (in_.take("WHEN NOT MATCHED BY TARGET") || in_.take("WHEN NOT MATCHED")) {
    out.when = MergeClause::When::only_in_source;
  } else {
    in_.expect("WHEN MATCHED");
  }
  if (in_.take("AND")) out.condition = queries_.expression();
  if (out.when != MergeClause::When::only_in_source) {
    out.deletes = in_.take("THEN DELETE");
    if (!out.deletes) in_.expect("THEN UPDATE");
    if (!out.deletes) assignments(out, alias);
    return out;
  }
  in_.expect("THEN INSERT");
  out.is_star = in_.take("*");
  if (out.is_star) return out;
  out.columns = in_.in_parentheses([&] { return target_column(alias); });
  in_.expect("VALUES");
  out.values = values();
  return out;
}

void WriteParser::credential(CopyStatement& out) {
  in_.expect("CREDENTIAL");
  if (in_.sees_name()) {
    out.credential_name = in_.name();
  } else {
    out.credentials = in_.settings();
  }
  for (auto& setting : out.credentials) {
    setting.first = option_for_key(setting.first);
    if (setting.first.empty())
      in_.fail(
          "AWS_ACCESS_KEY, AWS_SECRET_KEY, AWS_SESSION_TOKEN, AZURE_SAS_TOKEN, AZURE_ACCOUNT_KEY or "
          "GCS_ACCESS_TOKEN");
  }
}

void WriteParser::encryption(CopyStatement& out) {
  bool is_by_customer_key = false;
  for (const auto& [key, value] : in_.settings()) {
    if (equal_ignoring_case(key, "MASTER_KEY")) {
      out.encryption_key = value;
    } else if (equal_ignoring_case(key, "TYPE") && equal_ignoring_case(value, "AWS_SSE_C")) {
      is_by_customer_key = true;
    } else {
      in_.refuse(
          "this ENCRYPTION",
          "Write TYPE = 'AWS_SSE_C' and a MASTER_KEY. S3 undoes its other kinds by itself, so they need no clause");
    }
  }
  if (!is_by_customer_key || out.encryption_key.empty()) in_.fail("TYPE = 'AWS_SSE_C' and a MASTER_KEY before this");
}

bool WriteParser::copy_clause(CopyStatement& out) {
  constexpr std::size_t most_files = 1000;
  if (!out.validated_rows && in_.take("VALIDATE")) {
    out.validated_rows = validated_rows();
  } else if (out.files.empty() && in_.take("FILES =")) {
    out.files = in_.in_parentheses([this] { return in_.text(); });
    if (out.files.size() > most_files)
      in_.stop(errors::copy_into_syntax_error, "FILES has more than 1000 names", "Use PATTERN");
  } else if (out.pattern.empty() && in_.take("PATTERN =")) {
    if (in_.peek().value.empty()) in_.fail("a pattern");
    out.pattern = in_.text();
  } else if (out.format_options.empty() && in_.take("FORMAT_OPTIONS")) {
    out.format_options = in_.settings();
  } else if (out.copy_options.empty() && in_.take("COPY_OPTIONS")) {
    out.copy_options = in_.settings();
  } else {
    return false;
  }
  return true;
}

std::uint64_t WriteParser::validated_rows() {
  if (in_.take("ALL") || (in_.peek().kind != SqlKind::number && !in_.sees("-"))) return UINT64_MAX;
  const std::uint64_t rows = in_.take("-") ? 0 : in_.count();
  if (rows == 0)
    in_.stop(errors::copy_into_syntax_error_validate_invalid_rows, "VALIDATE needs a row", "Give 1 or more");
  in_.expect("ROWS");
  return rows;
}

}}}  // namespace widen
