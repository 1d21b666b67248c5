// The command line and the exit codes.
#include <fcntl.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <new>
#include <optional>

#include "commands.hpp"
#include "files.hpp"
#include "heap.hpp"
#include "instruction_set.hpp"
#include "modules.hpp"
#include "option_help.hpp"
#include "output.hpp"
#include "report.hpp"

#include "widen/base/escape.hpp"
#include "widen/simd/instruction_sets.hpp"

namespace widen::tools { namespace {

constexpr int usage_code = 2;

int exit_code(const Status& status) {
  if (status) return 0;
  return status.error().kind == ErrorKind::interrupted ? 128 + SIGINT : static_cast<int>(status.error().kind) + 1;
}

void prepare_memory() {
  keep_freed_memory();
  std::set_new_handler([] {
    std::fputs("widen: [OUT_OF_MEMORY] The input needs more memory than there is. Lower maxRecordSize or --threads.\n",
               stderr);
    std::_Exit(1);
  });
}

using Command = Status (*)(const Arguments&, Report&);

class CommandLine {
 public:
  CLI::App app{"Infers the schema of CSV, JSON and XML, widens it as data drifts, and rescues what fits no column.",
               "widen"};
  Arguments arguments;

  CommandLine() {
    app.require_subcommand(1);
    app.set_version_flag("--version", [] {
      Options options;
      const Result<std::string_view> chosen = choose_instruction_set(options);
      return "widen " + std::string(library_version) + " (" + (chosen ? std::string(*chosen) : chosen.error().message) +
             ")";
    });
    app.footer(
        "Exit codes: 0 done; 1 bad input or a refused write; 2 wrong usage;\n3 the schema evolved, run again; 4 a new "
        "column under failOnNewColumns.");
    add_file_commands();
    add_table_commands();
    add_sql_command();
    CLI::App* const options = app.add_subcommand("options", "List the options of -o");
    options->add_flag("--markdown", arguments.markdown, "As the page of the manual");
    commands_[options] = [](const Arguments& given, Report&) {
      return print(given.markdown ? option_page() : option_help());
    };
  }

  Command chosen() const { return commands_.at(app.get_subcommands().front()); }
  bool takes_many_options() const {
    return app.got_subcommand("infer") || app.got_subcommand("sniff") || app.got_subcommand("read") ||
           app.got_subcommand("load");
  }

 private:
  void add_file_commands() {
    const char* const about_paths = "A file, a folder or a glob, local or in s3://; or - for standard input";
    CLI::App* const infer = add("infer", "Print the schema of all the records", run_infer);
    infer->add_option("PATH", arguments.paths, about_paths)->required();
    add_reading_flags(infer);
    add_format(infer, {"table", "ddl", "spark"});
    infer->add_flag("--explain", arguments.explain, "Show the value and place that forced each type");

    CLI::App* const sniff = add("sniff", "Print the options that read these files, as a file for --config", run_sniff);
    sniff->add_option("PATH", arguments.paths, about_paths)->required();
    add_reading_flags(sniff);

    CLI::App* const read = add("read", "Write typed rows and rescued data to standard output", run_read);
    read->add_option("PATH", arguments.paths, about_paths)->required();
    add_reading_flags(read);
    add_schema_flag(read);
    add_format(read, {"jsonl", "arrow", "parquet"});

    CLI::App* const load = add("load", "Load the files not yet loaded into a Delta table, exactly once", run_load);
    load->add_option("SOURCE", arguments.source, "A folder, a glob or a file; local, or in s3://")->required();
    add_table(load, "The table's folder; the first load makes it");
    add_reading_flags(load);
    add_schema_flag(load);
    load->add_flag("--watch", arguments.watch, "Go on loading what arrives, until Ctrl-C");
    load->add_option("--interval", arguments.interval, "Watch, with this time between rounds; default: 1 second");
  }

  void add_table_commands() {
    CLI::App* const schema = add("schema", "Print the schema of a Delta table or a schema location", run_schema);
    add_table(schema, "The table, or the schema location");
    add_format(schema, {"table", "ddl", "spark"});
    schema->add_flag("--history", arguments.history, "Show every version");

    CLI::App* const state = add("state", "Write a row for each file that the loader has found", run_state);
    add_table(state, "The table, or the checkpoint");
    add_format(state, {"jsonl", "arrow", "parquet"});

    CLI::App* const cat = add("cat", "Write a Delta table's rows to standard output", run_cat);
    add_table(cat, "The table");
    add_format(cat, {"jsonl", "arrow", "parquet"});

    add_table(
        add("rewrite", "Write old files again in the current types, and drop the typeWidening feature", run_rewrite),
        "The table");
  }

