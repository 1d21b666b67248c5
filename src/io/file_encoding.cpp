
#include <cstddef>
#include <string>
#include <string_view>

#include "io/file_encoding.hpp"
#include "io/glob.hpp"
#include "widen/detail/base/column_names.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/sniff/advice_text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::string_view encoding_by_mark(std::string_view head) {
  using namespace std::string_view_literals;
  if (head.starts_with("\xFF\xFE\0\0"sv) || head.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) return "UTF-16";
  return head.starts_with(byte_order_mark) ? "UTF-8" : "";
}

Result<std::string> given_encoding(const std::string& path, const Options& options) {
  std::string encoding = options.encoding;
  for (const Setting& setting : options.file_encodings) {
    WIDEN_ASSIGN(const PathPattern pattern, PathPattern::parse(column_of(setting.name).value_or("")));
    if (pattern.takes(path)) encoding = setting.value;
  }
  return encoding;
}

Status with_remedy_for_one_file(Status status, const std::string& path) {
  constexpr std::string_view for_all = "encoding=NAME";
  if (status || status.error().error_class != errors::invalid_encoding || path.empty()) return status;
  Error error = status.error();
  const std::size_t at = error.remedy.find(for_all);
  if (at == std::string::npos) return status;
  // A question mark stands for each byte that would mean something to a glob, to an option or to a terminal.
  std::string pattern = path;
  const bool is_text = valid_utf8_prefix(path) == path.size();
  const auto is_awkward = [&](char c) {
    return is_ascii(c) ? c < ' ' || std::string_view("*[]{}\\='\x7F").find(c) != std::string_view::npos : !is_text;
  };
  std::replace_if(pattern.begin(), pattern.end(), is_awkward, '?');
  error.remedy.replace(at, for_all.size(), "-o " + shell_word("encoding[" + pattern + "]=NAME"));
  return error;
}

}}}  // namespace widen
