// The readers of DDL, hints and schema JSON: what they accept is printed, and reads back the same.
#include "oracles/oracles.hpp"
#include "widen/detail/types/hints.hpp"
#include "widen/reconcile.hpp"
#include "widen/schema_json.hpp"
#include "widen/testing/trial.hpp"

namespace {

using namespace widen;

std::string check_schema(const Schema& schema) {
  const Result<Schema> from_json = parse_schema_json(to_json(schema));
  if (!from_json || to_ddl(*from_json) != to_ddl(schema)) return "the JSON does not read back: " + to_json(schema);
  const Result<Schema> from_ddl = parse_ddl(to_ddl(schema));
  if (!from_ddl || !diff(schema, *from_ddl).empty()) return "the DDL does not read back: " + to_ddl(schema);
  const detail::Merged merged = detail::merge(schema, schema);
  return merged && merged.schema == schema && merged.changes.empty() ? "" : "merging a schema with itself changes it";
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const testing::Trial trial = testing::trial_from(testing::as_text(bytes, size));
  Result<Schema> schema = trial.data.starts_with('{') ? parse_schema_json(trial.data) : parse_ddl(trial.data);
  if (!schema) return 0;
  if (const auto hints = detail::parse_hints(trial.earlier)) detail::apply_hints(*schema, *hints);
  return testing::verdict(check_schema(*schema));
}