  void add_sql_command() {
    CLI::App* const sql = add("sql", "Run COPY INTO, INSERT, MERGE, CREATE, ALTER or SELECT on Delta tables", run_sql);
    CLI::App* const script = sql->add_option_group("Statements")->require_option(1);
    script->add_option("STATEMENTS", arguments.statements, "Separated by semicolons");
    script->add_option("-f,--file", arguments.script_file, "A file that has them, or - for standard input");
    sql->add_option("--warehouse", arguments.warehouse, "The folder in which the table a.b.c is a/b/c");
    add_threads_flag(sql);
    add_format(sql, {"jsonl", "arrow", "parquet"});
  }

  void add_threads_flag(CLI::App* command) {
    command->add_option("--threads", arguments.threads, "Default: all cores")->check(CLI::Range(1, 1024));
  }

  CLI::App* add(const char* name, const char* description, Command action) {
    CLI::App* const command = app.add_subcommand(name, description);
    command->add_option("-o,--option", arguments.options, "An option as key=value; may be repeated")
        ->allow_extra_args(false);
    command->add_option("--config", arguments.config, "A JSON object of options, as widen sniff prints it; an -o wins");
    command->add_flag("-q,--quiet", arguments.quiet, "Tell only of errors and of dropped, skipped or malformed data");
    commands_[command] = action;
    return command;
  }

  void add_table(CLI::App* command, const char* description) {
    command->add_option("TABLE", arguments.table, description)->required();
  }

  void add_reading_flags(CLI::App* command) {
    command->add_flag("--sniff", arguments.sniffs,
                      "The recommended preset: --auto, and each reading that the input proves");
    command->add_flag("--auto", arguments.automatic,
                      "Infer types from the text as it stands, widen them, and never stop");
    add_threads_flag(command);
    command->add_option("--report", arguments.report, "Write the changes and the summary to this file as JSON");
  }

  void add_schema_flag(CLI::App* command) {
    command->add_option_function<std::string>(
        "--schema", [this](const std::string& ddl) { arguments.schema = ddl; },
        "A given schema, such as 'id INT, name STRING'");
  }

  void add_format(CLI::App* command, const std::vector<std::string>& formats) {
    command->add_option("--to", arguments.to, "Default: " + formats[0])
        ->transform(CLI::IsMember(formats, CLI::ignore_case));
    command->preparse_callback([this, first = formats[0]](std::size_t) { arguments.to = first; });
  }

  std::map<const CLI::App*, Command> commands_;
};

Status replace_text(int file, const std::string& path, const std::string& text) {
  // EINVAL means a pipe or a terminal, which has no old text.
  if (::ftruncate(file, 0) != 0 && errno != EINVAL) return failure_to("write it", path);
  WIDEN_TRY(write_all(file, text, path));
  return close_written(file, path);
}

Status run_reported(const Arguments& arguments, Command command, Report& report) {
  if (arguments.report.empty()) return command(arguments, report);
  // Opened first, so that a bad path is refused before the schema evolves.
  const int file = ::open(arguments.report.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) return failure_to("open it", arguments.report);
  const Status status = command(arguments, report);
  const Status written = replace_text(file, arguments.report, report.to_json(status));
  return status ? written : status;
}

int run(int count, char** words) {
  CommandLine line;
  try {
    line.app.parse(count, words);
  } catch (const CLI::CallForHelp& request) {
    line.app.exit(request);
    std::cout.flush();
    return line.takes_many_options() ? exit_code(print(option_help())) : 0;
  } catch (const CLI::ParseError& error) {
    return line.app.exit(error) == 0 ? 0 : usage_code;
  }
  Report report(line.arguments.quiet, !line.arguments.report.empty());
  Status status = run_reported(line.arguments, line.chosen(), report);
  if (status) status = close_output();
  report.finish(status);
  return exit_code(status);
}

}  // namespace
}  // namespace widen::tools

int main(int count, char** words) {
  widen::tools::prepare_memory();
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like a full disk.
  try {
    const int code = widen::tools::run(count, words);
    std::cout.flush();
    // All is written and closed. The AWS library, which comes with Arrow, would crash if it were shut down among the
    // static objects.
    if (widen::tools::has_opened_arrow()) std::_Exit(code);
    return code;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "widen: %s\n", widen::printable(failure.what()).c_str());
    return 1;
  }
}
