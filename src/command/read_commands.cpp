// The commands that read files and keep no table.
#include <cstdlib>
#include <string_view>

#include "commands.hpp"
#include "io/option_groups.hpp"
#include "output.hpp"
#include "read/output_limits.hpp"
#include "read/preset.hpp"
#include "report.hpp"
#include "request.hpp"
#include "widen/adapters/reader.hpp"
#include "widen/convert.hpp"
#include "widen/detail/sniff/explanation_table.hpp"

namespace widen::tools {
Status run_infer(const Arguments& arguments, Report& report) {
  WIDEN_ASSIGN(ReadRequest request,
               make_request(arguments, Options::sniffing(), {"Reading", "Files", "Stores"}, report));
  request.options.infer_column_types.suggest(true);
  request.options.either_json_layout = true;
  const bool is_table = arguments.to == "table";
  if (arguments.explain && !is_table)
    return Error{ErrorKind::bad_usage, errors::invalid_option_value, "--explain adds to the table", "Leave out --to"};
  // The table has the advice for a column in its line.
  report.shows_advice_on_columns = !is_table;
  const Result<FileInference> found = infer_files(request, arguments.explain ? ProfileDepth::everything
                                                           : is_table        ? ProfileDepth::advice
                                                                             : ProfileDepth::types);
  report.bar.stop();
  report.flush_advice();
  WIDEN_TRY(found);
  if (arguments.explain && !found->profile)
    return Error{ErrorKind::bad_usage, errors::unsupported_option,
                 "These files state their types, so there is nothing to explain", "Leave out --explain"};
  for (const std::string& warning : found->warnings) report.add_notice(warning);
  // That table is for the rows of `read --to csv`, which end with their rescued data.
  const Schema shown = arguments.to == "postgres" ? row_schema(found->schema, request.options) : found->schema;
  if (!found->profile) return print_schema(shown, arguments);

  WIDEN_TRY(apply_recipe(request.options, found->recipe));
  WIDEN_ASSIGN(const std::vector<Explanation> rows,
               is_table ? explain(*found->profile, request.options) : std::vector<Explanation>());
  WIDEN_TRY(is_table ? print(explanation_table(rows, arguments.explain)) : print_schema(shown, arguments));
  Summary summary;
  summary.rows = found->profile->rows();
  summary.malformed = found->profile->malformed();
  summary.passed_over = found->profile->passed_over();
  report.set_outcome(found->schema, found->files, summary, false);
  return {};
}

Status run_sniff(const Arguments& arguments, Report& report) {
  WIDEN_ASSIGN(const ReadRequest request,
               make_request(arguments, Options::sniffing(), {"Reading", "Files", "Stores"}, report));
  const Result<FileInference> found = infer_files(request);
  report.bar.stop();
  report.flush_advice();
  WIDEN_TRY(found);
  Recipe recipe = found->profile ? found->recipe : recipe_of(request.options);

  // What else was given about reading goes along, so that the file is enough. Keys to a store never do.
  WIDEN_ASSIGN(const Recipe given, settings_of(arguments));
  for (const Setting& setting : given) {
    Options alone;
    if (set_option(alone, setting.name, setting.value, options_in({"Reading"})) && recipe_of(alone).empty())
      recipe.push_back(setting);
  }
  return print_json(to_json(recipe) + "\n");
}

Status run_read(const Arguments& arguments, Report& report) {
  WIDEN_TRY(check_row_format(arguments.to));
  WIDEN_ASSIGN(ReadRequest request, make_request(arguments, Options::usual(Preset::databricks),
                                                 {"Reading", "Files", "Stores", "Output"}, report));
  if (arguments.to == "arrow" || arguments.to == "parquet") request.limits = arrow_limits();
  if (arguments.limit != UINT64_MAX) adapter_options(request.options).files.max_buffered_bytes.suggest(0);
  WIDEN_ASSIGN(const std::string warning, preset_warning(request.options, request.libraries));
  if (!warning.empty()) report.add_warning(warning);
  WIDEN_ASSIGN(Reader reader, Reader::open(request));
  report.flush_advice();
  if (prints_to_terminal()) report.bar.stop();  // The rows themselves show the progress.
  Status status = print_rows({reader.schema(), [&] { return reader.next(); }}, arguments, request.options);
  Summary summary = reader.summary();
  if (summary.rows > arguments.limit) {
    if (summary.rescued + summary.dropped + summary.malformed + summary.null_markers != 0)
      report.add_notice("--limit has ended the read. The counts of values are those of the first " +
                        counted(summary.rows, "row"));
    summary.rows = arguments.limit;
  }
  report.set_outcome(reader.schema(), reader.files(), summary, true);
  return status;
}

}  // namespace widen::tools
