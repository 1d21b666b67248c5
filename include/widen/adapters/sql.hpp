// SQL on Delta tables. Link widen::loader, and call `add_arrow` and, for queries and expressions, `add_duckdb`.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "widen/adapters/sql/copy.hpp"
#include "widen/adapters/sql/define.hpp"
#include "widen/adapters/sql/insert.hpp"
#include "widen/adapters/sql/maintain.hpp"
#include "widen/adapters/sql/merge.hpp"
#include "widen/adapters/sql/parser.hpp"
#include "widen/adapters/sql/stream.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// What `widen sql` does.
class SqlSession {
 public:
  /// Is given the rows of each statement that has any. They can be read only during the call.
  using RowHandler = std::function<Status(const Rows&, bool is_last_statement)>;

  explicit SqlSession(SqlRequest request) : context_{std::move(request)} {}

  /// The same as a SET statement. `credentials[NAME].KEY` gives an option or a key to a named credential.
  Status set(std::string_view key, std::string_view value) {
    if (const std::size_t end = key.rfind("]."); key.starts_with(credential_prefix) && end != std::string_view::npos)
      return set_credential(key.substr(0, end).substr(credential_prefix.size()), key.substr(end + 2), value);
    if (detail::equal_ignoring_case(key, "spark.databricks.delta.schema.autoMerge.enabled")) key = "mergeSchema";
    return set_option(context_.request.read.options, key, value,
                      options_in({"Stores", "SQL", "mergeSchema", "widenBy"}));
  }

  /// Runs the statements in order, up to the first that fails, which changes nothing. After a syntax error none runs.
  Status run(std::string_view script, const RowHandler& on_rows = {}) {
    WIDEN_ASSIGN(const std::vector<detail::Statement> statements, detail::parse_sql(script));
    for (const detail::Statement& statement : statements) {
      for (const std::string& warning : statement.warnings) {
        if (told_.insert(warning).second) context_.warn(warning);
      }
      const detail::Answer answer =
          std::visit([&](const auto& body) { return execute(body, statement.relations); }, statement.body);
      WIDEN_TRY(answer);
      if (*answer && on_rows) WIDEN_TRY(on_rows(**answer, &statement == &statements.back()));
    }
    return {};
  }

 private:
  using Answer = detail::Answer;
  using Relations = std::vector<detail::Relation>;

  Status set_credential(std::string_view name, std::string_view key, std::string_view value) {
    const std::string option = detail::option_for_key(key).empty() ? std::string(key) : detail::option_for_key(key);
    Options tried;
    WIDEN_TRY(set_option(tried, option, value, options_in({"Stores"})));
    context_.credentials[detail::fold_case(name)].emplace_back(option, value);
    return {};
  }

  Answer execute(const detail::SelectStatement& select, const Relations& relations) const {
    WIDEN_ASSIGN(Rows rows, run_query(context_, select.query, relations));
    return std::optional(std::move(rows));
  }
  Answer execute(const detail::SetStatement& setting, const Relations& /*none*/) {
    return detail::answer_of(set(setting.key, setting.value));
  }
  Answer execute(const detail::InsertStatement& insert, const Relations& relations) const {
    return run_insert(context_, insert, relations);
  }
  Answer execute(const detail::MergeStatement& merge, const Relations& relations) const {
    return run_merge(context_, merge, relations);
  }
  Answer execute(const detail::CopyStatement& copy, const Relations& relations) const {
    return detail::CopyRun(context_, copy, relations).run();
  }
  Answer execute(const detail::CreateStatement& create, const Relations& relations) const {
    return detail::answer_of(run_create(context_, create, relations));
  }
  Answer execute(const detail::StreamStatement& stream, const Relations& relations) const {
    return detail::answer_of(refresh_stream(context_, stream, relations));
  }
  Answer execute(const detail::AlterStatement& alter, const Relations& /*none*/) const {
    return detail::answer_of(run_alter(context_, alter));
  }
  Answer execute(const detail::TableStatement& statement, const Relations& /*none*/) const {
    return run_on_table(context_, statement);
  }

  detail::SqlContext context_;
  std::set<std::string> told_;
};

}}  // namespace widen
