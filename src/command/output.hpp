// What goes to standard output: rows and schemas.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands.hpp"
#include "widen/rows.hpp"
#include "widen/schema_export.hpp"

namespace widen::tools {

using namespace detail;

/// JSON escapes only the controls below the space. A terminal also acts on those from U+0080 to U+009F.
Status print_json(std::string_view text);

Status print(std::string_view bytes);
/// Call it after the last `print`: a file system may report only now that it could not keep the bytes.
Status close_output(bool is_complete);

/// Sends all that is printed to the file of --output, which `close_output` then puts in place.
Status open_output(const std::string& path);
bool prints_to_terminal();

bool is_text_format(const std::string& format);

/// Refuses a format that this build lacks or that a terminal cannot show.
Status check_row_format(const std::string& format);

/// Prints the rows as --to and --limit say.
Status print_rows(const Rows& all, const Arguments& arguments, const Options& options);

/// Gives how many characters a line of --to table may have.
std::size_t width_of_tables();

/// Gives none for a value of --to that is no database.
std::optional<SqlDialect> dialect_named(const std::string& name);

/// Gives the schema as --to and --name say.
Result<std::string> schema_text(const Schema& schema, const Arguments& arguments);
Status print_schema(const Schema& schema, const Arguments& arguments);

}  // namespace widen::tools
