#include "output.hpp"
#include "io/libraries.hpp"
#include "text_table.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/schema_export.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "files.hpp"
#include "io/option_layers.hpp"
#include "plugins/modules.hpp"

namespace widen::tools {
namespace {

constexpr const char* output_name = "standard output";
bool has_printed = false;

WholeFile& output_file() {
  static WholeFile file;
  return file;
}

TableStyle table_style() {
  TableStyle style;
  winsize size{};
  if (prints_to_terminal())
    style.width = ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
  const auto variable = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string(value == nullptr ? "" : value);
  };
  if (const std::size_t columns = std::strtoull(variable("COLUMNS").c_str(), nullptr, 10);
      columns != 0 && !output_file().is_open())
    style.width = columns;
  style.has_colour = prints_to_terminal() && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  return style;
}

/// Tabs and line feeds do no harm, and lay the text out.
std::string with_escapes(std::string_view text, std::string_view around) {
  return with_escaped_controls(text, around, "\t\n");
}

/// A terminal would act on a control character, and nothing reads its text back.
Status print_csv(std::string_view text) {
  if (!prints_to_terminal()) return print(text);
  std::string lines(text);
  std::erase(lines, '\r');
  return print(with_escapes(lines, ""));
}

}  // namespace

Status print(std::string_view bytes) {
  if (output_file().is_open()) return output_file().write(bytes);
  has_printed = true;
  return write_all(STDOUT_FILENO, bytes, output_name);
}

Status print_json(std::string_view text) {
  static const bool is_terminal = prints_to_terminal();
  return is_terminal ? print(with_escapes(text, "")) : print(text);
}

Status open_output(const std::string& path) { return path.empty() ? Status() : output_file().open(path); }

bool prints_to_terminal() { return !output_file().is_open() && ::isatty(STDOUT_FILENO) != 0; }

Status close_output(bool is_complete) {
  if (output_file().is_open()) return output_file().finish(is_complete);
  return has_printed && is_complete ? close_written(STDOUT_FILENO, output_name) : Status();
}

std::size_t width_of_tables() { return table_style().width; }

bool is_text_format(const std::string& format) { return format == "jsonl" || format == "table" || format == "csv"; }

Status check_row_format(const std::string& format) {
  if (is_text_format(format)) return {};
  if (prints_to_terminal()) {
    return Error{ErrorKind::bad_usage, errors::invalid_option_value, "A terminal cannot show " + format,
                 "Give --output FILE"};
  }
  return detail::require(libraries_in_modules(), Library::arrow);
}

Status print_rows(const Rows& all, const Arguments& arguments, const Options& options) {
  const std::string& format = arguments.to;
  const Rows rows = first_rows(all, arguments.limit);
  if (format == "table") return write_table(rows, table_style(), print);
  if (format == "jsonl") return write_json_lines(rows, print_json);
  if (format == "csv") return write_csv(rows, print_csv, file_options(options).formulas);
  return write_arrow(rows, format == "parquet" ? ArrowFormat::parquet : ArrowFormat::ipc_stream, print,
                     libraries_in_modules());
}

Status print_schema(const Schema& schema, const Arguments& arguments) {
  WIDEN_ASSIGN(const std::string text, schema_text(schema, arguments));
  return print_json(text);
}

std::optional<SqlDialect> dialect_named(const std::string& name) {
  for (const auto& [own, dialect] : {std::pair("postgres", SqlDialect::postgres),
                                     {"duckdb", SqlDialect::duckdb},
                                     {"bigquery", SqlDialect::bigquery},
                                     {"sqlite", SqlDialect::sqlite}}) {
    if (name == own) return dialect;
  }
  return std::nullopt;
}

Result<std::string> schema_text(const Schema& schema, const Arguments& arguments) {
  const std::string& format = arguments.to;
  if (const std::optional<SqlDialect> dialect = dialect_named(format)) {
    const Result<std::string> statement = to_create_table(schema, arguments.table_name, *dialect);
    return statement ? *statement + "\n" : statement;
  }
  if (format == "jsonschema") return with_escapes(to_json_schema(schema), "") + "\n";
  // A pipe often ends at a terminal too. Both forms read back as the same names.
  if (format == "spark") return with_escapes(to_json(schema), "") + "\n";
  return format == "table" ? to_string(schema) : with_escapes(to_ddl(schema), "`") + "\n";
}

}  // namespace widen::tools
