#include "sql/merge.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "delta/protocol.hpp"
#include "delta/row_changes.hpp"
#include "delta/schema_change.hpp"
#include "sql/relations.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/detail/rules/statement_plans.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Runs one attempt at a MERGE. After a conflict with another writer, a new one starts from the latest version.
class MergeRun {
 public:
  MergeRun(const SqlContext& context, const MergeStatement& statement, Transaction& change)
      : context_(context),
        merge_(statement),
        change_(change),
        old_(change.metadata),
        changes_(change, change.old_files()),
        plan_{old_.schema, {}},
        rules_(context.query_rules(true)) {}

  std::uint64_t updated = 0;
  std::uint64_t deleted = 0;
  std::uint64_t inserted = 0;

  Status run(const std::vector<Relation>& relations) {
    if (old_.schema.fields.empty()) return without_columns();
    WIDEN_ASSIGN(std::vector<QueryInput> inputs, open_relations(context_, relations, &change_));
    inputs_ = std::move(inputs);
    if (merge_.source) WIDEN_TRY(hold_source(*merge_.source));
    rules_.unresolved = errors::delta_merge_unresolved_expression;
    add_target();
    for (const MergeClause& clause : merge_.clauses) WIDEN_TRY(plan_clause(clause));
    return change_schema(change_, plan_, table_options(context_.options()).widen_by, [this] { return write(); });
  }

 private:
  using When = MergeClause::When;

  struct Step {
    const MergeClause* clause;
    Rows rows;
    std::vector<Assignment> assignments{};
  };

  /// Reads the source into memory, so that every clause sees the same rows.
  Status hold_source(const FromItem& source) {
    WIDEN_ASSIGN(const Rows rows, run_query(context_.libraries(), select_of({star_of()}, source), inputs_, rules_));
    source_ = rows.schema;
    std::uint64_t bytes = 0;
    const auto weighed = [&] {
      Result<std::optional<RecordBatch>> batch = rows.next();
      if (batch && *batch) bytes += (*batch)->arrays.bytes();
      return batch;
    };
    WIDEN_ASSIGN(const auto copies, keep_in_memory(weighed));
    const auto open = [this, copies] { return Rows{source_, copies()}; };
    source_item_ = {.input = inputs_.size(), .alias = source.alias};
    inputs_.push_back({source_, open, bytes});
    return {};
  }

  void add_target() {
    UniqueNames names;
    for (const Field& field : old_.schema.fields) names.reserve(field.name);
    for (const Field& field : source_.fields) names.reserve(field.name);
    const std::string place_name = names.take("widen_place");
    place_ = name_of({place_name});
    target_item_ = input_item(inputs_.size(), merge_.alias);
    if (merge_.alias == merge_.table.alias() && !merge_.table.parts.empty()) target_item_.alias = merge_.table.parts;
    inputs_.push_back(changes_.placed_rows(place_name));
  }

  /// The query of a clause. Its columns are the new values, then the old row if that is updated, and last the old row's
  /// place in the table if it is updated or deleted.
  Result<Query> query_of(const MergeClause& clause) const {
    Expressions list;
    for (const Expression& value : clause.values) {
      Path path = list.size() < clause.columns.size() ? clause.columns[list.size()] : Path();
      const Field* const column = path.empty() ? nullptr : find_path(old_.schema.fields, path);
      WIDEN_ASSIGN(list.emplace_back(), value.kind != Expression::Is::column_default ? value
                                        : column != nullptr                          ? default_of(*column)
                                                                                     : Expression());
    }
    if (clause.is_star) list.push_back(star_of(source_item_.alias));
    if (clause.when != When::only_in_source) list.push_back(clause.deletes ? place_ : star_of(target_item_.alias));
    FromItem join{.kind = FromItem::Is::join,
                  .name = clause.when == When::matched ? "INNER" : "ANTI",
                  .sides = {target_item_, source_item_},
                  .expressions = {merge_.condition}};
    if (clause.when == When::only_in_source) std::swap(join.sides[0], join.sides[1]);
    // The first clause whose condition holds acts, and the conditions of the later ones are then not computed.
    Expressions cases;
    for (const MergeClause* other = merge_.clauses.data(); other <= &clause; ++other) {
      if (other->when == clause.when)
        cases.insert(cases.end(), {other->condition.value_or(truth_literal(true)), truth_literal(other == &clause)});
    }
    return select_of(std::move(list), merge_.source ? join : target_item_,
                     cases.size() == 2 ? cases[0] : call_of("case", cases));
  }

