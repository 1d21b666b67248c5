// Every instruction set against the scalar twin. It needs no simdjson, so it also runs cross-compiled.
#include <doctest/doctest.h>

#include <charconv>
#include <map>

#include "random_data.hpp"
#include "widen/detail/columns/scalar_store.hpp"
#include "widen/detail/simd/instruction_sets.hpp"
#include "widen/detail/values/long_number.hpp"
#include "widen/detail/values/marker_lane.hpp"
#include "widen/detail/values/pattern_lane.hpp"

namespace widen::test { namespace {

using namespace detail;

/// With rubbish on both sides, which a kernel may read but must not heed.
class Padded {
 public:
  explicit Padded(const std::string& text) : bytes_(rubbish() + text + rubbish()), size_(text.size()) {}
  const char* data() const { return bytes_.data() + rubbish().size(); }
  std::size_t size() const { return size_; }

 private:
  static std::string rubbish() {
    std::string text;
    while (text.size() < detail::padding) text += "1,\"\n\xC3.-0";
    return text;
  }

  std::string bytes_;
  std::size_t size_;
};

template <class Check>
void for_each_table(unsigned seeds, Check check) {
  for (const Kernels* kernels : detail::runnable_kernels()) {
    const std::string name(kernels->name);
    CAPTURE(name);
    for (unsigned seed = 0; seed < seeds; ++seed) {
      CAPTURE(seed);
      RandomData random(seed);
      check(*kernels, random);
    }
  }
}

TEST_CASE("the UTF-8 check stops where the plain one does") {
  for_each_table(1500, [](const Kernels& kernels, RandomData& random) {
    std::string text;
    for (std::size_t left = random.below(200); left != 0; --left) {
      text += random.one_of({"a", "plain text ", "é", "東", "😀", "\xE0\xA0\x80", "\xED\x9F\xBF", "\xF4\x8F\xBF\xBF"});
    }
    text.insert(random.below(text.size() + 1),
                random.one_of({"", "\x80", "\xC0\x80", "\xC3", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF0\x8F\xBF\xBF",
                               "\xF4\x90\x80\x80", "\xF5\x80\x80\x80", "\xFF", "\xF0\x9F\x98"}));
    const Padded padded(text);
    REQUIRE(kernels.valid_utf8_prefix(padded.data(), padded.size()) == detail::valid_utf8_prefix(text));
  });
}

TEST_CASE("counts and marks are those of a loop over the bytes") {
  for_each_table(100, [](const Kernels& kernels, RandomData& random) {
    const std::string text = random.text(FileFormat::xml, random.below(4));
    const Padded padded(text);
    REQUIRE(kernels.count_byte(padded.data(), text.size(), '\n') ==
            static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')));
    std::vector<std::uint64_t> bits(text.size() / 64 + 1);
    kernels.mark_bytes(padded.data(), text.size(), {'<', '&', '1', '"'}, true, bits.data());
    std::string expected;
    std::string actual;
    for (std::size_t at = 0; at < text.size(); ++at) {
      expected += std::string_view("<&1\"\n").find(text[at]) != std::string_view::npos ? '1' : '0';
      actual += (bits[at / 64] >> (at % 64) & 1U) != 0 ? '1' : '0';
    }
    REQUIRE(actual == expected);
  });
}

std::vector<std::uint32_t> index_with(const Kernels& kernels, const Padded& text) {
  std::vector<std::uint32_t> out(text.size() + 2 * detail::padding);
  const detail::CsvIndex index = kernels.index_csv(text.data(), text.size(), {}, out.data());
  out.resize(index.boundaries);
  out.insert(out.end(), {detail::narrow(index.line_ends), index.regular ? 1U : 0U, index.quoted_line_ends ? 1U : 0U});
  return out;
}

TEST_CASE("the CSV index is that of the scalar twin") {
  for_each_table(200, [](const Kernels& kernels, RandomData& random) {
    const std::string text = random.text(FileFormat::csv, 20);
    const Padded padded(random.below(2) == 0 ? text : random.damaged(text));
    REQUIRE(index_with(kernels, padded) == index_with(*detail::runnable_kernels()[0], padded));
  });
}

class Strip {
 public:
  explicit Strip(const std::vector<std::string>& cells) : text_(detail::join_text(cells, ",")) {
    for (const std::string& cell : cells) bounds_.push_back(bounds_.back() + detail::narrow(cell.size() + 1));
  }
  detail::Ranges ranges() const { return {text_.data(), bounds_.data(), 1, 1}; }

 private:
  Padded text_;
  std::vector<std::uint32_t> bounds_{UINT32_MAX};
};

TEST_CASE("the lane for dates and times agrees with the general path") {
  for_each_table(300, [](const Kernels& kernels, RandomData& random) {
    const std::string time = random.one_of({"", "T23:59:59", " 00:10:07Z", "T19:45:30.125", "T20:00:01.999999Z"});
    const std::string quote = random.one_of({"", "\""});
    std::vector<std::string> cells(1 + random.below(detail::strip_size));
    for (std::string& cell : cells) {
      std::string text = random.day() + time;
      if (random.below(3) == 0) text[random.below(text.size())] = "0123456789:/"[random.below(12)];
      cell.append(quote).append(text).append(quote);
    }
    const detail::Kinds allowed = time.empty() ? detail::bits_of(detail::Kind::date) : detail::temporal_kinds;
    detail::DateTimeLane lane;
    std::array<std::int64_t, detail::strip_size> values{};
    for (int pass = 0; pass < 2; ++pass) {  // The first teaches it the spelling.
      const std::uint64_t rejected =
          lane.screen(kernels, Strip(cells).ranges(), cells.size(), '"', allowed, values.data()).rejected;
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const detail::DateTime date_time = detail::read_iso(detail::unwrapped(cells[i], '"'));
        const std::string expected = date_time.kind == detail::Kind::text
                                         ? "none"
                                         : std::to_string(time.empty() ? date_time.days : date_time.utc_micros());
        REQUIRE_MESSAGE(((rejected >> i & 1U) != 0 ? "none" : std::to_string(values[i])) == expected, cells[i]);
      }
    }
  });
}

TEST_CASE("the lane for patterns agrees with the general path, and takes what is well spelled") {
  for_each_table(100, [](const Kernels& kernels, RandomData& random) {
    Options options;
    options.date_format = random.one_of({"d.M.yyyy", "yyyy/MM/dd", "M/d/yy"});
    options.two_digit_years = random.below(2) == 0 ? YearRange{1950, 2049} : YearRange{2000, 2005};
    options.timestamp_format = random.one_of(
        {"MM/dd/yyyy H:mm", "yyyy-M-d'T'HH:mm:ss", "H:m d.M.yyyy", "M/d/yyyy h:mm:ss a", "yyyy-M-d h:mma"});
    const Recipe own{{"timestampFormat[v]", "MM/dd/yy H:mm"}};
    const bool has_two_years = options.timestamp_format == "MM/dd/yyyy H:mm" && options.date_format != "d.M.yyyy";
    const detail::Classifier classifier(options, has_two_years ? &own : nullptr);
    const bool has_times = random.below(2) == 0;
    std::vector<std::string> cells(1 + random.below(detail::strip_size));
    std::uint64_t spoiled = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const bool is_time = has_times && random.below(2) == 0;
      const std::string spelling = classifier.reads_iso_apart() && random.one_in(4)
                                       ? (is_time ? "yyyy-MM-dd HH:mm:ss" : "yyyy-MM-dd")
                                   : !is_time                          ? options.date_format.get()
                                   : has_two_years && random.one_in(2) ? own[0].value
                                                                       : options.timestamp_format.get();
      const auto pattern = detail::DateTimePattern::compile(spelling, is_time);
      // From March 2001 to the end of 2003, which has no leap day.
      REQUIRE(pattern->print(static_cast<std::int64_t>(984'000'000 + random.below(88'000'000)) * 1'000'000, cells[i]));
      if (spelling.ends_with('a') && random.one_in(2)) cells[i] = detail::fold_case(cells[i]);
      if (random.below(3) == 0) {
        cells[i].replace(random.below(cells[i].size()), random.below(3), random.one_of({"", "0", "9", ".", "x"}));
        spoiled |= std::uint64_t{1} << i;
      }
      if (random.below(5) == 0) cells[i].insert(0, 1, '"') += '"';
    }
    std::array<std::int64_t, detail::strip_size> values{};
    const detail::Kinds allowed = has_times ? detail::temporal_kinds : detail::bits_of(detail::Kind::date);
    detail::DateTimeLane iso;
    const detail::StripVerdict verdict = detail::screen_patterns(kernels, classifier, iso, Strip(cells).ranges(),
                                                                 cells.size(), '"', allowed, values.data());
    REQUIRE((verdict.rejected & ~spoiled) == 0);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if ((verdict.rejected >> i & 1U) != 0) continue;
      const detail::DateTime read = classifier.read_date_time(detail::unwrapped(cells[i], '"'));
      REQUIRE_MESSAGE((detail::bits_of(read.kind) & allowed) != 0, cells[i]);
      REQUIRE_MESSAGE(values[i] == (has_times ? read.utc_micros() : read.days), cells[i]);
    }
  });
}

