// The definitions of reconcile.hpp.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/reconcile.hpp"

#include "widen/detail/base/option_rules.hpp"
#include "widen/detail/rules/compatibility.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

class Reconciler {
 public:
  Reconciler(const ReconcilePolicy& policy, Reconciled& result) : policy_(policy), result_(result) {}

  void take_fields(std::vector<Field>& held, const std::vector<Field>& incoming) {
    TextMap<std::size_t> index = index_fields(held);
    std::vector<bool> is_shared(held.size() + incoming.size());
    for (const Field& field : incoming) {
      std::string folded = fold_case(field.name);
      if (const auto found = index.find(folded); found != index.end()) {
        is_shared[found->second] = true;
        take_field(held[found->second], field);
        continue;
      }
      const PathStep step(path_, field.name);
      if (try_change(policy_.adds_fields, {ChangeKind::added, path_, {}, field.type})) {
        index.emplace(std::move(folded), held.size());
        held.emplace_back(field).nullable = true;
      } else {
        result_.conflicts.push_back({path_, {}, field.type});
      }
    }
    for (std::size_t i = 0; i < held.size() && policy_.relaxes_not_null; ++i) held[i].nullable |= !is_shared[i];
  }

 private:
  void take_field(Field& held, const Field& incoming) {
    const PathStep step(path_, held.name);
    held.nullable |= policy_.relaxes_not_null && incoming.nullable;
    if (incoming.type == void_type || is_undecided(incoming)) return;
    // Whether or not it takes their type, an undecided column now gets values.
    const bool was_undecided = held.metadata.erase(undecided_key) != 0;
    if (held.type == void_type || (was_undecided && incoming.type != string)) {
      if (try_change(policy_.adds_fields, {ChangeKind::widened, path_, {}, incoming.type})) {
        held.type = incoming.type;
        return;
      }
    } else if (held.type.is_nested() && held.type.id() == incoming.type.id()) {
      return take_fields(held.type.fields, incoming.type.fields);
    } else if (const std::optional<Scalar> joined = join(held.type.scalar, incoming.type.scalar)) {
      if (*joined == held.type.scalar) return;
      if (try_change(policy_.widens_types, {ChangeKind::widened, path_, held.type, *joined})) {
        held.type = *joined;
        return;
      }
    }
    result_.conflicts.push_back({path_, held.type, incoming.type});
  }

  bool try_change(bool is_allowed, Change change) {
    if (!is_allowed || (policy_.allows && !policy_.allows(change))) return false;
    result_.changes.push_back(std::move(change));
    return true;
  }

  const ReconcilePolicy& policy_;
  Reconciled& result_;
  Path path_;
};

WIDEN_API Merged merge(const Schema& first, const Schema& second) {
  Reconciled both = reconcile(first, second, {.relaxes_not_null = true});
  if (!both.conflicts.empty()) return {{}, {}, std::move(both.conflicts[0])};
  std::vector<Change> changes = diff(first, both.schema);
  return {std::move(both.schema), std::move(changes), std::nullopt};
}

}  // namespace detail

WIDEN_API std::vector<SchemaDifference> compare_schemas(Schema before, Schema after, const Options& options,
                                                        bool is_inferred) {
  const std::string rescue = options.rescued_data_column.value_or(detail::default_rescue_column);
  for (Schema* schema : {&before, &after})
    std::erase_if(schema->fields, [&](const Field& field) { return field.name == rescue; });
  std::vector<SchemaDifference> found;
  Path path;
  detail::compare_fields(before.fields, after.fields, is_inferred, path, found);
  for (const Change& change : diff(before, after))
    found.push_back({change.to_string(), change.kind == Change::Kind::added || change.kind == Change::Kind::widened});
  return found;
}

WIDEN_API Reconciled reconcile(Schema held, const Schema& incoming, const ReconcilePolicy& policy) {
  Reconciled result{std::move(held), {}, {}};
  detail::Reconciler(policy, result).take_fields(result.schema.fields, incoming.fields);
  return result;
}

}}  // namespace widen
