// The functions of texts. They count characters in a STRING, and bytes in a BINARY.
#include <unicode/casemap.h>
#include <unicode/stringoptions.h>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "translator/forms.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

using Characters = std::vector<std::string_view>;

/// Gives the offset behind the first `count` characters, or the end.
std::size_t offset_behind(std::string_view text, std::int64_t count, bool is_binary = false) {
  std::size_t at = 0;
  for (; at < text.size() && count > 0; --count) {
    for (++at; !is_binary && at < text.size() && is_continuation(text[at]);) ++at;
  }
  return at;
}

std::int64_t length_of(std::string_view text, bool is_binary = false) {
  return static_cast<std::int64_t>(is_binary ? text.size() : count_characters(text));
}

Characters characters_of(std::string_view text) {
  Characters all;
  for (; !text.empty(); text.remove_prefix(all.back().size())) all.push_back(text.substr(0, offset_behind(text, 1)));
  return all;
}

/// The first character is at 1 and also at 0, and a negative position counts from the end.
std::string_view part_of(const Row& row, std::int64_t position, std::int64_t length) {
  const std::string_view text = row.text(0);
  const bool is_binary = row.types[0] == binary;
  const std::int64_t start = position > 0 ? position - 1 : position < 0 ? length_of(text, is_binary) + position : 0;
  const std::string_view rest = text.substr(offset_behind(text, start, is_binary));
  return rest.substr(0, offset_behind(rest, length + std::min<std::int64_t>(start, 0), is_binary));
}

Outcome overlaid(const Row& row) {
  const std::int64_t replaced =
      row.integer(3, -1) >= 0 ? row.integer(3) : length_of(row.text(1), row.types[0] == binary);
  return std::string(part_of(row, 1, row.integer(2) - 1))
      .append(row.text(1))
      .append(part_of(row, row.integer(2) + replaced, INT32_MAX));
}

Outcome padded(const Row& row) {
  const bool is_binary = row.types[0] == binary;
  const std::string_view text = row.text(0);
  const std::string_view pad = row.text(2, std::string_view(is_binary ? "\0" : " ", 1));
  const std::int64_t missing = row.integer(1) - length_of(text, is_binary);
  if (missing <= 0 || pad.empty()) return part_of(row, 1, row.integer(1));
  const std::int64_t copies = missing / length_of(pad, is_binary);
  WIDEN_TRY(check_result_size(Int128{copies} * pad.size()));
  std::string filling;
  for (std::int64_t i = 0; i < copies; ++i) filling += pad;
  filling += pad.substr(0, offset_behind(pad, missing % length_of(pad, is_binary), is_binary));
  return row.name == "lpad" ? filling.append(text) : filling.insert(0, text);
}

Outcome repeated_text(const Row& row) {
  const std::string_view text = row.name == "space" ? " " : row.text(0);
  const std::int64_t copies = text.empty() ? 0 : row.values.back().integer();
  WIDEN_TRY(check_result_size(Int128{copies} * text.size()));
  std::string out;
  for (std::int64_t i = 0; i < copies; ++i) out += text;
  return out;
}

/// Only `btrim` has the text first. Without a list of characters, only the plain space is taken away.
Outcome trimmed(const Row& row) {
  const bool has_text_first = row.size() == 1 || row.name == "btrim";
  std::string_view text = row.text(has_text_first ? 0 : 1);
  const std::string_view unwanted = row.text(has_text_first ? 1 : 0, " ");
  const auto is_unwanted = [&](std::string_view character) {
    return !character.empty() && unwanted.find(character) != std::string_view::npos;
  };
  while (row.name != "rtrim" && is_unwanted(text.substr(0, offset_behind(text, 1))))
    text.remove_prefix(offset_behind(text, 1));
  while (row.name != "ltrim" && !text.empty() && is_unwanted(text.substr(utf8_prefix(text, text.size() - 1).size())))
    text = utf8_prefix(text, text.size() - 1);
  return text;
}

enum class LetterCase : std::uint8_t { small, capital, title };

