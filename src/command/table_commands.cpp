// The commands that take a table or a schema location, and only look at it or maintain it.
#include "commands.hpp"
#include "delta/table.hpp"
#include "output.hpp"
#include "report.hpp"
#include "request.hpp"
#include "retype_options.hpp"
#include "widen/adapters/delta.hpp"

namespace widen::tools {
namespace {

Result<DeltaTable> open_table(const Arguments& arguments, Report& report, const Options& defaults = {},
                              std::initializer_list<std::string_view> groups = {"Stores"}) {
  WIDEN_ASSIGN(const ReadRequest request, make_request(arguments, defaults, groups, report));
  Result<DeltaTable> table = DeltaTable::open(arguments.table, request.options, request.libraries);
  if (table) table->on_notice = [&report](const std::string& warning) { report.add_warning(warning); };
  return table;
}

Result<std::vector<SchemaVersion>> stored_versions(const Arguments& arguments, const ReadRequest& request) {
  const SchemaStore store(arguments.table, request.options, request.libraries);
  WIDEN_ASSIGN(const std::optional<SchemaVersion> latest, store.latest());
  if (!latest)
    return Error{ErrorKind::bad_input, errors::path_not_found, "No schema is stored here",
                 "Give a Delta table, or the folder that a read had as its schemaLocation", arguments.table};
  std::vector<SchemaVersion> versions;
  for (std::uint64_t number = arguments.history ? 0 : latest->number; number <= latest->number; ++number) {
    WIDEN_ASSIGN(SchemaVersion version, store.load(number));
    versions.push_back(std::move(version));
  }
  return versions;
}

}  // namespace

Status run_schema(const Arguments& arguments, Report& report) {
  WIDEN_ASSIGN(const ReadRequest request, make_request(arguments, {}, {"Stores"}, report));
  WIDEN_ASSIGN(const DeltaTable table, DeltaTable::open(arguments.table, request.options, request.libraries));
  if (table.version() >= 0 && !arguments.history) return print_schema(table.schema(), arguments);
  WIDEN_ASSIGN(const std::vector<SchemaVersion> versions,
               table.version() >= 0 ? table.schema_history() : stored_versions(arguments, request));
  for (const SchemaVersion& version : versions) {
    WIDEN_ASSIGN(const std::string whole, schema_text(version.schema, arguments));
    std::string text = whole;
    if (arguments.history && arguments.to == "table") {
      text = "version " + std::to_string(version.number) + "\n" + (&version == &versions.front() ? text : "");
      for (const std::string& change : version.changes) text += printable(change) + "\n";
      if (&version != &versions.back()) text += "\n";
    }
    WIDEN_TRY(print_json(text));
  }
  return {};
}

Status run_cat(const Arguments& arguments, Report& report) {
  report.bar.stop();
  WIDEN_TRY(check_row_format(arguments.to));
  WIDEN_ASSIGN(DeltaTable table, open_table(arguments, report, {}, {"Stores", "Output"}));
  WIDEN_ASSIGN(const Rows rows, table.scan());
  return print_rows(rows, arguments, options_of(table));
}

Status run_retype(const Arguments& arguments, Report& report) {
  report.bar.stop();
  WIDEN_ASSIGN(DeltaTable table, open_table(arguments, report, Options::automatic(), retype_options));
  WIDEN_ASSIGN(const RetypeOutcome done, table.retype(arguments.ddl));
  for (const Change& change : done.changes) report.add_change(change);
  const RetypeCounts& counts = done.counts;
  report.say(counted(done.files, "file") + " rewritten; " + counted(counts.taken_back, "value") + " taken back, " +
             std::to_string(counts.rescued) + " newly rescued, " + std::to_string(counts.left) + " still rescued" +
             (counts.null_markers == 0 ? "" : ", " + counted(counts.null_markers, "null marker")));
  return {};
}

Status run_rewrite(const Arguments& arguments, Report& report) {
  report.bar.stop();
  WIDEN_ASSIGN(DeltaTable table, open_table(arguments, report));
  WIDEN_ASSIGN(const std::uint64_t files, table.rewrite());
  report.say(counted(files, "file") + " rewritten; the table does not have the typeWidening feature");
  return {};
}

}  // namespace widen::tools
