// The commands that read files and keep no table.
#include <unistd.h>

#include <cstdlib>
#include <string_view>

#include "commands.hpp"
#include "output.hpp"
#include "report.hpp"
#include "request.hpp"
#include "widen/adapters/reader.hpp"

namespace widen::tools {
namespace {

/// Files that bring their own schema have no values to count or to cite.
Status print_own_schema(const Arguments& arguments, const detail::FileSet& set, Report& report) {
  if (arguments.explain)
    return detail::usage_error(errors::unsupported_option,
                               "These files state their types, so there is nothing to explain", "Leave out --explain");
  const Result<Evolution> step = detail::evolve_typed(set, {}, set.inputs.files);
  report.bar.stop();
  WIDEN_TRY(step);
  set.notify(step->warnings);
  return print(schema_text(step->schema, arguments.to));
}

Status print_explained(const Arguments& arguments, const Profile& profile, const Options& options) {
  const Result<std::vector<Explanation>> rows = explain(profile, options);
  WIDEN_TRY(rows);
  return print(explanation_table(*rows, arguments.explain));
}

}  // namespace

Status run_infer(const Arguments& arguments, Report& report) {
  Options defaults = preset(arguments);
  defaults.infer_column_types = defaults.either_json_layout = true;
  Result<ReadRequest> request = make_request(arguments, defaults, {"Reading"}, report);
  WIDEN_TRY(request);
  detail::FileSet set(*std::move(request));
  const Options& options = set.request.options;
  if (!options.schema_location.empty()) {
    return detail::usage_error(errors::unsupported_option, "infer keeps no schema, so it has no use for schemaLocation",
                               "Use widen read");
  }
  const bool is_table = arguments.to == "table";
  if (arguments.explain && !is_table)
    return detail::usage_error(errors::invalid_option_value, "--explain adds to the table", "Leave out --to");
  WIDEN_TRY(set.open());
  if (detail::is_typed(set.inputs.format)) return print_own_schema(arguments, set, report);
  using detail::Need;
  const Need need = arguments.explain ? Need::everything : is_table ? Need::advice : Need::type;
  const Result<Profile> found = set.profile(set.inputs.files, {need}, true);
  report.bar.stop();
  WIDEN_TRY(found);
  const Result<Inference> inference = infer(*found, options);
  WIDEN_TRY(inference);
  for (const std::string& warning : inference->warnings) report.add_notice(warning);
  WIDEN_TRY(is_table ? print_explained(arguments, *found, options)
                     : print(schema_text(inference->schema, arguments.to)));
  Summary summary;
  summary.rows = found->rows();
  summary.malformed = found->malformed();
  report.set_outcome(inference->schema, set.inputs.files.size(), summary, false);
  return {};
}

Status run_read(const Arguments& arguments, Report& report) {
  WIDEN_TRY(check_row_format(arguments.to));
  Result<ReadRequest> request = make_request(arguments, preset(arguments), {"Reading"}, report);
  WIDEN_TRY(request);
  if (arguments.to != "jsonl") request->limits.check_column = detail::check_arrow_depth;
  Result<Reader> reader = Reader::open(*std::move(request));
  WIDEN_TRY(reader);
  if (::isatty(STDOUT_FILENO) != 0) report.bar.stop();  // The rows themselves show the progress.
  Status status = print_rows({reader->schema(), [&] { return reader->next(); }}, arguments.to);
  report.set_outcome(reader->schema(), reader->files(), reader->summary(), true);
  return status;
}

}  // namespace widen::tools
