// Options that contradict each other or lie out of range.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/option_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Nested values are walked by recursion; this depth fits a 2 MiB stack.
inline constexpr std::uint64_t deepest_nesting = 1000;
/// Cells hold 32-bit offsets, and Arrow's strings 31-bit ones.
inline constexpr std::uint64_t largest_record = std::uint64_t{1} << 30U;

inline bool is_utf8_name(std::string_view encoding) {
  return encoding.empty() || equal_ignoring_case(encoding, "UTF-8") || equal_ignoring_case(encoding, "UTF8");
}

/// The core converts no text. Read as UTF-8, the bytes of another encoding could be valid, and mean something else.
inline Status check_is_utf8(const Options& options) {
  if (is_utf8_name(options.encoding) && options.file_encodings.empty()) return {};
  return usage_error(errors::unsupported_encoding, "Text in memory must be UTF-8, and encoding names another",
                     "Convert it and leave out encoding, or read the file with widen::Reader");
}

inline Status check_options(const Options& options) {
  const auto refuse = [](const char* message, const char* remedy) {
    return usage_error(errors::invalid_option_value, message, remedy);
  };
  if (widens_types(options) && !options.prefers_decimal.value_or(true)) {
    return refuse("addNewColumnsWithTypeWidening needs prefersDecimal, since a DOUBLE column can never widen",
                  "Leave out prefersDecimal=false");
  }
  if (options.max_nesting_depth == 0 || options.max_nesting_depth > deepest_nesting) {
    return refuse("maxNestingDepth is out of range", "Give 1 to 1000");
  }
  if (options.max_record_size == 0 || options.max_record_size > largest_record) {
    return refuse("maxRecordSize is out of range", "Give 1 to 1g");
  }
  if (options.max_columns == 0 || options.max_columns > UINT32_MAX) {
    return refuse("maxColumns is out of range", "Give 1 to 4294967295");
  }
  if (options.decimal_separator != '.' && options.decimal_separator != ',') {
    return refuse("decimalSeparator is neither a point nor a comma", "Give one of the two");
  }
  if (options.thousands_separator.find_first_of(std::string("0123456789eE+-") + options.decimal_separator.get()) !=
      std::string::npos) {
    return refuse("thousandsSeparator could be read as part of a number",
                  "Give another, or set decimalSeparator as well");
  }
  if (!is_ascii(options.quote) || !is_ascii(options.escape) || !is_ascii(options.comment) || is_space(options.quote) ||
      is_space(options.escape) || is_line_end(options.comment)) {
    return refuse("quote, escape or comment is not a visible ASCII character", "Give another");
  }
  const std::string reserved = (options.line_separator.empty() ? "\r\n" : options.line_separator.substr(0, 1)) +
                               (options.quote == '\0' ? "" : std::string(1, options.quote));
  if (options.separator.find_first_of(reserved) != std::string::npos ||
      (options.quote != '\0' && options.line_separator.find(options.quote) != std::string::npos)) {
    return refuse("sep, quote and lineSep overlap", "Give each its own characters");
  }
  UniqueNames own;
  own.reserve(file_path_key);
  own.reserve("");
  const std::string rescue = rescue_column(options);
  if (!own.reserve(options.corrupt_record_column) || (options.rescued_data_column && rescue.empty()) ||
      (!rescue.empty() && !own.reserve(rescue))) {
    return refuse("rescuedDataColumn or columnNameOfCorruptRecord is empty or taken", "Give each its own name");
  }
  if (options.value_tag.empty()) return refuse("valueTag is empty", "Give it a name");
  return {};
}

}}}  // namespace widen
