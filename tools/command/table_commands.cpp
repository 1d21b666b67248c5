// The commands that take a table or a schema location, and only look at it or maintain it.
#include "commands.hpp"
#include "output.hpp"
#include "report.hpp"
#include "request.hpp"
#include "widen/adapters/delta.hpp"

namespace widen::tools {
namespace {

Result<DeltaTable> open_table(const Arguments& arguments, Report& report) {
  const Result<ReadRequest> request = make_request(arguments, {}, {"S3"}, report);
  WIDEN_TRY(request);
  Result<DeltaTable> table = DeltaTable::open(arguments.table, request->options, request->libraries);
  if (table) table->on_notice = request->on_notice;
  return table;
}

Result<std::vector<SchemaVersion>> stored_versions(const std::string& location, bool wants_all) {
  const SchemaStore store(location);
  const Result<std::optional<SchemaVersion>> latest = store.latest();
  WIDEN_TRY(latest);
  if (!*latest)
    return Error{ErrorKind::bad_input, errors::path_not_found, "No schema is stored here",
                 "Give a Delta table, or the folder that a read had as its schemaLocation", location};
  std::vector<SchemaVersion> versions;
  for (std::uint64_t number = wants_all ? 0 : (*latest)->number; number <= (*latest)->number; ++number) {
    Result<SchemaVersion> version = store.load(number);
    WIDEN_TRY(version);
    versions.push_back(*std::move(version));
  }
  return versions;
}

}  // namespace

Status run_schema(const Arguments& arguments, Report& report) {
  const Result<DeltaTable> table = open_table(arguments, report);
  WIDEN_TRY(table);
  if (table->version() >= 0 && !arguments.history) return print(schema_text(table->schema(), arguments.to));
  const Result<std::vector<SchemaVersion>> versions =
      table->version() >= 0 ? table->schema_history() : stored_versions(arguments.table, arguments.history);
  WIDEN_TRY(versions);
  for (const SchemaVersion& version : *versions) {
    std::string text = schema_text(version.schema, arguments.to);
    if (arguments.history && arguments.to == "table") {
      text = "version " + std::to_string(version.number) + "\n" + (&version == &versions->front() ? text : "");
      for (const std::string& change : version.changes) text += printable(change) + "\n";
      if (&version != &versions->back()) text += "\n";
    }
    WIDEN_TRY(print(text));
  }
  return {};
}

Status run_cat(const Arguments& arguments, Report& report) {
  report.bar.stop();
  WIDEN_TRY(check_row_format(arguments.to));
  Result<DeltaTable> table = open_table(arguments, report);
  WIDEN_TRY(table);
  const Result<Rows> rows = table->scan();
  WIDEN_TRY(rows);
  return print_rows(*rows, arguments.to);
}

Status run_rewrite(const Arguments& arguments, Report& report) {
  report.bar.stop();
  Result<DeltaTable> table = open_table(arguments, report);
  WIDEN_TRY(table);
  const Result<std::uint64_t> files = table->rewrite();
  WIDEN_TRY(files);
  report.say(counted(*files, "file") + " rewritten; the table does not have the typeWidening feature");
  return {};
}

}  // namespace widen::tools