/// Per cell: `digits/scale` if it passes.
std::vector<std::string> screen_with(const Kernels& kernels, const std::vector<std::string>& cells,
                                     detail::NumberScreen screen) {
  detail::StripNumbers numbers{};
  const detail::StripVerdict verdict = kernels.screen_numbers(Strip(cells).ranges(), cells.size(), screen, &numbers);
  std::vector<std::string> out;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string number = std::to_string(numbers.digits[i]) + "/" + std::to_string(numbers.scales[i]);
    out.push_back((verdict.empty >> i & 1U) != 0 ? "empty" : (verdict.rejected >> i & 1U) != 0 ? "rejected" : number);
  }
  return out;
}

TEST_CASE("the number screen reads plain numbers and rejects the rest") {
  for_each_table(1, [](const Kernels& kernels, RandomData& /*random*/) {
    const detail::NumberScreen screen{0xFFFF, 0xFFFF, 0xFFFE};
    CHECK(screen_with(kernels, {"0", "-12.50", ".5", "", "123456789012.345"}, screen) ==
          std::vector<std::string>{"0/0", "-1250/2", "5/1", "empty", "123456789012345/3"});
    const std::vector<std::string> codes{"01", "-",   "5.", "1.2.3", "1-2",
                                         "+1", "1e5", " 1", "-.",    std::string(40, '1')};
    CHECK(screen_with(kernels, codes, screen) == std::vector<std::string>(codes.size(), "rejected"));
  });
}

