// Numbers and times as Spark spells them in a STRING.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the shortest digits that read back, plainly from 0.001 to below ten million, and otherwise as in `1.25E7`.
template <class Float>
std::string spark_floating_text(Float value) {
  if (!std::isfinite(value)) return std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity";
  const bool is_plain =
      value == 0 || (std::abs(value) >= static_cast<Float>(1e-3) && std::abs(value) < static_cast<Float>(1e7));
  std::array<char, longest_printed> room{};
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(room.data(), std::to_chars(room.data(), room.data() + room.size(), value, format).ptr);
  if (is_plain) return text.find('.') == std::string::npos ? text + ".0" : text;
  // There are at least two digits, and they are the nearest two: the least DOUBLE is 4.9E-324, and not 5.0E-324.
  if (text.find('.') == std::string::npos)
    text.assign(room.data(), std::to_chars(room.data(), room.data() + room.size(), value, format, 1).ptr);
  const std::size_t mark = text.find('e');
  return text.substr(0, mark) + "E" + std::to_string(std::strtol(text.c_str() + mark + 1, nullptr, 10));
}

/// Gives a time such as `2026-03-04 10:15:00.5`.
inline std::string spark_time_text(std::int64_t micros) {
  std::string text;
  append_timestamp(text, micros);
  text[text.find('T')] = ' ';
  if (micros % micros_per_second != 0) text.resize(text.find_last_not_of('0') + 1);
  return text;
}

}}}  // namespace widen
