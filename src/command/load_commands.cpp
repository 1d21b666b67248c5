// The commands that work with a checkpoint.
#include <atomic>
#include <csignal>

#include "commands.hpp"
#include "io/durations.hpp"
#include "loader/loader.hpp"
#include "loader/state_rows.hpp"
#include "output.hpp"
#include "report.hpp"
#include "request.hpp"
#include "widen/adapters/loader.hpp"

namespace widen::tools {
namespace {

/// The first Ctrl-C or SIGTERM asks for a stop, and the second ends the process at once.
const std::atomic<bool>& stop_on_signals() {
  static std::atomic<bool> stop = false;
  struct sigaction action {};
  action.sa_handler = [](int) { stop = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
  return stop;
}

Status forget(const std::string& checkpoint, const std::string& pattern, const ReadRequest& request, Report& report) {
  WIDEN_ASSIGN(const std::shared_ptr<FileState> state, lock_checkpoint(checkpoint, request));
  WIDEN_ASSIGN(const std::vector<std::string> paths, forget_files(*state, pattern));
  for (const std::string& path : paths) report.say("forgot " + printable(path));
  report.say("the next load takes " + counted(paths.size(), "file") +
             " as new; rows that the table still has from them would be there twice");
  return {};
}

}  // namespace

Status run_load(const Arguments& arguments, Report& report) {
  std::chrono::milliseconds interval = std::chrono::seconds(1);
  const std::string expected = arguments.interval.empty() ? "" : detail::read_duration(arguments.interval, interval);
  if (!expected.empty()) return detail::invalid_value("--interval", json_string(arguments.interval), expected);
  WIDEN_ASSIGN(ReadRequest read, make_request(arguments, Options::usual(Preset::databricks),
                                              {"Reading", "Files", "Loader", "Table", "Stores"}, report));
  read.stop = &stop_on_signals();
  WIDEN_ASSIGN(Loader loader, Loader::open(arguments.source, arguments.table,
                                           {std::move(read), [&](const LoadedBatch& batch) { report.add_batch(batch); },
                                            [&](const std::string& warning) { report.add_warning(warning); }}));
  report.expect_batches(arguments.source, arguments.table);
  return arguments.watch ? loader.watch(interval) : loader.run_once();
}

Status run_state(const Arguments& arguments, Report& report) {
  report.bar.stop();
  WIDEN_TRY(check_row_format(arguments.to));
  WIDEN_ASSIGN(const ReadRequest request, make_request(arguments, {}, {"Files", "Loader", "Stores", "Output"}, report));
  WIDEN_ASSIGN(const InspectedLoads loads, inspect_loads(arguments.table, request));
  if (arguments.forgotten) return forget(loads.checkpoint, *arguments.forgotten, request, report);
  WIDEN_ASSIGN(const Rows rows, state_rows_with_reasons(loads.state));
  return print_rows(rows, arguments, request.options);
}

}  // namespace widen::tools