TEST_CASE("the number screen passes null markers as empty cells, and counts them") {
  for_each_table(1, [](const Kernels& kernels, RandomData& /*random*/) {
    detail::NumberScreen screen{0xFFFF, 0xFFFF, 0xFFFE};
    for (const char* marker : {"N/A", "-", "missing"}) CHECK(detail::add_marker(screen, marker, Syntax::csv, {}));
    // The last cell is too long for any slot, and its size is that of a marker but for the higher bits.
    for (const std::string& last : {std::string("AN/A"), std::string("123456789N/A"), std::string(256, '1') + "N/A"}) {
      const std::vector<std::string> cells{"N/A", "1.5", "-", "", "missing", "-1", last};
      CHECK(screen_with(kernels, cells, screen) ==
            std::vector<std::string>{"empty", "15/1", "empty", "empty", "empty", "-1/0", "rejected"});
      detail::NumberScreen counting = screen;
      kernels.screen_numbers(Strip(cells).ranges(), cells.size(), counting, nullptr);
      CHECK(counting.marked == 3);
    }
  });
}

TEST_CASE("the shortcut for numbers of one scale passes what the full screen passes") {
  for_each_table(1500, [](const Kernels& kernels, RandomData& random) {
    const std::size_t scale = 1 + random.below(9);
    std::vector<std::string> cells(1 + random.below(9));
    for (std::string& cell : cells) {
      cell = random.one_of({"0", "7", "-0", "-12", "30", "1234"}) + "." + std::string(scale - 1, '5') +
             random.one_of({"0", "0", "1"});
    }
    cells.back().replace(random.below(cells.back().size()), random.below(12),
                         random.one_of({"", "", "0", "-", ".", "x"}));
    detail::NumberScreen screen{0xFFFF, detail::narrow(0xFFFF & ~(1U << random.below(12))), 0xFFFE,
                                random.below(3) == 0 ? 0xFFFEU : 0};
    screen.zeros.fill(1);
    detail::NumberScreen full = screen;
    full.strips_until_fixed = 1;
    REQUIRE(screen_with(kernels, cells, screen) == screen_with(kernels, cells, full));
  });
}

