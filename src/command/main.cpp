// Runs a command, and gives its exit code.

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <optional>

#include "command_line.hpp"
#include "heap.hpp"
#include "io/locations.hpp"
#include "io/out_of_memory.hpp"
#include "output.hpp"
#include "plugins/modules.hpp"
#include "report.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace widen::tools { namespace {

int exit_code(const Status& status) {
  if (status) return 0;
  switch (status.error().kind) {
    case ErrorKind::bad_input:
      return 1;
    case ErrorKind::bad_usage:
      return 2;
    case ErrorKind::schema_evolved:
      return 3;
    case ErrorKind::new_columns:
      return 4;
    case ErrorKind::interrupted:
      return 128 + SIGINT;
  }
  return 1;
}

Status run_reported(const Invocation& asked, Report& report) {
  WIDEN_TRY(open_output(asked.arguments.output));
  Status status = report.open_file();
  const bool has_report = status.has_value();
  if (status) status = unless_out_of_memory([&] { return asked.command(asked.arguments, report); });
  if (!status) status = without_signatures(status.error());
  const Status written = has_report ? report.write_file(status) : Status();
  if (status) status = written;
  // What `diff` has printed is its whole answer.
  const Status closed = close_output(status || status.error().error_class == errors::schema_not_compatible);
  return status ? closed : status;
}

int run(int count, char** words) {
  const Invocation asked = parse_command_line(count, words);
  if (asked.command == nullptr) return asked.exit_code;
  Report report(asked.arguments);
  const Status status = run_reported(asked, report);
  report.finish(status);
  return exit_code(status);
}

}  // namespace
}  // namespace widen::tools

std::filesystem::path widen::tools::program_file() { return executable_file(); }

int main(int count, char** words) {
  widen::tools::keep_freed_memory();
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like a full disk.
  try {
    const int code = widen::tools::run(count, words);
    std::cout.flush();
    // All is written and closed. The AWS library, which comes with Arrow, would crash if it were shut down among the
    // static objects.
    if (!widen::tools::has_opened_arrow()) return code;
#ifdef __SANITIZE_ADDRESS__
    __lsan_do_leak_check();  // It would otherwise run among the static objects too.
#endif
    std::_Exit(code);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "widen: %s\n", widen::detail::printable(failure.what()).c_str());
    return 1;
  }
}
