// Judges one value under the options. This is the general path, which every fast lane must agree with.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/base/options.hpp"
#include "widen/base/result.hpp"
#include "widen/parse/batch.hpp"
#include "widen/values/date_time_pattern.hpp"
#include "widen/values/floating.hpp"
#include "widen/values/number.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// 1 for true and 0 for false, in any letter case; otherwise -1. Without branches, since the two alternate at random.
WIDEN_INLINE int read_boolean(std::string_view text) {
  if (text.size() - 4 > 1) return -1;
  // The first four bytes and the last four, made small: `TRUE` gives `truetrue`, and `False` gives `falsalse`.
  const std::uint64_t ends = std::uint64_t{load<std::uint32_t>(text.data() + text.size() - 4)} << 32U |
                             load<std::uint32_t>(text.data()) | 0x2020202020202020U;
  const int is_true = int{ends == load<std::uint64_t>("truetrue")};
  return 2 * is_true + int{ends == load<std::uint64_t>("falsalse")} - 1;
}

/// The offset of a zone that needs no database: `UTC`, `+02:00`, `GMT-05:00`.
inline std::optional<std::int32_t> fixed_zone(std::string_view name) {
  if (name.starts_with("UTC") || name.starts_with("GMT")) return name.size() == 3 ? 0 : read_zone(name.substr(3));
  return read_zone(name);
}

/// A scalar as the rules see it: decoded, and for CSV and XML without its surrounding spaces.
struct Token {
  std::string_view text;
  Syntax syntax = Syntax::csv;
  bool is_string = false;  ///< A JSON string, which is no number or boolean whatever it holds.
  bool is_null = false;
};

class Classifier {
 public:
  /// The options must outlive it.
  explicit Classifier(const Options& options) : options_(options), zone_(options.zone_offset) {
    add_pattern(options.date_format, false);
    add_pattern(options.timestamp_format, true);
    if (const std::optional<std::int32_t> offset = fixed_zone(options.time_zone)) {
      zone_ = [seconds = *offset](std::int64_t) { return seconds; };
    } else if (!options.time_zone.empty() && !zone_) {
      status_ =
          usage_error(errors::invalid_time_zone, "The zone " + cited(options.time_zone) + " needs a time zone database",
                      "Set Options::zone_offset, as widen::named_zone does, or give an offset such as +02:00");
    }
    null_looks_typed_ = !options.null_value.empty() && classify({options.null_value}).kind != Kind::text;
  }

  Status status() const { return status_; }
  /// Fast lanes do not look for `nullValue`, so they stay shut when it is a value such as -999.
  bool allows_lanes(const Batch& batch) const { return batch.window.kernels->fast_lanes && !null_looks_typed_; }
  bool reads_only_iso() const { return patterns_.empty() && !zone_; }
  char point(Syntax syntax) const { return syntax == Syntax::json ? '.' : options_.decimal_separator; }
  /// What a fast lane may take off both ends of a cell.
  char quote(Syntax syntax) const {
    return syntax == Syntax::csv ? options_.quote : syntax == Syntax::json ? '"' : '\0';
  }

  /// `text` is the cell's decoded text.
  WIDEN_INLINE Token token(std::string_view text, CellKind kind, Syntax syntax) const {
    if (syntax == Syntax::json) return {text, syntax, kind != CellKind::json_token, kind == CellKind::null};
    const std::string_view judged = trim(text);
    const bool is_null = text.empty() ? kind != CellKind::csv_quoted : !judged.empty() && judged == options_.null_value;
    return {judged, syntax, false, is_null};
  }

  WIDEN_INLINE bool read_number(const Token& token, bool declared, Number& out) {
    if (token.text.empty() || (token.is_string && !declared)) return false;
    NumberForm form{point(token.syntax), {}, token.syntax == Syntax::json, declared};
    if (token.syntax != Syntax::json) form.thousands = options_.thousands_separator;
    return detail::read_number(token.text, form, out, scratch_);
  }

  DateTime read_date_time(std::string_view text) const {
    DateTime date_time;
    for (auto pattern = patterns_.begin(); pattern != patterns_.end() && date_time.kind == Kind::text; ++pattern) {
      date_time = pattern->read(text);
    }
    if (date_time.kind == Kind::text && reads_iso_) date_time = read_iso(text);
    return date_time.kind == Kind::local_time ? placed(date_time) : date_time;
  }

  /// A date or local time as an instant in `timeZone`; unchanged if there is none, or if its clocks skipped that time.
  DateTime placed(DateTime local) const {
    const std::optional<std::int64_t> offset = zone_ ? zone_(local.local_seconds()) : std::nullopt;
    const DateTime date_time{Kind::placed_time, local.days, local.second_of_day, local.micros,
                             static_cast<std::int32_t>(offset.value_or(0))};
    return offset && date_time.is_in_range() ? date_time : local;
  }
  /// Text that its first letter shows to be no other kind of value, as it does for most misfits.
  WIDEN_INLINE bool is_word(std::string_view text) const {
    if (text.empty() || !is_letter(text[0]) || !patterns_.empty()) return false;
    return text[0] != 'I' && lower(text[0]) != 't' && lower(text[0]) != 'f' && (text[0] != 'N' || text.back() != 'N');
  }

  bool has_zone() const { return static_cast<bool>(zone_); }

  Shape classify(const Token& token) {
    const auto plain = [&](Kind kind) { return Shape{kind, token.syntax}; };
    if (token.is_null) return plain(Kind::null);
    if (!token.is_string) {
      if (token.text.empty()) return plain(Kind::blank);
      if (Number number; read_number(token, false, number)) {
        number.shape.syntax = token.syntax;
        number.shape.double_holds = double_holds(number);
        return number.shape;
      }
      if (read_boolean(token.text) >= 0) return plain(Kind::boolean);
    }
    return plain(token.is_string && !options_.infer_timestamp ? Kind::text : read_date_time(token.text).kind);
  }

 private:
  void add_pattern(const std::string& text, bool with_time) {
    if (text.empty()) return;
    Result<DateTimePattern> pattern = DateTimePattern::compile(text, with_time);
    if (!pattern) {
      status_ = pattern.error();
      return;
    }
    patterns_.push_back(*std::move(pattern));
    reads_iso_ = reads_iso_ && !text.starts_with("yyyy-d");
  }

  const Options& options_;
  ZoneOffset zone_;
  std::vector<DateTimePattern> patterns_;
  bool reads_iso_ = true;  ///< Not beside yyyy-dd-MM, where a value could be read both ways.
  bool null_looks_typed_ = false;
  Status status_;
  std::string scratch_;
};

}}}  // namespace widen
