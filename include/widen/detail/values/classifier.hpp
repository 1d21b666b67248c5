// Judges one value under the options. This is the general path, which every fast lane must agree with.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/batch.hpp"
#include "widen/detail/values/date_time_pattern.hpp"
#include "widen/detail/values/decorations.hpp"
#include "widen/detail/values/floating.hpp"
#include "widen/detail/values/spellings.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives 1 for true and 0 for false, in any letter case; otherwise -1. Without branches, since the two alternate at
/// random.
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
  /// The options must outlive it. `own` has those that name the column, if any do.
  explicit Classifier(const Options& options, const Recipe* own = nullptr)
      : options_(options), spellings_(options, own), zone_(options.zone_offset) {
    for (const std::string& pattern : values_of(own, "dateFormat")) add_pattern(pattern, false);
    for (const std::string& pattern : values_of(own, "timestampFormat")) add_pattern(pattern, true);
    own_patterns_ = patterns_.size();
    has_own_epoch_ = std::any_of(patterns_.begin(), patterns_.end(),
                                 [](const DateTimePattern& pattern) { return pattern.is_epoch(); });
    add_pattern(options.date_format, false);
    add_pattern(options.timestamp_format, true);
    is_decorated_ = spellings_.is_accounting || spellings_.has_percentages || !spellings_.currencies.empty() ||
                    spellings_.thousands.size() > 1 || spellings_.point == '\0';
    has_plain_words_ =
        patterns_.empty() && spellings_.currencies.empty() && spellings_.trues.empty() && spellings_.falses.empty();
    note_null_starts();
    if (const std::optional<std::int32_t> offset = fixed_zone(options.time_zone)) {
      zone_ = [seconds = *offset](std::int64_t) { return seconds; };
    } else if (!options.time_zone.empty() && !zone_) {
      status_ =
          usage_error(errors::invalid_time_zone, "The zone " + cited(options.time_zone) + " needs a time zone database",
                      "Set Options::zone_offset, as widen::named_zone does, or give an offset such as +02:00");
    }
    if (spellings_.trues.empty() && spellings_.falses.empty()) find_plain_patterns();
    const auto looks_typed = [this](const std::string& text) {
      return !text.empty() && classify({text}).kind != Kind::text;
    };
    shuts_lanes_ = has_own_epoch_ || spellings_.has_own_truths || spellings_.point == '\0' ||
                   looks_typed(options.null_value) ||
                   std::any_of(spellings_.nulls.begin(), spellings_.nulls.end(), looks_typed);
  }

  Status status() const { return status_; }
  const Spellings& spellings() const { return spellings_; }

  /// Fast lanes know only the plain meaning of a value, so they stay shut where an option gives it another, as
  /// `nullValue=-999` does.
  bool allows_lanes(const Batch& batch) const { return batch.window.kernels->fast_lanes && !shuts_lanes_; }

  /// Tells whether some text stands for null, in this syntax.
  bool has_null_values(Syntax syntax) const {
    return !spellings_.nulls.empty() || (syntax != Syntax::json && !options_.null_value.empty());
  }

  /// The cells of a strip that may be such a text, by their first byte or by the one behind a quote.
  std::uint64_t possible_nulls(Ranges cells, std::size_t size, Syntax syntax) const {
    const char opening = quote(syntax);
    std::uint64_t found = 0;
    for (std::size_t i = size; i-- > 0;) {
      const char* const text = cells.text + cells.begin(i);
      const char first = text[text[0] == opening && !null_starts_with_quote_ ? 1 : 0];
      found = 2 * found + (null_starts_[static_cast<unsigned char>(first)] ? 1 : 0);
    }
    return found;
  }

  /// Tells whether a letter makes a cell text, unless it is one of a few known words.
  bool has_plain_words() const { return has_plain_words_; }

  bool reads_only_iso() const { return patterns_.empty() && !zone_; }

  /// Tells whether ISO dates are read beside the plain patterns, and fit none of them.
  bool reads_iso_apart() const {
    return reads_iso_ && !zone_ && std::none_of(plain_patterns_.begin(), plain_patterns_.end(), [](const auto& entry) {
             return entry.first.parts[0].least_digits == 4 && entry.first.parts[0].mark == '-' &&
                    !entry.first.has_half_day;
           });
  }

  /// Gives the patterns that a kernel can read, with the kind of value that each gives. There are none unless all
  /// patterns are plain, and no text fits two of them or is another kind of value too.
  const std::vector<std::pair<PlainPattern, Kind>>& plain_patterns() const { return plain_patterns_; }

  char point(Syntax syntax) const { return syntax == Syntax::json ? '.' : spellings_.point; }
  /// Gives what a fast lane may take off both ends of a cell.
  char quote(Syntax syntax) const {
    return syntax == Syntax::csv ? options_.quote : syntax == Syntax::json ? '"' : '\0';
  }

  /// `text` is the cell's decoded text.
  WIDEN_INLINE Token token(std::string_view text, CellKind kind, Syntax syntax) const {
    if (syntax == Syntax::json)
      return {text, syntax, kind != CellKind::json_token, kind == CellKind::null || is_own_null(text)};
    const std::string_view judged = trim(text);
    const bool is_null = text.empty() ? kind != CellKind::csv_quoted
                                      : !judged.empty() && (judged == options_.null_value || is_own_null(judged));
    return {judged, syntax, false, is_null};
  }

  WIDEN_INLINE bool read_number(const Token& token, bool declared, Number& out) {
    if (token.text.empty() || (token.is_string && !declared)) return false;
    NumberForm form{point(token.syntax), {}, token.syntax == Syntax::json, declared};
    if (token.syntax != Syntax::json && !spellings_.thousands.empty()) form.thousands = spellings_.thousands[0];
    if (is_decorated_ && token.syntax != Syntax::json) return read_decorated(token.text, form, out);
    return detail::read_number(token.text, form, out, scratch_);
  }

  /// Does what the free function does, with the column's further words.
  int read_boolean(const Token& token, bool declared) const {
    const int truth = declared || !token.is_string ? detail::read_boolean(token.text) : -1;
    if (truth >= 0 || has_plain_words_ || (token.is_string && !declared && !spellings_.has_own_truths)) return truth;
    const auto is_among = [&](const std::vector<std::string>& words) {
      return std::any_of(words.begin(), words.end(),
                         [&](const std::string& word) { return equal_ignoring_case(word, token.text); });
    };
    return is_among(spellings_.trues) ? 1 : is_among(spellings_.falses) ? 0 : -1;
  }

  /// `epochSeconds` for all columns would make every integer a time, so it holds only where the type asks for one.
  DateTime read_date_time(std::string_view text, bool is_asked_for = true) const {
    if (spellings_.cuts_nanoseconds) text = cut_to_microseconds(text, cut_time_);
    DateTime date_time;
    for (std::size_t i = 0; i < patterns_.size() && date_time.kind == Kind::text; ++i) {
      if (is_asked_for || i < own_patterns_ || !patterns_[i].is_epoch())
        date_time = patterns_[i].read(text, spellings_.years);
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
    if (text.empty() || !is_letter(text[0]) || !has_plain_words_) return false;
    return text[0] != 'I' && lower(text[0]) != 't' && lower(text[0]) != 'f' && (text[0] != 'N' || text.back() != 'N');
  }

  /// Tells whether an integer column takes `503.0`.
  bool takes_whole_fractions() const { return has_headroom(options_); }

  bool may_round() const { return options_.rounds_to_declared_type; }
  bool has_zone() const { return static_cast<bool>(zone_); }

  Shape classify(const Token& token) {
    const auto plain = [&](Kind kind) { return Shape{kind, token.syntax}; };
    if (token.is_null) return plain(Kind::null);
    if (spellings_.has_own_truths && read_boolean(token, false) >= 0) return plain(Kind::boolean);
    if (const Kind kind = has_own_epoch_ ? read_date_time(token.text, false).kind : Kind::text; kind != Kind::text)
      return plain(kind);
    if (!token.is_string) {
      if (token.text.empty()) return plain(Kind::blank);
      if (Number number; read_number(token, false, number)) {
        number.shape.syntax = token.syntax;
        number.shape.double_holds = double_holds(number);
        return number.shape;
      }
      if (read_boolean(token, false) >= 0) return plain(Kind::boolean);
    }
    const bool stays_text = token.is_string && !options_.infer_timestamp && own_patterns_ == 0;
    return plain(stays_text ? Kind::text : read_date_time(token.text, false).kind);
  }

 private:
  WIDEN_INLINE bool is_own_null(std::string_view text) const {
    for (const std::string& marker : spellings_.nulls) {
      if (text == marker) return true;
    }
    return false;
  }

  void find_plain_patterns() {
    for (const DateTimePattern& pattern : patterns_) {
      const PlainPattern plain = pattern.plain(spellings_.years);
      // A year of four digits and a part of up to two never stand at one place of a text.
      const auto may_read_its_texts = [&](const auto& other) {
        return plain.has_half_day == other.first.has_half_day &&
               std::equal(plain.parts.begin(), plain.parts.end(), other.first.parts.begin(),
                          [](const auto& a, const auto& b) {
                            return a.mark == b.mark && (a.least_digits == 4) == (b.least_digits == 4);
                          });
      };
      if (plain.size == 0 || std::any_of(plain_patterns_.begin(), plain_patterns_.end(), may_read_its_texts))
        return plain_patterns_.clear();
      plain_patterns_.emplace_back(plain, !pattern.has_time() ? Kind::date
                                          : zone_             ? Kind::placed_time
                                                              : Kind::local_time);
    }
  }

  void note_null_starts() {
    const auto note = [this](char c) { null_starts_[static_cast<unsigned char>(c)] = true; };
    const auto note_marker = [&](const std::string& marker) {
      if (marker.empty()) return;
      note(marker[0]);
      null_starts_with_quote_ = null_starts_with_quote_ || marker[0] == '"' || marker[0] == options_.quote;
    };
    std::for_each(spellings_.nulls.begin(), spellings_.nulls.end(), note_marker);
    note_marker(options_.null_value);
    // Decoding or trimming may take these away, and a quote also closes the empty text.
    for (const char c : {' ', '\t', '\r', '\n', '\\', '"', options_.quote.get(), options_.escape.get()}) note(c);
  }

  WIDEN_NOINLINE bool read_decorated(std::string_view text, NumberForm form, Number& out) {
    const std::optional<std::string_view> percent =
        spellings_.has_percentages ? before_percent_sign(text) : std::nullopt;
    text = percent.value_or(text);
    if (const std::optional<BareNumber> bare = undecorated(text, spellings_.currencies)) {
      if (bare->is_accounting && !spellings_.is_accounting) return false;
      text = signed_digits_.assign(bare->is_negative ? "-" : "").append(bare->digits);
    }
    if (text.find('\0') != std::string_view::npos)
      return false;  // It would pass for the point of a column that has none.
    for (const std::string& mark : spellings_.thousands) {
      if (text.find(mark) != std::string_view::npos) form.thousands = mark;
    }
    if (!detail::read_number(text, form, out, scratch_)) return false;
    if (!percent) return true;
    if (std::any_of(text.begin(), text.end(), is_letter)) return false;
    hundredth_ = hundredth_of(text, form.point);
    return detail::read_number(hundredth_, {'.'}, out, scratch_);
  }

  void add_pattern(const std::string& text, bool with_time) {
    if (text.empty()) return;
    Result<DateTimePattern> pattern = DateTimePattern::compile(text, with_time);
    if (!pattern) {
      status_ = pattern.error();
      return;
    }
    // A pattern for all columns must not read what the column's own, with its other order of day and month, refuses.
    const auto contradicts = [leading = pattern->leading_part()](const DateTimePattern& own) {
      return leading != '\0' && own.leading_part() != '\0' && own.leading_part() != leading;
    };
    if (std::any_of(patterns_.data(), patterns_.data() + own_patterns_, contradicts)) return;
    patterns_.push_back(*std::move(pattern));
    reads_iso_ = reads_iso_ && !text.starts_with("yyyy-d");
  }

  const Options& options_;
  Spellings spellings_;
  ZoneOffset zone_;
  std::vector<DateTimePattern> patterns_;
  std::size_t own_patterns_ = 0;  ///< They come first.
  bool reads_iso_ = true;         ///< ISO dates are not read beside yyyy-dd-MM, where a value could be read both ways.
  bool has_own_epoch_ = false;
  bool is_decorated_ = false;
  bool has_plain_words_ = true;
  bool shuts_lanes_ = false;
  std::vector<std::pair<PlainPattern, Kind>> plain_patterns_;
  bool null_starts_with_quote_ = false;
  std::array<bool, 256> null_starts_{};
  Status status_;
  std::string scratch_;
  std::string signed_digits_;
  std::string hundredth_;
  mutable std::string cut_time_;
};

/// Finds what is wrong with the patterns and the zone, for all columns and for each.
inline Status check_spellings(const Options& options) {
  for (const auto& column : options.column_options) WIDEN_TRY(Classifier(options, &column.second).status());
  return Classifier(options).status();
}

}}}  // namespace widen
