#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "command/endings.hpp"
#include "command_line.hpp"
#include "instruction_set.hpp"
#include "io/option_groups.hpp"
#include "option_help.hpp"
#include "output.hpp"
#include "widen/detail/base/text.hpp"
#include "widen/detail/simd/instruction_sets.hpp"

namespace widen::tools {

namespace {

constexpr int usage_code = 2;

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", [] {
      Options options;
      const Result<std::string_view> chosen = choose_instruction_set(options);
      return "widen " + std::string(library_version) + " (" + (chosen ? std::string(*chosen) : chosen.error().message) +
             ")";
    });
    add_file_commands();
    add_load_commands();
    add_table_commands();
    add_sql_command();
    add_check_commands();
    add_generate_command();
    CLI::App* const options = app_.add_subcommand("options", "List the options of -o");
    options->add_flag("--markdown", arguments_.markdown, "As the page of the manual");
    commands_[options] = {"options | less", [](const Arguments& given, Report&) {
                            return print(given.markdown ? option_page() : option_help());
                          }};
    app_.footer(
        "Exit codes: 0 done; 1 bad input or a refused write; 2 wrong usage;\n3 the schema evolved, run again; 4 a new "
        "column under failOnNewColumns.");
  }

  Invocation parse(int count, char** words) {
    if (has_stray_key(count, words)) return {nullptr, {}, usage_code};
    std::vector<const char*> all(words, words + count);
    if (count > 1 && words[1][0] != '-' && !is_command(words[1])) {
      if (!is_path(words[1])) return refuse_command(words[1]);
      all.insert(all.begin() + 1, "describe");
    }
    try {
      app_.parse(static_cast<int>(all.size()), all.data());
    } catch (const CLI::CallForHelp& request) {
      const std::vector<CLI::App*> chosen = app_.get_subcommands();
      std::cout << "Example: widen " << (chosen.empty() ? "load landing orders" : commands_.at(chosen[0]).example)
                << "\n\n";
      return {nullptr, {}, app_.exit(request)};
    } catch (const CLI::ExtrasError&) {
      std::cerr << "widen: " << unexpected_words() << "\n";
      return {nullptr, {}, usage_code};
    } catch (const CLI::ParseError& error) {
      return {nullptr, {}, app_.exit(error) == 0 ? 0 : usage_code};
    }
    const Entry& chosen = commands_.at(app_.get_subcommands().front());
    if (arguments_.to.empty()) arguments_.to = chosen.prints_rows ? usual_row_format(chosen) : chosen.usual_format;
    if (const std::string problem = problem_of_ending(arguments_.output, arguments_.to); !problem.empty()) {
      std::cerr << "widen: " << printable(problem) << "\n";
      return {nullptr, {}, usage_code};
    }
    arguments_.watch = arguments_.watch || !arguments_.interval.empty();
    return {chosen.command, arguments_};
  }

 private:
  struct Entry {
    const char* example = "";
    Command command = nullptr;
    const char* usual_format = "table";  ///< It holds where neither --to, --output nor a terminal tells another.
    bool prints_rows = false;
  };

  std::vector<std::string> command_names() const {
    std::vector<std::string> names;
    for (const CLI::App* command : app_.get_subcommands({})) names.push_back(command->get_name());
    return names;
  }

  bool is_command(const std::string& word) const { return std::ranges::count(command_names(), word) != 0; }

  static bool is_path(const std::string& word) {
    std::error_code unknown;
    return word.find_first_of("./*") != std::string::npos || std::filesystem::exists(word, unknown);
  }

  Invocation refuse_command(const std::string& word) const {
    std::cerr << "widen: There is no command " << printable(json_string(word)) << ". Did you mean `widen "
              << (word == "help" ? "--help" : detail::nearest(word, command_names())) << "`?\n";
    return {nullptr, {}, usage_code};
  }

  /// Such a word may be a key that has lost its `-o` or its `=`, so only the name of a flag is shown.
  std::string unexpected_words() const {
    for (const std::string& word : app_.remaining(true)) {
      const std::size_t dashes = word.find_first_not_of('-');
      if (dashes == 0 || dashes == std::string::npos) continue;
      const std::string name = shown_option_name(word.substr(dashes, word.find('=') - dashes), all_options());
      return "The flag " + word.substr(0, dashes) + printable(name) +
             " was not expected. An option is written -o key=value, and --help lists the flags";
    }
    return "An argument was not expected. Look for a space beside the = of an option; --help shows what the command "
           "takes";
  }

  /// In `-o s3.secretKey= KEY`, the key would be taken for a path, and be shown as one that is not there.
  static bool has_stray_key(int count, char** words) {
    for (int i = 1; i + 1 < count; ++i) {
      const std::string word = detail::fold_case(words[i]);
      const bool is_of_key = word.ends_with("key=") || word.ends_with("token=") || word.ends_with("connectionstring=");
      std::error_code unknown;
      if (!is_of_key || words[i + 1][0] == '-' || std::filesystem::exists(words[i + 1], unknown) ||
          std::string_view(words[i + 1]).find("://") < 8)
        continue;
      std::cerr << "widen: A key has a space behind its =. Write -o key=value, or put an empty one last\n";
      return true;
    }
    return false;
  }

  std::string usual_row_format(const Entry& command) const {
    if (const std::string_view named = row_format_of_ending(arguments_.output); !named.empty())
      return std::string(named);
    return arguments_.output.empty() && prints_to_terminal() ? "table" : command.usual_format;
  }

  void add_file_commands() {
    CLI::App* const infer =
        add("infer", "Print the schema of all the records", {"infer orders.csv --explain", run_infer});
    add_paths(infer);
    add_schema_output(infer);
    infer->add_flag("--explain", arguments_.explain, "Show the value and place that forced each type");

    CLI::App* const sniff = add("sniff", "Print the options that read these files, as a file for --config",
                                {"sniff landing --output recipe.json", run_sniff, "recipe"});
    add_paths(sniff);
    add_output(sniff);

    CLI::App* const read =
        add("read", "Write typed rows and rescued data to standard output", {"read orders.csv --limit 20", run_read});
    add_paths(read);
    add_schema_flag(read);
    read->add_option("--columns", arguments_.columns, "Convert and write only these: a,b")
        ->delimiter(',')
        ->allow_extra_args(false);
    add_row_output(read);
    CLI::App* const describe =
        add("describe", "Show the nulls, range and commonest values of each column; `widen FILE` does too",
            {"describe orders.csv", run_describe});
    add_paths(describe, "A file, a folder, a glob or a Delta table, local or in an object store; - is standard input");
    add_schema_flag(describe);
    add_row_output(describe);
  }

  void add_load_commands() {
    CLI::App* const load = add("load", "Load the files not yet loaded into a Delta table, exactly once",
                               {"load landing orders --watch", run_load});
    load->add_option("SOURCE", arguments_.source,
                     "A folder, a glob or a file; local, or in s3://, abfss://, az:// or gs://")
        ->required();
    add_table(load, "The table's folder; the first load makes it");
    add_reading_flags(load);
    add_schema_flag(load);
    load->add_flag("--watch", arguments_.watch, "Go on loading what arrives, until Ctrl-C");
    load->add_option("--interval", arguments_.interval, "Watch, with this time between rounds; default: 1 second");
    add_option_flag(load, "--key", "key", "Keep one row, the latest, for each value of these columns: a,b");
    add_option_flag(load, "--order-by", "orderBy",
                    "The column that tells the latest; default: the order of files and rows");
    add_dry_run_flag(load)->excludes("--watch")->excludes("--interval");
    load->add_option("--log", arguments_.log, "Lines with times, as under --watch; or JSON")
        ->transform(CLI::IsMember({"text", "json"}, CLI::ignore_case));

    CLI::App* const state = add("state", "Write a row for each file that the loader has found",
                                {"state orders --forget '*0524.csv'", run_state});
    add_table(state, "The table, or the checkpoint");
    state->add_option_function<std::string>(
        "--forget", [this](const std::string& glob) { arguments_.forgotten = glob; },
        "Let the loader take the files that match this glob again");
    add_row_output(state);
  }

  void add_table_commands() {
    CLI::App* const schema = add("schema", "Print the schema of a Delta table or a schema location",
                                 {"schema orders --history", run_schema});
    add_table(schema, "The table, or the schema location");
    add_schema_output(schema);
    schema->add_flag("--history", arguments_.history, "Show every version");

    CLI::App* const cat =
        add("cat", "Write a Delta table's rows to standard output", {"cat orders --output orders.parquet", run_cat});
    add_table(cat, "The table");
    add_row_output(cat);

    CLI::App* const retype = add("retype", "Give columns other types, and take rescued values back",
                                 {"retype orders 'zip STRING, due DATE' -o dateFormat=dd.MM.yyyy", run_retype});
    add_table(retype, "The table");
    retype->add_option("DDL", arguments_.ddl, "As in schemaHints. Without it, only the rescued values are tried again");
    add_dry_run_flag(retype);

    add_table(add("rewrite", "Write old files again in the current types, and drop the typeWidening feature",
                  {"rewrite orders", run_rewrite}),
              "The table");
  }

  void add_sql_command() {
    CLI::App* const sql = add("sql", "Run COPY INTO, INSERT, MERGE, CREATE, ALTER, RESTORE or SELECT on Delta tables",
                              {"sql --warehouse . 'DESCRIBE HISTORY orders'", run_sql});
    CLI::App* const script = sql->add_option_group("Statements")->require_option(1);
    script->add_option("STATEMENTS", arguments_.statements, "Separated by semicolons");
    script->add_option("-f,--file", arguments_.script_file, "A file that has them, or - for standard input");
    sql->add_option("--warehouse", arguments_.warehouse, "The folder in which the table a.b.c is a/b/c");
    add_threads_flag(sql);
    add_row_output(sql);
  }

  void add_check_commands() {
    CLI::App* const check = add("check", "End with 1 unless the files meet a schema",
                                {"check landing --schema 'id INT NOT NULL, total DECIMAL(9,2)'", run_check});
    add_paths(check);
    add_schema_flag(check)->required();
    check->add_flag("--allow-new", arguments_.allows_new, "Columns that the schema lacks are no violation");

    CLI::App* const diff = add("diff", "Compare two schemas; end with 1 unless the new one only adds and widens",
                               {"diff contract.ddl orders", run_diff});
    diff->add_option("OLD", arguments_.compared[0],
                     "An input, a table, a schema location, or @FILE with DDL or schema JSON")
        ->required();
    diff->add_option("NEW", arguments_.compared[1], "The same")->required();
    add_reading_flags(diff);
    add_format(diff, {"table", "postgres", "duckdb", "bigquery", "sqlite"},
               "For a database, print its ALTER statements");
    add_table_name(diff);
  }

  void add_generate_command() {
    Generation& asked = arguments_.generation;
    CLI::App* const generate =
        app_.add_subcommand("generate", "Write valid documents with their true content, to test a parser with");
    commands_[generate] = {"generate csv cases --count 1000 --ragged-rows", run_generate};
    generate->add_option("FORMAT", asked.format)
        ->required()
        ->transform(CLI::IsMember({"csv", "json", "jsonl", "xml"}, CLI::ignore_case));
    generate->add_option("FOLDER", asked.folder, "A new or empty folder")->required();
    generate->add_option("--count", asked.count, "Default: 100")->check(CLI::Range(1, 10'000'000));
    generate->add_option("--seed", asked.seed, "Each gives other documents; default: 0")
        ->check(CLI::NonNegativeNumber.description(""));
    generate->add_option("--from", asked.entropy_file, "Write only the document of this input of a fuzzer")
        ->excludes("--count")
        ->excludes("--seed");

    testing::Rules& rules = asked.rules;
    generate->add_option("--longest", rules.longest, "Of a text, in bytes; default: 70000")
        ->check(CLI::Range(1, 1'000'000));
    generate->add_option("--deepest", rules.deepest, "Of the nesting; default: 100")->check(CLI::Range(1, 1000));
    generate->add_option("--forbidden", rules.forbidden, "No text has these ASCII characters");
    generate->add_option("--sep", rules.separator, "Of CSV; default: a comma");
    for (const auto& [flag, rule, help] :
         {std::tuple("!--no-unicode", &rules.unicode, "All text is ASCII"),
          {"--byte-order-mark", &rules.byte_order_mark, "A document may begin with one"},
          {"!--no-quotes", &rules.quotes, "No CSV cell has or needs them"},
          {"!--no-crlf", &rules.crlf, "No CSV line ends with CRLF"},
          {"--lone-cr", &rules.lone_cr, "A CSV line may end with a CR alone"},
          {"--blank-lines", &rules.blank_lines, "They may stand between the rows of CSV"},
          {"--ragged-rows", &rules.ragged_rows, "The rows of CSV may differ in width"},
          {"--control-characters", &rules.control_characters, "A CSV cell may have any, even NUL"},
          {"--only-records", &rules.only_records, "JSON is an array of objects, and XML has rows"},
          {"!--no-exact-numbers", &rules.exact_numbers, "Each JSON number is within the range of a double"},
          {"!--no-mixed-content", &rules.mixed_content, "No XML element has both text and children"}})
      generate->add_flag(flag, *rule, help);
  }

  CLI::App* add(const char* name, const char* description, const Entry& entry) {
    CLI::App* const command = app_.add_subcommand(name, description);
    command
        ->add_option("-o,--option", arguments_.options,
                     "An option as key=value; may be repeated. `widen options` lists them")
        ->allow_extra_args(false);
    command->add_option("--config", arguments_.config,
                        "A JSON object of options, as widen sniff prints it; an -o wins");
    command->add_flag("-q,--quiet", arguments_.quiet,
                      "Tell only of errors, warnings, and dropped, skipped or malformed data");
    commands_[command] = entry;
    return command;
  }

  /// Adds a flag that stands for `-o option=value`.
  void add_option_flag(CLI::App* command, const char* flag, const std::string& option, const char* description) {
    command->add_option_function<std::string>(
        flag, [this, option](const std::string& value) { arguments_.options.push_back(option + "=" + value); },
        description);
  }

  CLI::Option* add_dry_run_flag(CLI::App* command) {
    return command->add_flag("--dry-run", arguments_.is_dry_run,
                             "Tell what would change, be rescued and be held; write nothing");
  }

  void add_threads_flag(CLI::App* command) {
    command->add_option("--threads", arguments_.threads, "Default: all cores")->check(CLI::Range(1, 1024));
  }

  void add_table(CLI::App* command, const char* description) {
    command->add_option("TABLE", arguments_.table, description)->required();
  }

  void add_paths(
      CLI::App* command,
      const char* description = "A file, a folder or a glob, local or in an object store; - is standard input") {
    command->add_option("PATH", arguments_.paths, description)->required();
    add_reading_flags(command);
  }

  void add_reading_flags(CLI::App* command) {
    command->add_flag("--sniff", arguments_.sniffs,
                      "The default, unless a feed has stored another: take each reading that the input proves");
    command->add_flag("--auto", arguments_.automatic,
                      "Take the text as it stands, give it the tightest types, and widen them in place");
    command
        ->add_flag("--databricks", arguments_.databricks,
                   "Auto Loader's defaults: no types, and a stop at each new column")
        ->excludes("--sniff")
        ->excludes("--auto");
    add_threads_flag(command);
    command->add_option("--report", arguments_.report, "Write the changes and the summary to this file as JSON");
  }

  CLI::Option* add_schema_flag(CLI::App* command) {
    return command->add_option_function<std::string>(
        "--schema", [this](const std::string& ddl) { arguments_.schema = ddl; },
        "A given schema, such as 'id INT, name STRING'; or @FILE with DDL or schema JSON");
  }

  void add_output(CLI::App* command) {
    command->add_option("--output", arguments_.output, "Write to this file, which appears whole or not at all");
  }

  void add_format(CLI::App* command, const std::vector<std::string>& formats, const std::string& description) {
    command->add_option("--to", arguments_.to, description)->transform(CLI::IsMember(formats, CLI::ignore_case));
    add_output(command);
  }

  void add_schema_output(CLI::App* command) {
    add_format(command, {"table", "ddl", "spark", "jsonschema", "postgres", "duckdb", "bigquery", "sqlite"},
               "Default: table");
    add_table_name(command);
  }

  void add_table_name(CLI::App* command) {
    command->add_option("--name", arguments_.table_name, "Of the table in a database's statements; default: data");
  }

  void add_row_output(CLI::App* command, const char* usual = "jsonl") {
    add_format(command, {"table", "jsonl", "csv", "arrow", "parquet"},
               "Default: table on a terminal, else by the ending of --output, else " + std::string(usual));
    command->add_option("--limit", arguments_.limit, "Stop after this many rows")
        ->check(CLI::NonNegativeNumber.description(""));
    commands_[command].prints_rows = true;
    commands_[command].usual_format = usual;
  }

  CLI::App app_{"Infers the schema of CSV, JSON and XML, widens it as data drifts, and rescues what fits no column.",
                "widen"};
  Arguments arguments_;
  std::map<const CLI::App*, Entry> commands_;
};

}  // namespace

Invocation parse_command_line(int count, char** words) { return CommandLine().parse(count, words); }

}  // namespace widen::tools
