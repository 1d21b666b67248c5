// Typed rows under another schema, against the same values as JSON; and retyped to it. Two schemas stand before the
// form feed, as DDL with a semicolon between them, and JSON Lines behind it.
#include "oracles/oracles.hpp"
#include "widen/detail/types/fields.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace widen;
  const testing::Trial trial = testing::trial_from(testing::as_text(bytes, size));
  const std::size_t cut = trial.earlier.find(';');
  const Result<Schema> from = parse_ddl(trial.earlier.substr(0, cut));
  Result<Schema> to = parse_ddl(trial.earlier.substr(cut + 1));
  if (!from || !to) return 0;
  // Only the options that bear on a cast; the others would change how the JSON is parsed.
  Options options = Options::automatic();
  options.reader_case_sensitive = trial.options.reader_case_sensitive;
  options.schema_evolution_mode = trial.options.schema_evolution_mode;
  if (trial.options.time_zone == "+02:00") options.time_zone = "+02:00";
  std::string fault = oracles::compare_cast_with_json(trial.data, *from, *to, options);
  if (Result<RecordBatch> rows = convert<Json>(trial.data, *from, Options::automatic())) {
    const std::string lost =
        oracles::retype_and_compare(*rows, trial.earlier.substr(cut + 1), FileFormat::json, Options::automatic());
    // JSON spells bytes as base64, and a large float by its shortest digits, so the same value may look like another.
    const std::string types = to_ddl(*from) + to_ddl(*to);
    const auto has = [&](const char* type) { return types.find(type) != std::string::npos; };
    if (!has("BINARY") && !has("FLOAT") && !has("DOUBLE")) fault += lost;
  }
  for (Field& field : to->fields) detail::declare(field);
  return testing::verdict(fault + oracles::compare_cast_with_json(trial.data, *from, *to, options));
}