TEST_CASE("the number screen is that of the scalar twin") {
  for_each_table(400, [](const Kernels& kernels, RandomData& random) {
    std::vector<std::string> cells(1 + random.below(detail::strip_size));
    for (std::string& cell : cells) cell = random.value(0);
    const auto bits = [&] { return detail::narrow(random.below(1U << 16U) | random.below(1U << 16U)); };
    const detail::NumberScreen screen{bits(), bits(), bits() & ~1U};
    REQUIRE(screen_with(kernels, cells, screen) == screen_with(*detail::runnable_kernels()[0], cells, screen));
  });
}

std::string printed_double(RandomData& random) {
  const double fraction = static_cast<double>(random.below(1U << 27U) << 26U | random.below(1U << 26U)) * 0x1p-53;
  // Beside a power of two the doubles are not evenly spaced.
  const double digits = random.below(8) == 0 ? 1 + (static_cast<double>(random.below(9)) - 4) * 0x1p-52 : 1 + fraction;
  const double value = std::ldexp(digits, static_cast<int>(random.below(70)) - 20);
  std::array<char, 64> text{};
  const std::size_t form = random.below(4);
  if (form == 0) return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
  const auto precision = static_cast<int>(form == 1 ? 15 + random.below(4) : random.below(20));
  const std::chars_format format = form == 1   ? std::chars_format::general
                                   : form == 2 ? std::chars_format::scientific
                                               : std::chars_format::fixed;
  return {text.data(), std::to_chars(text.begin(), text.end(), value, format, precision).ptr};
}

std::string long_number(RandomData& random) {
  std::string text = random.below(4) != 0 ? printed_double(random)
                     : random.below(2) == 0
                         ? random.value(random.below(8))
                         : random.one_of({"9223372036854775807", "9223372036854775808", "9999999999999999999",
                                          "10000000000000000000", "9007199254740992", "9007199254740993", "128", "0",
                                          "0.000000000000000000", "0e+00", "1e+22", "1e+23", "1.5e-22", "32768", ""});
  if (!text.empty() && random.below(6) == 0) text[random.below(text.size())] = "0159.-e "[random.below(8)];
  return (random.below(3) == 0 ? "-" : "") + text;
}

/// What the general path stores, with a double that is found by parsing and printing.
std::string stored_slowly(const detail::Number& number, Scalar type) {
  std::string slot(detail::value_width(type.id), '\0');
  const bool fits = type == float64 ? detail::store_if(detail::printed_double(number), slot.data())
                                    : detail::store_exactly(number, type, slot.data());
  return fits ? slot : "misfit";
}

template <class Takes>
void pass_long_numbers(const Kernels& kernels, const std::vector<std::string>& cells,
                       const detail::NumberScreen& screen, std::uint64_t which, Takes takes) {
  const Strip strip(cells);
  detail::LongNumberLane lane;
  detail::LongReading reading;
  lane.read(kernels, strip.ranges(), screen, which, true, reading);
  lane.pass(strip.ranges(), reading, {which}, takes);
}

TEST_CASE("the lane for long numbers agrees with the general path") {
  std::map<std::uint32_t, detail::Shape> shapes;
  for_each_table(200, [&](const Kernels& kernels, RandomData& random) {
    std::vector<std::string> cells(1 + random.below(detail::strip_size));
    detail::NumberScreen screen;
    screen.quote = random.below(4) == 0 ? '"' : '\0';
    for (std::string& cell : cells) {
      cell = long_number(random);
      if (screen.quote != '\0' && random.below(2) == 0) cell.insert(0, 1, '"') += '"';
    }
    const auto check = [&](std::size_t i, const detail::LongNumber& found) {
      CAPTURE(cells[i]);
      detail::Number number;
      std::string scratch;
      REQUIRE(detail::read_number(detail::unwrapped(cells[i], screen.quote), {}, number, scratch));
      number.shape.double_holds = detail::double_holds(number);
      if (found.tells_its_shape()) REQUIRE(shapes.emplace(found.form_bits, number.shape).first->second == number.shape);
      for (const Scalar type : {float64, int8, int16, int32, int64, decimal(18, 16), decimal(38, 19), decimal(19, 0)}) {
        std::string slot(detail::value_width(type.id), '\0');
        if (found.store_as(type, slot.size(), slot.data())) REQUIRE(slot == stored_slowly(number, type));
      }
      return true;
    };
    std::uint64_t filled = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) filled |= std::uint64_t{!cells[i].empty()} << i;
    pass_long_numbers(kernels, cells, screen, filled, check);
  });
  CHECK(shapes.size() > 500);
}