  /// An updated row keeps its identity. Its generated columns start as nulls, and so are computed anew.
  Status keep_old_values(Step& step, std::size_t first_old_value, const WritePlan& plan) const {
    for (const Assignment& assignment : plan.assignments) {
      const Field* const column = find_field(old_.schema.fields, assignment.column[0]);
      if (column != nullptr && is_identity(*column))
        return input_error(errors::delta_identity_columns_update_not_supported,
                           "The identity " + ddl_name(column->name) + " cannot be updated",
                           "List the other columns behind SET");
    }
    for (std::size_t i = 0; i < old_.schema.fields.size(); ++i) {
      if (!is_generated(old_.schema.fields[i]))
        step.assignments.push_back({{old_.schema.fields[i].name}, first_old_value + i, {}, {}});
    }
    return {};
  }

  Status plan_clause(const MergeClause& clause) {
    WIDEN_ASSIGN(const Query query, query_of(clause));
    WIDEN_ASSIGN(Rows rows, run_query(context_.libraries(), query, inputs_, rules_));
    Step& step = steps_.emplace_back(Step{&clause, std::move(rows)});
    if (clause.deletes) return {};
    Schema values = step.rows.schema;
    const bool updates = clause.when != When::only_in_source;
    if (updates) values.fields.resize(values.fields.size() - old_.schema.fields.size() - 1);
    const WriteRules rules = context_.rules_for(old_, merge_.evolves);
    WIDEN_ASSIGN(WritePlan plan, clause.is_star ? plan_merge_star(plan_.schema, source_, rules)
                                                : plan_merge(plan_.schema, source_, clause.columns, values, rules));
    if (updates) WIDEN_TRY(keep_old_values(step, values.fields.size(), plan));
    plan_.schema = std::move(plan.schema);
    plan_.changes.insert(plan_.changes.end(), plan.changes.begin(), plan.changes.end());
    step.assignments.insert(step.assignments.end(), plan.assignments.begin(), plan.assignments.end());
    return {};
  }

  Status mark_replaced(const RecordBatch& batch, const MergeClause& clause) {
    const auto is_matched = [](const MergeClause& other) { return other.when == When::matched; };
    const bool only_deletes = clause.deletes && !clause.condition &&
                              std::count_if(merge_.clauses.begin(), merge_.clauses.end(), is_matched) == 1;
    for (std::size_t i = 0; i < batch.rows(); ++i) {
      const bool is_first = changes_.take_out(batch.arrays.children.back().at<std::uint64_t>(i));
      if (!is_first && !only_deletes) {
        return input_error(errors::delta_multiple_source_row_matching_target_row_in_merge,
                           "Several rows of the source would change one row of the table",
                           "Keep one source row for each key");
      }
      deleted += clause.deletes && is_first ? 1U : 0U;
    }
    return {};
  }

  Status write() {
    for (Step& step : steps_) {
      const bool inserts = step.clause->when == When::only_in_source;
      Rows rows{step.rows.schema, [&]() -> Result<std::optional<RecordBatch>> {
                  Result<std::optional<RecordBatch>> batch = step.rows.next();
                  if (batch && *batch && !inserts) WIDEN_TRY(mark_replaced(**batch, *step.clause));
                  return batch;
                }};
      WIDEN_TRY(step.clause->deletes
                    ? drain(rows.next)
                    : change_.write(
                          assigned_rows(std::move(rows), step.assignments, change_.metadata.schema,
                                        inserts ? inserted : updated, {}, errors::delta_cast_overflow_in_table_write),
                          inserts ? RowsAre::added : RowsAre::updated));
    }
    return changes_.finish();
  }

  const SqlContext& context_;
  const MergeStatement& merge_;
  Transaction& change_;
  Metadata old_;
  RowChanges changes_;
  WritePlan plan_;
  QueryRules rules_;
  Schema source_;
  std::vector<QueryInput> inputs_;
  FromItem source_item_;
  FromItem target_item_;
  Expression place_;
  std::vector<Step> steps_;
};

}  // namespace

Answer run_merge(const SqlContext& context, const MergeStatement& statement, const std::vector<Relation>& relations) {
  Answer answer = std::optional<Rows>();
  const bool has_source = statement.source.has_value();
  const bool deletes = statement.clauses[0].deletes;
  const char* const operation = has_source ? "MERGE" : deletes ? "DELETE" : "UPDATE";
  const Status done = context.change_existing(statement.table, operation, [&](Transaction& change) {
    MergeRun attempt(context, statement, change);
    Status status = attempt.run(relations);
    if (has_source) {
      change.info.metrics = {{"numTargetRowsInserted", attempt.inserted},
                             {"numTargetRowsUpdated", attempt.updated},
                             {"numTargetRowsDeleted", attempt.deleted}};
    } else {
      change.info.metrics[deletes ? "numDeletedRows" : "numUpdatedRows"] = attempt.updated + attempt.deleted;
    }
    answer = counts({{"num_affected_rows", attempt.updated + attempt.deleted + attempt.inserted},
                     {"num_updated_rows", attempt.updated},
                     {"num_deleted_rows", attempt.deleted},
                     {"num_inserted_rows", attempt.inserted}});
    return status;
  });
  return done ? answer : done.error();
}

}}}  // namespace widen
