// SQL on Delta tables. Link widen::loader, and call `add_arrow` and, for queries and expressions, `add_duckdb`.

#include <cstddef>
#include <memory>
#include <optional>

#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "io/option_groups.hpp"
#include "io/recipe_json.hpp"
#include "io/store_options.hpp"
#include "sql/copy.hpp"
#include "sql/define.hpp"
#include "sql/insert.hpp"
#include "sql/maintain.hpp"
#include "sql/merge.hpp"
#include "sql/parser.hpp"
#include "sql/relations.hpp"
#include "sql/stream.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct SqlSession::State {
  explicit State(SqlRequest request) : context_{std::move(request)} {}

  Status set(std::string_view key, std::string_view value) {
    if (const std::size_t end = key.rfind("].");
        key.starts_with(detail::credential_prefix) && end != std::string_view::npos)
      return set_credential(key.substr(0, end).substr(detail::credential_prefix.size()), key.substr(end + 2), value);
    if (detail::equal_ignoring_case(key, "spark.databricks.delta.schema.autoMerge.enabled")) key = "mergeSchema";
    return set_option(context_.request.read.options, key, value,
                      detail::options_in({"Stores", "SQL", "mergeSchema", "widenBy"}));
  }

  Status run(std::string_view script, const RowHandler& on_rows) {
    WIDEN_ASSIGN(const std::vector<detail::Statement> statements, detail::parse_sql(script));
    for (const detail::Statement& statement : statements) {
      const detail::Answer answer =
          std::visit([&](const auto& body) { return execute(body, statement.relations); }, statement.body);
      WIDEN_TRY(answer);
      if (*answer && on_rows) WIDEN_TRY(on_rows(**answer, &statement == &statements.back()));
    }
    return {};
  }
  using Answer = detail::Answer;
  using Relations = std::vector<detail::Relation>;

  Status set_credential(std::string_view name, std::string_view key, std::string_view value) {
    const std::string option = detail::option_for_key(key).empty() ? std::string(key) : detail::option_for_key(key);
    Options tried;
    WIDEN_TRY(set_option(tried, option, value, detail::options_in({"Stores"})));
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
  Answer execute(const detail::StreamStatement& stream, const Relations& /*none*/) const {
    return detail::answer_of(refresh_stream(context_, stream));
  }
  Answer execute(const detail::AlterStatement& alter, const Relations& /*none*/) const {
    return detail::answer_of(run_alter(context_, alter));
  }
  Answer execute(const detail::TableStatement& statement, const Relations& /*none*/) const {
    return run_on_table(context_, statement);
  }

  detail::SqlContext context_;
};

SqlSession::SqlSession(SqlRequest request) : state_(std::make_unique<State>(std::move(request))) {}

Status SqlSession::set(std::string_view key, std::string_view value) { return state_->set(key, value); }

Status SqlSession::run(std::string_view script, const RowHandler& on_rows) { return state_->run(script, on_rows); }

SqlSession::SqlSession(SqlSession&& other) noexcept = default;

SqlSession& SqlSession::operator=(SqlSession&& other) noexcept = default;

SqlSession::~SqlSession() = default;

}}  // namespace widen
