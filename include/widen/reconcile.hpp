// What becomes of two schemas, and whether the second is compatible with the first.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "widen/options.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Tells which changes the held schema may undergo. By default it may get new fields and wider types.
struct ReconcilePolicy {
  bool adds_fields = true;  ///< This also lets a field that has had only nulls take a type.
  bool widens_types = true;

  bool relaxes_not_null = false;  ///< A field that the other side lacks, or has as nullable, becomes nullable.
  std::function<bool(const Change&)> allows{};  ///< If set, it is asked about each change that the flags allow.
};

/// Holds the schema that `reconcile` has made, how it has changed, and what it could not take.
struct Reconciled {
  /// Names a path at which the first schema does not take the second. `left` is VOID if the first lacks the field.
  struct Conflict {
    Path path;
    Type left;
    Type right;
  };

  Schema schema;
  /// A field that had only nulls is widened from VOID.
  std::vector<Change> changes;
  /// At these paths the incoming type does not widen to the one in `schema`, which has kept its own.
  std::vector<Conflict> conflicts;
};

/// Changes the held schema, as little as it must and as far as the policy allows, so that it takes the incoming one.
/// Names match in any letter case, new fields go last and are nullable, and a type becomes the `join` of the two. An
/// incoming field that has had only nulls fits anywhere.
WIDEN_API Reconciled reconcile(Schema held, const Schema& incoming, const ReconcilePolicy& policy = {});

namespace detail {

struct Merged {
  Schema schema;                ///< It is empty after a conflict.
  std::vector<Change> changes;  ///< They lead from the first schema to this one.
  std::optional<Reconciled::Conflict> conflict;

  explicit operator bool() const { return !conflict; }
};

/// The least schema that both widen to. New fields go last, and a field that one side lacks becomes nullable.
WIDEN_API Merged merge(const Schema& first, const Schema& second);

}  // namespace detail

/// Describes one difference that `compare_schemas` has found.
struct SchemaDifference {
  std::string text;           ///< It reads like `id: INT -> BIGINT`.
  bool is_compatible = true;  ///< It only adds or widens.
};

/// Lists how two schemas differ, as `widen diff` does. The rescue column is widen's own, and does not count. If `after`
/// is inferred from data, a type that the old one cannot hold stands for the join of both, so INT and `2.5` is a
/// widening.
WIDEN_API std::vector<SchemaDifference> compare_schemas(Schema before, Schema after, const Options& options = {},
                                                        bool is_inferred = false);

namespace detail {

using Conflict = Reconciled::Conflict;

}  // namespace detail

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/reconcile-inl.hpp"
#endif
