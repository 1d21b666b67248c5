// The commands that work with a checkpoint.
#include <atomic>
#include <csignal>

#include "commands.hpp"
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

}  // namespace

Status run_load(const Arguments& arguments, Report& report) {
  std::chrono::milliseconds interval = std::chrono::seconds(1);
  if (const detail::Expectation expected =
          arguments.interval.empty() ? "" : detail::read_value(arguments.interval, interval);
      !expected.empty())
    return detail::usage_error(errors::invalid_option_value,
                               "--interval cannot be " + detail::cited(arguments.interval), "Give " + expected);
  Result<ReadRequest> read = make_request(arguments, preset(arguments), {"Reading", "Loader", "Table", "S3"}, report);
  WIDEN_TRY(read);
  read->stop = &stop_on_signals();
  Result<Loader> loader = Loader::open(arguments.source, arguments.table,
                                       {*std::move(read), [&](const LoadedBatch& batch) { report.add_batch(batch); },
                                        [&](const std::string& warning) { report.add_warning(warning); }});
  WIDEN_TRY(loader);
  report.expect_batches();
  return arguments.watch || !arguments.interval.empty() ? loader->watch(interval) : loader->run_once();
}

Status run_state(const Arguments& arguments, Report& report) {
  report.bar.stop();
  WIDEN_TRY(check_row_format(arguments.to));
  const Result<ReadRequest> request = make_request(arguments, {}, {"Loader", "S3"}, report);
  WIDEN_TRY(request);
  const Result<std::string> location = checkpoint_location(arguments.table, request->options);
  WIDEN_TRY(location);
  // As cloud_files_state does, it also takes the checkpoint itself.
  Result<std::shared_ptr<FileState>> state = inspect_checkpoint(arguments.table);
  if (!state || !request->options.checkpoint_location.empty()) state = inspect_checkpoint(*location);
  WIDEN_TRY(state);
  return print_rows(state_rows(*state), arguments.to);
}

}  // namespace widen::tools