Result<std::string> in_case(std::string_view text, LetterCase wanted) {
  std::string out;
  if (std::all_of(text.begin(), text.end(), is_ascii)) {
    for (const char c : text) {
      const bool is_capital = wanted == LetterCase::capital || (wanted == LetterCase::title && out.empty());
      out += is_capital ? upper(c) : lower(c);
    }
    return out;
  }
  icu::StringByteSink<std::string> sink(&out);
  UErrorCode status = U_ZERO_ERROR;
  if (wanted == LetterCase::small) icu::CaseMap::utf8ToLower("", 0, text, sink, nullptr, status);
  if (wanted == LetterCase::capital) icu::CaseMap::utf8ToUpper("", 0, text, sink, nullptr, status);
  if (wanted == LetterCase::title)
    icu::CaseMap::utf8ToTitle("", U_TITLECASE_WHOLE_STRING | U_TITLECASE_NO_BREAK_ADJUSTMENT, nullptr, text, sink,
                              nullptr, status);
  if (U_FAILURE(status) != 0)
    return lacking(std::string("the case of this text (") + u_errorName(status) + ")", "Leave its row out");
  return out;
}

Characters pieces_of(std::string_view text, std::string_view separator) {
  Characters pieces;
  for (std::size_t at = 0; !separator.empty() && (at = text.find(separator)) != std::string_view::npos;
       text.remove_prefix(at + separator.size()))
    pieces.push_back(text.substr(0, at));
  pieces.push_back(text);
  return pieces;
}

Outcome with_capital_initials(const Row& row) {
  std::vector<std::string> words;
  for (const std::string_view word : pieces_of(row.text(0), " ")) {
    WIDEN_ASSIGN(words.emplace_back(), in_case(word, LetterCase::title));
  }
  return join_text(words, " ");
}

Outcome replaced_text(const Row& row) {
  const Characters pieces = pieces_of(row.text(0), row.text(1));
  WIDEN_TRY(check_result_size(Int128{pieces.size()} * row.text(2).size()));
  return join_text(std::vector<std::string>(pieces.begin(), pieces.end()), row.text(2));
}

Outcome piece_at(const Row& row) {
  if (row.integer(2) == 0) return invalid_argument("split_part has no part 0", "Count from 1, or from -1 for the last");
  const Characters pieces = pieces_of(row.text(0), row.text(1));
  const std::int64_t at = row.integer(2) > 0 ? row.integer(2) - 1 : std::ssize(pieces) + row.integer(2);
  return at >= 0 && at < std::ssize(pieces) ? pieces[static_cast<std::size_t>(at)] : "";
}

/// The separators may overlap, as they do in Spark.
Outcome up_to_separator(const Row& row) {
  const std::string_view text = row.text(0);
  const std::string_view separator = row.text(1);
  std::int64_t count = row.integer(2);
  if (separator.empty() || count == 0) return "";
  const bool is_forward = count > 0;
  std::size_t at = is_forward ? text.find(separator) : text.rfind(separator);
  for (count = std::abs(count); --count > 0 && at != std::string_view::npos;)
    at = is_forward ? text.find(separator, at + 1) : at == 0 ? std::string_view::npos : text.rfind(separator, at - 1);
  if (at == std::string_view::npos) return text;
  return is_forward ? text.substr(0, at) : text.substr(at + separator.size());
}

std::int64_t position_in(std::string_view text, std::string_view sought, std::int64_t from) {
  if (from < 1 || sought.empty()) return from < 1 ? 0 : 1;
  const std::size_t at = text.find(sought, offset_behind(text, from - 1));
  return at == std::string_view::npos ? 0 : length_of(text.substr(0, at)) + 1;
}

Outcome located(const Row& row) {
  if (row.size() == 3 && row[2].is_null()) return 0;
  if (row[0].is_null() || row[1].is_null()) return std::nullopt;
  return position_in(row.text(1), row.text(0), row.integer(2, 1));
}

Outcome position_in_list(const Row& row) {
  const Characters pieces = pieces_of(row.text(1), ",");
  const auto found = std::find(pieces.begin(), pieces.end(), row.text(0));
  return found == pieces.end() ? 0 : found - pieces.begin() + 1;
}

