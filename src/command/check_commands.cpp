// The commands for CI, whose answer is their exit code.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "commands.hpp"
#include "delta/table.hpp"
#include "output.hpp"
#include "report.hpp"
#include "request.hpp"
#include "widen/adapters/delta.hpp"
#include "widen/adapters/reader.hpp"

namespace widen::tools {

namespace {

/// Schema JSON has the ending of data, so only its content tells it.
bool may_be_schema_json(const std::string& path) {
  constexpr std::uintmax_t largest = 64 << 20;
  std::error_code failure;
  return path.ends_with(".json") && std::filesystem::file_size(path, failure) < largest;
}

struct FoundSchema {
  Schema schema;
  bool is_inferred = false;
};

Result<FoundSchema> schema_at(const std::string& place, ReadRequest request) {
  const bool is_schema_file = place.starts_with('@') || place.ends_with(".ddl");
  if (is_schema_file || may_be_schema_json(place)) {
    const Result<Schema> written = read_schema_file(place.starts_with('@') ? place.substr(1) : place);
    if (written) return FoundSchema{*written};
    if (is_schema_file) return written.error();
  }
  WIDEN_ASSIGN(const std::optional<DeltaTable> table, table_at(place, request));
  if (table) return FoundSchema{table->schema()};
  WIDEN_ASSIGN(const bool is_folder, may_be_folder(place, request));
  WIDEN_ASSIGN(
      const std::optional<SchemaVersion> stored,
      is_folder ? SchemaStore(place, request.options, request.libraries).latest() : std::optional<SchemaVersion>());
  if (stored) return FoundSchema{stored->schema};
  request.paths = {place};
  WIDEN_ASSIGN(const FileInference found, infer_files(std::move(request)));
  return FoundSchema{found.schema, true};
}

/// The types that an input needs may be narrower than the table's, which then stay.
Status print_alterations(const Schema& before, const Schema& incoming, const std::string& table, SqlDialect dialect) {
  const Schema after = reconcile(before, incoming).schema;
  WIDEN_ASSIGN(const std::vector<std::string> statements, to_alter_table(before, after, table, dialect));
  for (const std::string& statement : statements) WIDEN_TRY(print(statement + "\n"));
  return {};
}

}  // namespace

Status run_check(const Arguments& arguments, Report& report) {
  constexpr std::size_t most_shown = 50;
  WIDEN_ASSIGN(ReadRequest request,
               make_request(arguments, Options::sniffing(), {"Reading", "Files", "Stores"}, report));
  request.options.either_json_layout = true;
  const Result<CheckOutcome> outcome = check_files(request, arguments.allows_new);
  report.bar.stop();
  WIDEN_TRY(outcome);
  const std::vector<Violation>& violations = outcome->violations;
  report.set_violations(outcome->files, outcome->summary, violations);
  const std::string read = counted(outcome->files, "file") + " with " + counted(outcome->summary.rows, "row");
  if (violations.empty()) report.say("no violation in " + read);
  if (violations.empty()) return {};
  for (std::size_t i = 0; i < std::min(violations.size(), most_shown); ++i) report.complain(violations[i].to_string());
  return Error{ErrorKind::bad_input, errors::schema_not_met, counted(violations.size(), "violation") + " in " + read,
               violations.size() > most_shown ? "--report lists them all" : ""};
}

Status run_diff(const Arguments& arguments, Report& report) {
  // An input is compared by the types that its values need, and not by types with room.
  Options defaults = Options::sniffing();
  defaults.headroom.suggest(arguments.sniffs);
  WIDEN_ASSIGN(const ReadRequest request, make_request(arguments, defaults, {"Reading", "Files", "Stores"}, report));
  WIDEN_ASSIGN(const FoundSchema before, schema_at(arguments.compared[0], request));
  const Result<FoundSchema> after = schema_at(arguments.compared[1], request);
  report.bar.stop();
  WIDEN_TRY(after);
  const std::optional<SqlDialect> dialect = dialect_named(arguments.to);
  std::uint64_t breaking = 0;
  for (const SchemaDifference& difference :
       compare_schemas(before.schema, after->schema, request.options, after->is_inferred)) {
    // Standard output may go to a database, and then has nothing but statements.
    if (!dialect) WIDEN_TRY(print(difference.text + (difference.is_compatible ? "\n" : " (breaks)\n")));
    if (dialect && !difference.is_compatible) report.complain(difference.text + " (breaks)");
    breaking += difference.is_compatible ? 0U : 1U;
  }
  if (breaking == 0)
    return dialect ? print_alterations(before.schema, after->schema, arguments.table_name, *dialect) : Status();
  return Error{ErrorKind::bad_input, errors::schema_not_compatible,
               "The new schema has " + counted(breaking, "change") + " beyond adding and widening"};
}

}  // namespace widen::tools
