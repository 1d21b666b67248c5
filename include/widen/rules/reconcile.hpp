// What becomes of two schemas? This is the one answer, for merges, for writes to tables and for evolution.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "widen/types/change.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// A path at which the first schema does not take the second. `left` is VOID if the first lacks the field.
struct Conflict {
  Path path;
  Type left;
  Type right;
};

/// Which changes the held schema may undergo. The default allows all.
struct ReconcilePolicy {
  bool adds_fields = true;  ///< Also lets a field that has had only nulls take a type.
  bool widens_types = true;

  bool relaxes_not_null = false;  ///< A field that the other side lacks, or has as nullable, becomes nullable.
  std::function<bool(const Change&)> allows{};  ///< If set, it is asked about each change that the flags allow.
};

struct Reconciled {
  Schema schema;
  /// A field that had only nulls is widened from VOID.
  std::vector<Change> changes;
  /// Where the incoming type does not widen to the one in `schema`, which then has kept its own.
  std::vector<Conflict> conflicts;
};

/// Changes the held schema, as little as it must and as far as the policy allows, so that it takes the incoming one.
/// Names match in any letter case, new fields go last and are nullable, and a type becomes the `join` of the two. An
/// incoming field that has had only nulls fits anywhere.
WIDEN_API Reconciled reconcile(Schema held, const Schema& incoming, const ReconcilePolicy& policy = {});

struct Merged {
  Schema schema;                ///< Empty after a conflict.
  std::vector<Change> changes;  ///< From the first schema to this one.
  std::optional<Conflict> conflict;

  explicit operator bool() const { return !conflict; }
};

/// The least schema that both widen to. New fields go last, and a field that one side lacks becomes nullable.
WIDEN_API Merged merge(const Schema& first, const Schema& second);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/rules/reconcile_impl.hpp"
#endif
