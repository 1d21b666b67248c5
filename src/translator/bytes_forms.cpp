// Bytes and numbers as digits, and texts as bytes.
#include <absl/strings/escaping.h>
#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "translator/decimals.hpp"
#include "translator/forms.hpp"
#include "widen/detail/base/percent.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

std::string hex_of(std::string_view bytes) { return in_capitals(absl::BytesToHexString({bytes.data(), bytes.size()})); }

/// An odd count of digits has a zero in front.
std::optional<std::string> bytes_of_hex(std::string_view text) {
  const std::string digits = std::string(text.size() % 2, '0').append(text);
  std::string bytes;
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    if (hex_value(digits[at]) < 0 || hex_value(digits[at + 1]) < 0) return std::nullopt;
    bytes += static_cast<char>(hex_value(digits[at]) * 16 + hex_value(digits[at + 1]));
  }
  return bytes;
}

/// Spark breaks the lines as MIME does.
Outcome base64_of(const Row& row) {
  constexpr std::size_t bytes_per_line = 57;
  std::string text;
  for (std::size_t at = 0; at < row.text(0).size(); at += bytes_per_line)
    append_base64(text += at == 0 ? "" : "\r\n", row.text(0).substr(at, bytes_per_line));
  return text;
}

Outcome bytes_of_base64(std::string_view text) {
  std::string bytes;
  if (absl::Base64Unescape({text.data(), text.size()}, &bytes)) return bytes;
  return invalid_argument(cited(text) + " is no base64",
                          "Mend it, or write try_to_binary(text, 'base64') to get a null");
}

Outcome to_binary(const Row& row) {
  const std::string format = fold_case(row.text(1, "hex"));
  if (format == "utf-8" || format == "utf8") return row[0];
  if (format == "base64") return bytes_of_base64(row.text(0));
  if (const std::optional<std::string> bytes = bytes_of_hex(row.text(0)); bytes && format == "hex") return bytes;
  return invalid_argument(cited(row.text(0)) + " is not in the format " + cited(format),
                          "Give hex, base64 or utf-8, or write try_to_binary to get a null");
}

/// In Latin-1 and ASCII each byte is the character of its number.
Outcome in_charset(const Row& row) {
  const std::string charset = fold_case(row.text(1));
  if (charset == "utf-8") return checked_text(std::string(row.text(0)));
  if (charset != "iso-8859-1" && charset != "us-ascii")
    return lacking("the character set " + cited(charset) + " in " + std::string(row.name),
                   "Give UTF-8, ISO-8859-1 or US-ASCII");
  std::string out;
  for (std::string_view rest = row.text(0); !rest.empty();) {
    const CodePoint next =
        row.result == binary ? first_code_point(rest) : CodePoint{static_cast<unsigned char>(rest[0]), 1};
    if (next.value > (charset == "us-ascii" ? 0x7FU : 0xFFU))
      return invalid_argument(cited(row.text(0)) + " is not in " + charset, "Give UTF-8");
    row.result == binary ? out.push_back(static_cast<char>(next.value)) : append_utf8(out, next.value);
    rest.remove_prefix(next.size);
  }
  return out;
}

/// This is the encoding of HTML forms, in which a plus is a space.
Outcome url_encoded(const Row& row) {
  std::string out = percent_encoded(row.text(0), ".-*_ ");
  std::replace(out.begin(), out.end(), ' ', '+');
  return out;
}

Outcome url_decoded(const Row& row) {
  const std::string_view text = row.text(0);
  for (std::size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%', at + 1)) {
    if (at + 2 >= text.size() || hex_value(text[at + 1]) < 0 || hex_value(text[at + 2]) < 0)
      return invalid_argument(cited(text) + " has a % without two digits", "Write try_url_decode to get a null");
  }
  return checked_text(form_decoded(std::string(text)));
}

/// The number has 64 bits and no sign, unless the second base is negative. It ends at the first wrong digit.
Outcome in_other_base(const Row& row) {
  std::string_view text = row.text(0);
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  const std::int64_t from = row.integer(1);
  const std::int64_t to = std::abs(row.integer(2));
  if (text.empty() || std::min(from, to) < 2 || std::max(from, to) > 36) return std::nullopt;
  const bool has_minus = text[0] == '-';
  std::uint64_t number = 0;
  if (std::from_chars(text.data() + (has_minus ? 1 : 0), text.data() + text.size(), number, static_cast<int>(from))
          .ec == std::errc::result_out_of_range)
    return invalid_argument(cited(text) + " has over 64 bits", "Convert a part of it");
  const bool is_large = number > INT64_MAX;
  if (row.integer(2) > 0)
    return digits_in_base(!has_minus ? number : is_large ? UINT64_MAX : 0 - number, static_cast<int>(to));
  return (has_minus || is_large ? "-" : "") + digits_in_base(is_large ? 0 - number : number, static_cast<int>(to));
}

}  // namespace

Forms bytes_forms() {
  constexpr auto digits_of_number = [](const Row& row) {
    return digits_in_base(static_cast<std::uint64_t>(row.integer(0)), row.name == "bin" ? 2 : 16);
  };
  constexpr auto digits_of_bytes = [](const Row& row) { return hex_of(row.text(0)); };
  return {
      {"hex bin", "bigint -> string", digits_of_number},
      {"hex", "string -> string", digits_of_bytes},
      {"hex", "binary -> string", digits_of_bytes},
      {"unhex", "string -> binary", [](const Row& row) { return bytes_of_hex(row.text(0)); }},
      {"conv", "string, int, int -> string", in_other_base},
      {"base64", "binary -> string", base64_of},
      {"unbase64", "string -> binary", [](const Row& row) { return bytes_of_base64(row.text(0)); }},
      {"to_binary try_to_binary", "string, string? -> binary", to_binary},
      {"encode", "string, string -> binary", in_charset},
      {"decode", "binary, string -> string", in_charset},
      {"url_encode", "string -> string", url_encoded},
      {"url_decode try_url_decode", "string -> string", url_decoded},
  };
}

}}}}  // namespace widen
