
#include "widen/reconcile.hpp"
#include "support.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen::test { namespace {

/// The schema, and then each change and conflict.
std::string reconciled(const Schema& held, const char* incoming, const ReconcilePolicy& policy = {}) {
  const Reconciled result = reconcile(held, must(parse_ddl(incoming)), policy);
  std::string text = to_ddl(result.schema);
  for (const Change& change : result.changes) text += "; " + change.to_string();
  for (const Conflict& conflict : result.conflicts)
    text += "; not " + path_text(conflict.path) + " " + to_ddl(conflict.right);
  return text;
}

TEST_CASE("a policy says which changes are made, and the others are conflicts") {
  const Schema held = must(parse_ddl("a INT NOT NULL, s ARRAY<STRUCT<x: DATE>>"));
  const char* const incoming = "A BIGINT, s ARRAY<STRUCT<x: INT, y: INT>>";
  CHECK(reconciled(held, incoming) ==
        "a BIGINT NOT NULL, s ARRAY<STRUCT<x: DATE, y: INT>>; a: INT -> BIGINT; s.element.y: new INT; not s.element.x "
        "INT");
  CHECK(reconciled(held, incoming, {.adds_fields = false, .widens_types = false}) ==
        to_ddl(held) + "; not a BIGINT; not s.element.x INT; not s.element.y INT");
  CHECK(reconciled(held, "a TINYINT", {.relaxes_not_null = true}) == "a INT, s ARRAY<STRUCT<x: DATE>>");
  CHECK(reconciled(held, "a BIGINT, b INT", {.allows = [](const Change& change) { return change.path[0] == "b"; }}) ==
        to_ddl(held) + ", b INT; b: new INT; not a BIGINT");
}

TEST_CASE("a column that has had only nulls fits any other, and takes any type") {
  const Schema undecided{{{"v", string, true, {{detail::undecided_key, "true"}}}}};
  const Schema numbers = must(parse_ddl("v INT"));
  CHECK(reconciled(undecided, "v INT") == "v INT; v: VOID -> INT");
  CHECK(reconciled(undecided, "v INT", {.adds_fields = false}) == "v STRING; not v INT");
  CHECK(merge(numbers, undecided).schema == numbers);
  CHECK(merge(undecided, numbers).schema == numbers);
}

}  // namespace
}  // namespace widen::test
