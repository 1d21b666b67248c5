// Generates JSON: any value, an array of records, or JSON Lines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "widen/detail/testing/random_texts.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class RandomJson {
 public:
  RandomJson(Choices& choices, const testing::Rules& rules)
      : choices_(choices), rules_(rules), texts_(choices, rules, [](std::uint32_t) { return true; }) {}

  testing::Document<testing::JsonValue> make() {
    out_ = maybe_byte_order_mark(choices_, rules_);
    has_spaces_ = choices_.chance(50);
    const bool has_records = choices_.chance(20) || rules_.only_records;
    testing::JsonValue content = rules_.json_lines                    ? lines()
                                 : has_records && rules_.deepest >= 2 ? records()
                                                                      : value(0);
    return {std::move(out_), std::move(content)};
  }

 private:
  using Value = testing::JsonValue;
  using Kind = Value::Kind;

  void space() {
    if (!has_spaces_) return;
    choices_.maybe(35, [&] {
      out_ +=
          rules_.json_lines ? choices_.one_of({" ", "\t"}) : choices_.one_of({" ", "\n", "\t", "\r\n", "\r", "\n    "});
    });
  }

  Value lines() {
    Value all{Kind::array};
    const auto add_line = [&] {
      all.items.push_back(record(0, all.items.size()));
      out_ += choices_.one_of({"\n", "\r\n"});
    };
    for (std::size_t percent = 100; !texts_.is_spent() && choices_.maybe(percent, add_line);) percent = 75;
    if (!all.items.empty() && choices_.chance(30)) out_.resize(out_.rfind('}') + 1);
    return all;
  }

  Value records() {
    return list(Kind::array, 80, [&](std::size_t row) { return record(1, row); });
  }

  /// Its members come and go, and their values drift.
  Value record(std::size_t depth, std::size_t row) {
    return list(Kind::object, 75, [&](std::size_t) {
      if (choices_.chance(50)) return value(depth + 1);
      auto [text, is_number] = texts_.drifted(row);
      is_number ? void(out_ += text) : write_string(text);
      return Value{is_number ? Kind::number : Kind::string, std::move(text)};
    });
  }

  Value value(std::size_t depth) {
    Value made;
    choices_.part([&] {
      space();
      made = bare_value(depth);
      space();
    });
    return made;
  }

  Value bare_value(std::size_t depth) {
    const std::size_t lists = depth == 0 ? 12 : depth < 4 ? 3 : 1;
    const std::size_t kind = choices_.weighted({6, 8, 1, 2, lists, lists, depth < 2 ? 1U : 0U});
    if (kind >= 4 && depth < rules_.deepest) {
      if (kind == 6) return deeply_nested(depth, depth + texts_.some_size(rules_.deepest - depth));
      return list(kind == 4 ? Kind::array : Kind::object, 70, [&](std::size_t) { return value(depth + 1); });
    }
    if (kind == 1) {
      Value text{Kind::string, texts_.text()};
      write_string(text.text);
      return text;
    }
    Value token = kind == 0   ? Value{Kind::number, texts_.number()}
                  : kind == 3 ? Value{Kind::boolean, choices_.one_of({"true", "false"})}
                              : Value();
    out_ += token.kind == Kind::null ? "null" : token.text;
    return token;
  }

  Value deeply_nested(std::size_t depth, std::size_t bottom) {
    if (depth == bottom) return value(depth);
    const bool is_array = depth % 3 != 2;
    out_ += is_array ? "[" : "{\"a\":";
    Value outer{is_array ? Kind::array : Kind::object};
    outer.items.push_back(deeply_nested(depth + 1, bottom));
    if (!is_array) outer.items[0].name = "a";
    out_ += is_array ? ']' : '}';
    return outer;
  }

  /// `make_item` takes the item's position.
  template <class MakeItem>
  Value list(Kind kind, std::size_t percent, const MakeItem& make_item) {
    Value all{kind};
    std::set<std::string> keys;
    const auto add_item = [&] {
      if (!all.items.empty()) out_ += ',';
      const std::size_t start = out_.size();
      std::string key = kind == Kind::object ? write_key(keys) : "";
      Value item = make_item(all.items.size());
      item.name = std::move(key);
      const std::size_t copies = kind == Kind::array ? texts_.copies(out_.size() - start, 5000) : 0;
      const std::string written = copies == 0 ? "" : "," + out_.substr(start);
      for (std::size_t i = 0; i < copies; ++i) out_ += written;
      all.items.insert(all.items.end(), copies, item);
      all.items.push_back(std::move(item));
    };
    out_ += kind == Kind::array ? '[' : '{';
    while (!texts_.is_spent() && choices_.maybe(percent, add_item)) {
    }
    space();
    out_ += kind == Kind::array ? ']' : '}';
    return all;
  }

  std::string write_key(std::set<std::string>& keys) {
    std::string key = distinct_among(keys, choices_.chance(25) ? texts_.text() : texts_.name());
    space();
    write_string(key);
    space();
    out_ += ':';
    return key;
  }

  /// A string escapes only what it must, or also all past ASCII and its slashes, or every third character, or all.
  void write_string(std::string_view text) {
    const std::size_t style = choices_.weighted({5, 3, 1, 1});
    out_ += '"';
    std::size_t position = 0;
    for_each_character(text, [&](std::uint32_t point, std::string_view bytes) {
      constexpr std::string_view with_letters = "\"\\/\b\f\n\r\t";
      const std::size_t letter = with_letters.find(bytes);
      const bool wants_number = style == 3 || (style == 2 && position++ % 3 == 0) || (style == 1 && point >= 0x80);
      if (!wants_number && letter != std::string_view::npos && (point != '/' || style == 1)) {
        out_ += {'\\', "\"\\/bfnrt"[letter]};
      } else if (!wants_number && point >= ' ') {
        out_ += bytes;
      } else {
        if (point > 0xFFFF) write_unit(0xD800 + ((point - 0x10000) >> 10U), style == 3);
        write_unit(point > 0xFFFF ? 0xDC00 + (point & 0x3FFU) : point, style == 3);
      }
    });
    out_ += '"';
  }

  void write_unit(std::uint32_t unit, bool has_capitals) {
    out_ += "\\u";
    for (const unsigned shift : {12U, 8U, 4U, 0U})
      out_ += (has_capitals ? "0123456789ABCDEF" : "0123456789abcdef")[unit >> shift & 15U];
  }

  Choices& choices_;
  const testing::Rules& rules_;
  RandomTexts texts_;
  std::string out_;
  bool has_spaces_ = false;
};

}}}  // namespace widen
