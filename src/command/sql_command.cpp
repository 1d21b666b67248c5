// The command that runs SQL.
#include "commands.hpp"
#include "files.hpp"
#include "output.hpp"
#include "report.hpp"
#include "request.hpp"
#include "widen/adapters/sql.hpp"

namespace widen::tools {
namespace {

Result<std::string> script_of(const Arguments& arguments) {
  if (arguments.script_file.empty()) return arguments.statements;
  return read_text(arguments.script_file == "-" ? "/dev/stdin" : arguments.script_file);
}

}  // namespace

Status run_sql(const Arguments& arguments, Report& report) {
  report.bar.stop();
  WIDEN_TRY(check_row_format(arguments.to));
  WIDEN_ASSIGN(const std::string script, script_of(arguments));
  WIDEN_ASSIGN(ReadRequest read, plain_request(arguments, {}, report));
  SqlRequest request;
  request.read = std::move(read);
  request.on_batch = [&](const LoadedBatch& batch) { report.add_batch(batch); };
  request.on_warning = [&](const std::string& warning) { report.add_warning(warning); };
  request.warehouse = arguments.warehouse;
  SqlSession session(std::move(request));
  WIDEN_ASSIGN(const Recipe settings, settings_of(arguments));
  Options of_output;
  for (const Setting& setting : settings)
    WIDEN_TRY(fold_case(setting.name) == "formulas" ? set_option(of_output, setting.name, setting.value)
                                                    : session.set(setting.name, setting.value));

  Status status = session.run(script, [&](const Rows& rows, bool is_last) {
    // A stream of Arrow, a Parquet file and a CSV file have room for one result.
    return is_last || arguments.to == "jsonl" || arguments.to == "table"
               ? print_rows(rows, arguments, of_output)
               : for_each_batch(rows.next, [](const RecordBatch&) { return Status(); });
  });
  if (status || status.error().line == 0 || !status.error().file.empty()) return status;
  Error in_script = status.error();
  in_script.file = arguments.script_file;
  return in_script;
}

}  // namespace widen::tools
