#include "output.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "files.hpp"
#include "modules.hpp"
#include "widen/columns/json_lines.hpp"

namespace widen::tools {
namespace {

constexpr const char* output_name = "standard output";
bool has_printed = false;

/// Writes each control character but tab and line feed as \u00XX, with `around` on both sides. The text is UTF-8.
std::string with_escapes(std::string_view text, std::string_view around) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    // U+0080 to U+009F are the byte C2 and then their own number.
    const auto byte = [text](std::size_t index) {
      return index < text.size() ? static_cast<unsigned char>(text[index]) : 0xFFU;
    };
    const bool is_upper_control = byte(at) == 0xC2 && byte(at + 1) < 0xA0;
    if (is_upper_control || byte(at) == 0x7F || (byte(at) < ' ' && text[at] != '\t' && text[at] != '\n')) {
      at += is_upper_control ? 1 : 0;
      std::array<char, 8> escape{};
      std::snprintf(escape.data(), escape.size(), "\\u%04x", byte(at));
      out.append(around).append(escape.data()).append(around);
    } else {
      out += text[at];
    }
  }
  return out;
}

}  // namespace

Status print(std::string_view bytes) {
  has_printed = true;
  return write_all(STDOUT_FILENO, bytes, output_name);
}

Status print_json(std::string_view text) {
  static const bool is_terminal = ::isatty(STDOUT_FILENO) != 0;
  return is_terminal ? print(with_escapes(text, "")) : print(text);
}

Status close_output() { return has_printed ? close_written(STDOUT_FILENO, output_name) : Status(); }

Status check_row_format(const std::string& format) {
  if (format == "jsonl") return {};
  if (::isatty(STDOUT_FILENO) != 0) {
    return Error{ErrorKind::bad_usage, errors::invalid_option_value, "A terminal cannot show " + format,
                 "Redirect the output to a file"};
  }
  return libraries_in_modules().require(Library::arrow);
}

Status print_rows(const Rows& rows, const std::string& format) {
  if (format == "jsonl") return write_json_lines(rows, print_json);
  return write_arrow(rows, format == "parquet" ? ArrowFormat::parquet : ArrowFormat::ipc_stream, print,
                     libraries_in_modules());
}

std::string schema_text(const Schema& schema, const std::string& format) {
  // A pipe often ends at a terminal too. Both forms read back as the same names.
  if (format == "spark") return with_escapes(to_json(schema), "") + "\n";
  return format == "table" ? to_string(schema) : with_escapes(to_ddl(schema), "`") + "\n";
}

}  // namespace widen::tools