Outcome translated(const Row& row) {
  const Characters from = characters_of(row.text(1));
  const Characters to = characters_of(row.text(2));
  std::map<std::string_view, std::string_view> replacements;
  for (std::size_t i = 0; i < from.size(); ++i) replacements.emplace(from[i], i < to.size() ? to[i] : "");
  std::string out;
  for (const std::string_view character : characters_of(row.text(0))) {
    const auto found = replacements.find(character);
    out += found == replacements.end() ? character : found->second;
  }
  return out;
}

Outcome reversed_text(const Row& row) {
  const Characters characters = characters_of(row.text(0));
  std::string out;
  std::for_each(characters.rbegin(), characters.rend(), [&](std::string_view character) { out += character; });
  return out;
}

Outcome levenshtein(const Row& row) {
  const Characters a = characters_of(row.text(0));
  const Characters b = characters_of(row.text(1));
  const auto distance = static_cast<std::int64_t>(edit_distance(a, b, std::equal_to<>()));
  return distance > row.integer(2, distance) ? -1 : distance;
}

Outcome character_of(const Row& row) {
  std::string out;
  if (row.integer(0) >= 0) append_utf8(out, static_cast<std::uint32_t>(row.integer(0) % 256));
  return out;
}

Outcome joined_texts(const Row& row) {
  if (row[0].is_null()) return std::nullopt;
  std::vector<std::string> parts;
  for (std::size_t i = 1; i < row.size(); ++i) {
    const bool is_list = !row[i].is_null() && row.types[i].is_nested();
    for (const Value& part : is_list ? std::span(row.items(i)) : row.values.subspan(i, 1)) {
      if (!part.is_null()) parts.push_back(part.text());
    }
  }
  return join_text(parts, row.text(0));
}

Term concat_with_separator(Call& call) {
  for (Term& part : call.arguments) {
    const Type wanted = part.type.is_nested() ? Type::array(string) : string;
    if (!casts_implicitly(part.type, wanted)) return call.mismatch();
    part = call.translator.cast(part, wanted);
  }
  return call.computed(joined_texts, string, Nulls::are_passed);
}

Term concat(Call& call) {
  const auto all_are = [&](TypeId id) {
    return std::all_of(call.arguments.begin(), call.arguments.end(),
                       [id](const Term& part) { return part.type.id() == id; });
  };
  if (call.arguments.empty()) return constant_term("", string);
  if (all_are(TypeId::array)) return call.translator.call("flatten", {call.translator.call("array", call.arguments)});
  if (!all_are(TypeId::binary) && !fit_to("string...", call)) return call.mismatch();
  return typed(call.spelled("($*)", call.type(0), " || "));
}

Outcome chosen_text(const Row& row) {
  if (row[0].is_null()) return std::nullopt;
  if (row.integer(0) > 0 && row.integer(0) < std::ssize(row.values))
    return row[static_cast<std::size_t>(row.integer(0))];
  return input_error(errors::invalid_array_index, "elt has no argument " + std::to_string(row.integer(0)),
                     "Count from 1");
}

/// Gives the pattern with a backslash as its escape, which is all that the engine is then told.
Outcome like_pattern(const Row& row) {
  const Characters characters = characters_of(row.text(0));
  const std::string_view escape = row.text(1, "\\");
  std::string out;
  for (auto at = characters.begin(); at != characters.end(); ++at) {
    const bool is_escaped = *at == escape;
    if (length_of(escape) != 1 ||
        (is_escaped && (++at == characters.end() || (*at != "%" && *at != "_" && *at != escape))))
      return invalid_argument(
          "The pattern " + cited(row.text(0)) + " has an escape before another character than %, _ or itself",
          "Write the escape twice");
    (out += is_escaped || *at == "\\" ? "\\" : "") += *at;
  }
  return out;
}

