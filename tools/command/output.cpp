#include "output.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "modules.hpp"
#include "widen/adapters/io/descriptor.hpp"
#include "widen/columns/json_lines.hpp"

namespace widen::tools {
namespace {

std::optional<detail::Descriptor> output;  ///< Once something was printed.

/// Writes each control character but tab and line feed as \u00XX, with `around` on both sides. The text is UTF-8.
std::string with_escapes(std::string_view text, std::string_view around) {
  std::string out;
  while (!text.empty()) {
    const detail::CodePoint point = detail::first_code_point(text);
    const std::size_t size = std::max<std::size_t>(point.size, 1);
    if (point.size != 0 && detail::is_control(point.value) && point.value != '\t' && point.value != '\n') {
      detail::append_hex_byte(out.append(around).append("\\u00"), point.value);
      out += around;
    } else {
      out += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return out;
}

/// JSON escapes only the controls below the space. A terminal also acts on those from U+0080 to U+009F.
Status print_json(std::string_view text) {
  static const bool is_terminal = ::isatty(STDOUT_FILENO) != 0;
  return is_terminal ? print(with_escapes(text, "")) : print(text);
}

Status print_json_lines(const BatchSource& next) {
  constexpr std::size_t chunk = std::size_t{64} << 10U;
  std::string text;
  Status status;
  while (status) {
    const Result<std::optional<RecordBatch>> batch = next();
    if (!batch || !*batch) {
      WIDEN_TRY(print_json(text));
      return batch ? Status() : batch.error();
    }
    detail::write_json_lines(**batch, text, [&](std::string& lines) {
      if (lines.size() < chunk) return;
      if (status) status = print_json(lines);
      lines.clear();
    });
  }
  return status;
}

}  // namespace

Status print(std::string_view bytes) {
  if (!output) output.emplace(STDOUT_FILENO, "standard output");
  return output->write(bytes);
}

Status close_output() { return output ? output->close() : Status(); }

Status check_row_format(const std::string& format) {
  if (format == "jsonl") return {};
  if (::isatty(STDOUT_FILENO) != 0) {
    return detail::usage_error(errors::invalid_option_value, "A terminal cannot show " + format,
                               "Redirect the output to a file");
  }
  WIDEN_TRY(libraries_in_modules().open_writer({}, ArrowFormat::ipc_stream, print));
  return {};
}

Status print_rows(const Rows& rows, const std::string& format) {
  if (format == "jsonl") return print_json_lines(rows.next);
  return write_arrow(rows, format == "parquet" ? ArrowFormat::parquet : ArrowFormat::ipc_stream, print,
                     libraries_in_modules());
}

std::string schema_text(const Schema& schema, const std::string& format) {
  // A pipe often ends at a terminal too. Both forms read back as the same names.
  if (format == "spark") return with_escapes(to_json(schema), "") + "\n";
  return format == "table" ? to_string(schema) : with_escapes(to_ddl(schema), "`") + "\n";
}

std::string explanation_table(const std::vector<Explanation>& rows, bool with_reasons) {
  std::vector<std::array<std::string, 4>> lines{{"column", "type", "nulls", ""}};
  std::size_t folded_below = SIZE_MAX;
  for (const Explanation& row : rows) {
    // The parts of ARRAY<INT> are in its label already.
    const bool says_something = !row.advice.empty() || (with_reasons && !row.reason.empty());
    if (row.path.size() > folded_below && !says_something) continue;
    if (row.path.size() <= folded_below) folded_below = detail::has_struct(row.type) ? SIZE_MAX : row.path.size();
    std::string note = with_reasons ? row.reason : "";
    if (!row.advice.empty()) note += (note.empty() ? "" : "; ") + row.advice;
    lines.push_back({std::string(2 * (row.path.size() - 1), ' ') + detail::printable(row.path.back()),
                     detail::tree_label(row.type), std::to_string(row.nulls), note});
  }
  constexpr std::size_t widest = 48;  // One long name should not push every other line apart.
  std::array<std::size_t, 3> widths{};
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], std::min(detail::count_characters(line[i]), widest));
  }
  std::string table;
  for (const auto& line : lines) {
    const auto gap = [&](std::size_t i) {
      return std::string(widths[i] - std::min(widths[i], detail::count_characters(line[i])), ' ');
    };
    table += line[0] + gap(0) + "  " + line[1] + gap(1) + "  " + gap(2) + line[2] +
             (line[3].empty() ? "" : "  " + line[3]) + "\n";
  }
  return table;
}

}  // namespace widen::tools