TEST_CASE("the lane for long numbers finds the doubles that programs print") {
  for_each_table(1, [](const Kernels& kernels, RandomData& /*random*/) {
    const std::vector<std::string> cells{"108.65348718559572", "-0.00012345678901234567", "6.022141e+23", "-0.0",
                                         "1700000000123456"};
    std::vector<double> values;
    pass_long_numbers(kernels, cells, {}, detail::low_bits(cells.size()),
                      [&](std::size_t, const detail::LongNumber& found) {
                        return found.store_as(float64, 8, reinterpret_cast<char*>(&values.emplace_back()));
                      });
    REQUIRE(values == std::vector{108.65348718559572, -0.00012345678901234567, 6.022141e+23, 0.0, 1700000000123456.0});
    CHECK(std::signbit(values[3]));
  });
}

TEST_CASE("numbers are stored as the general path stores them") {
  for_each_table(100, [](const Kernels& kernels, RandomData& random) {
    const Scalar type =
        std::array{int8, int16, int32, int64, float64, decimal(18, 6), decimal(38, 20)}[random.below(7)];
    const std::size_t width = detail::value_width(type.id);
    const std::size_t count = 1 + random.below(detail::strip_size);
    const std::size_t scales = is_integer(type) ? 1 : 1 + random.below(7);
    detail::StripNumbers numbers{};
    for (std::size_t i = 0; i < count; ++i) {
      numbers.digits[i] =
          (std::int64_t{1} << random.below(34)) * (random.below(2) == 0 ? 1 : -1) - std::int64_t{i % 2 == 0};
      numbers.scales[i] = is_integer(type) ? 0 : static_cast<std::int64_t>(6 - random.below(scales));
    }
    std::string slots(count * width, '\0');
    const std::uint64_t doubtful =
        kernels.store_numbers(numbers, count, {width, type == float64, type.scale, type.precision <= 18}, slots.data());
    for (std::size_t i = 0; i < count; ++i) {
      const detail::Number number = detail::number_of(numbers.digits[i], static_cast<int>(numbers.scales[i]), false);
      const bool is_misfit = (doubtful >> i & 1U) != 0;
      REQUIRE((is_misfit ? "misfit" : slots.substr(i * width, width)) == stored_slowly(number, type));
    }
  });
}

TEST_CASE("texts are copied as the general path decodes them") {
  for_each_table(100, [](const Kernels& kernels, RandomData& random) {
    const bool is_json = random.below(2) == 0;
    std::vector<std::string> cells(1 + random.below(detail::strip_size));
    std::string expected = "kept";
    std::vector<std::int32_t> expected_ends;
    for (std::string& cell : cells) {
      const bool is_quoted = random.below(3) != 0;
      for (std::size_t left = random.below(6); left != 0; --left) {
        cell += random.one_of({"a", "größe", std::string(random.below(70), 'x')});
        if (is_quoted)
          cell += is_json ? random.one_of({"", R"(\n)", R"(\\)", R"(\")", R"(\u00e9)", R"(\ud83d\ude00)"})
                          : random.one_of({"", "\"\"", "\\"});
      }
      std::string scratch;
      expected += !is_quoted ? cell
                  : is_json  ? detail::unescape_json(cell, scratch)
                             : detail::unquote_csv(cell, '"', '"', scratch);
      expected_ends.push_back(static_cast<std::int32_t>(expected.size()));
      if (is_quoted) cell.insert(0, 1, '"') += '"';
    }
    std::string texts = "kept" + std::string(expected.size() + detail::padding, '?');
    std::vector<std::int32_t> ends(cells.size());
    const std::uint64_t filled = kernels.copy_texts(Strip(cells).ranges(), cells.size(), {UINT64_MAX, '"', is_json},
                                                    texts.data(), 4, ends.data());
    for (std::size_t i = 0; i < detail::strip_size; ++i)
      REQUIRE((filled >> i & 1U) == (i < cells.size() && !cells[i].empty()));
    REQUIRE(texts.substr(0, expected.size()) == expected);
    REQUIRE(ends == expected_ends);
  });
}

}  // namespace
}  // namespace widen::test
