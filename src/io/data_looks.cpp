#include "io/data_looks.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include "io/file_encoding.hpp"
#include "io/text_input.hpp"
#include "widen/detail/base/option_values.hpp"
#include "widen/detail/columns/summary_rules.hpp"
#include "widen/detail/sniff/csv_sample.hpp"
#include "widen/summary.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

std::string ending_of(std::string_view path) { return fold_case(std::filesystem::path(path).extension().string()); }

template <std::size_t Size>
bool is_one_of(const std::array<std::string_view, Size>& endings, std::string_view ending) {
  return std::find(endings.begin(), endings.end(), ending) != endings.end();
}

constexpr std::array<std::string_view, 4> other_workbooks{".xls", ".xlsb", ".ods", ".numbers"};

/// Tells whether the text begins as JSON, as XML, or as a table whose lines have one number of separators.
bool begins_as_data(std::string head) {
  // UTF-16 has a NUL beside each of the characters that matter here.
  std::erase_if(head, [](char c) { return c == '\0' || !is_ascii(c); });
  const std::string_view text = trim_front(head);
  const std::string_view second = trim_front(text.substr(std::min<std::size_t>(text.size(), 1)));
  if (text.starts_with("<?xml") || (text.starts_with('{') && second.starts_with('"')) ||
      (text.starts_with('[') && second.starts_with('{')))
    return true;
  std::replace(head.begin(), head.end(), '\r', '\n');
  std::vector<std::string> lines = split_text(head, '\n');
  if (lines.size() > 10) lines.pop_back();  // It may be cut.
  std::erase_if(lines, [](const std::string& line) { return trim(line).empty(); });
  return lines.size() > 1 && std::any_of(usual_separators.begin(), usual_separators.end(), [&](const char* separator) {
           // Prose has a space behind a comma.
           const auto count_in = [&](const std::string& line) {
             const bool is_prose = separator[0] == ',' && line.find(", ") == line.find(',');
             return is_prose ? 0 : std::count(line.begin(), line.end(), separator[0]);
           };
           const auto usual = count_in(lines[lines.size() / 2]);
           const auto alike = std::count_if(lines.begin(), lines.end(),
                                            [&](const std::string& line) { return count_in(line) == usual; });
           return usual != 0 && alike > 1 && 2 * alike > std::ssize(lines);
         });
}

}  // namespace

bool has_ending_of_data(std::string_view path) {
  constexpr std::array<std::string_view, 16> others{".rar", ".lz4",   ".dbf",     ".sav",   ".dta",    ".sas7bdat",
                                                    ".xpt", ".rds",   ".feather", ".arrow", ".arrows", ".sqlite",
                                                    ".mdb", ".accdb", ".gpg",     ".pgp"};
  const std::string ending = ending_of(path);
  return is_one_of(other_workbooks, ending) || is_one_of(others, ending);
}

Result<bool> looks_like_data(const InputFile& file, const std::function<Result<ByteStream>()>& open) {
  if (file.format || file.is_tar || file.compression != Compression::none || has_ending_of_data(file.source.name))
    return true;
  constexpr std::array<std::string_view, 7> of_any_text{"", ".txt", ".dat", ".data", ".tab", ".out", ".asc"};
  const std::string ending = ending_of(file.source.name);
  const bool is_number = ending.size() > 1 && std::all_of(ending.begin() + 1, ending.end(), is_digit);
  if (!is_number && !is_one_of(of_any_text, ending)) return false;
  WIDEN_ASSIGN(ByteStream bytes, open());
  WIDEN_ASSIGN(std::string head, first_bytes(bytes, std::size_t{16} << 10U));
  return begins_as_data(std::move(head));
}

Error unread_data(const InputFile& file, FileFormat format) {
  const std::string& path = file.source.name;
  const std::string name(format_names[static_cast<std::size_t>(format)]);
  if (is_one_of(other_workbooks, ending_of(path)))
    return input_error(errors::cf_file_format_required, "Of workbooks, widen reads only .xlsx and .xlsm",
                       "Save it as .xlsx or as CSV, and move this one away", path);
  if (has_ending_of_data(path))
    return input_error(errors::cf_file_format_required, "It looks like data, in a format that widen does not read",
                       "Unpack or convert it, and move this one away", path);
  return input_error(errors::cf_file_format_required, "It looks like data, and its name does not tell the format",
                     "If it is " + name + ", rename it or set format=" + name + ". Otherwise move it away", path);
}

std::string is_of_another_format(const std::string& path, FileFormat format) {
  return notice_about(path, "passed over, since its name is not that of a " +
                                std::string(format_names[static_cast<std::size_t>(format)]) + " file");
}

}}}  // namespace widen