Term like(Call& call) {
  Translator& translator = call.translator;
  for (std::size_t i = 0; i < 2 && call.name == "ilike"; ++i)
    call.arguments[i] = translator.call("lower", {call.arguments[i]});
  const Term pattern =
      translator.computed("like", like_pattern, Terms(call.arguments.begin() + 1, call.arguments.end()), string);
  const bool is_plain = pattern.constant && pattern.sql.find('\\') == std::string::npos;
  return translator.spelled(is_plain ? "($1 LIKE $2)" : "($1 LIKE $2 ESCAPE '\\')", {call.arguments[0], pattern},
                            boolean);
}

Term like_several(Call& call) {
  Translator& translator = call.translator;
  Terms tests;
  for (std::size_t i = 1; i < call.arguments.size(); ++i) {
    const Term test = translator.call(call.name.find("ilike") == std::string::npos ? "like" : "ilike",
                                      {translator.repeated(call.arguments[0]), call.arguments[i]});
    tests.push_back(call.name.starts_with("not") ? translator.call("not", {test}) : test);
  }
  return translator.call(call.name.ends_with("all") ? "and" : "or", std::move(tests));
}

}  // namespace

Forms text_forms() {
  constexpr std::string_view lengths = "length len char_length character_length";
  constexpr auto substring = [](const Row& row) { return part_of(row, row.integer(1), row.integer(2, INT32_MAX)); };
  return {
      {lengths, "binary! -> int", "octet_length($1)"},
      {lengths, "string -> int", "length($1)"},
      {"octet_length", "string -> int", "strlen($1)"},
      {"octet_length", "binary -> int", "octet_length($1)"},
      {"bit_length", "string -> int", "8 * strlen($1)"},
      {"bit_length", "binary -> int", "8 * octet_length($1)"},
      {"concat", "any...", concat},
      {"concat_ws", "string, any...", concat_with_separator},
      {"elt", "int, string, string... -> string", chosen_text, Nulls::are_passed},
      {"substring substr", "binary!, int, int? -> binary", substring},
      {"substring substr", "string, int, int? -> string", substring},
      {"left", "string, int -> string", [](const Row& row) { return part_of(row, 1, row.integer(1)); }},
      {"right", "string, int -> string",
       [](const Row& row) { return part_of(row, -row.integer(1), row.integer(1) > 0 ? INT32_MAX : 0); }},
      {"overlay", "string, string, int, int? -> string", overlaid},
      {"lpad rpad", "binary!, int, binary!? -> binary", padded},
      {"lpad rpad", "string, int, string? -> string", padded},
      {"repeat", "string, int -> string", repeated_text},
      {"space", "int -> string", repeated_text},
      {"trim ltrim rtrim btrim", "string, string? -> string", trimmed},
      {"upper ucase", "string -> string", [](const Row& row) { return in_case(row.text(0), LetterCase::capital); }},
      {"lower lcase", "string -> string", [](const Row& row) { return in_case(row.text(0), LetterCase::small); }},
      {"initcap", "string -> string", with_capital_initials},
      {"replace", "string, string, string? -> string", replaced_text},
      {"translate", "string, string, string -> string", translated},
      {"reverse", "string -> string", reversed_text},
      {"split_part", "string, string, int -> string", piece_at},
      {"substring_index", "string, string, int -> string", up_to_separator},
      {"instr", "string, string -> int", [](const Row& row) { return position_in(row.text(0), row.text(1), 1); }},
      {"locate position charindex", "string, string, int? -> int", located, Nulls::are_passed},
      {"find_in_set", "string, string -> int", position_in_list},
      {"contains", "string, string -> boolean", "contains($1, $2)"},
      {"startswith", "string, string -> boolean", "starts_with($1, $2)"},
      {"endswith", "string, string -> boolean", "suffix($1, $2)"},
      {"like ilike", "string, string, string?", like},
      {"like_any like_all ilike_any ilike_all not_like_any not_like_all not_ilike_any not_ilike_all",
       "string, string, string...", like_several},
      {"levenshtein", "string, string, int? -> int", levenshtein},
      {"ascii", "string -> int",
       [](const Row& row) { return row.text(0).empty() ? 0 : first_code_point(row.text(0)).value; }},
      {"chr char", "bigint -> string", character_of},
  };
}

}}}}  // namespace widen
