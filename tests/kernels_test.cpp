// Every instruction set against the scalar twin. It needs no simdjson, so it also runs cross-compiled.
#include <doctest/doctest.h>

#include "random_data.hpp"
#include "widen/simd/instruction_sets.hpp"
#include "widen/values/lanes.hpp"

namespace widen::test { namespace {

using detail::Kernels;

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

}  // namespace
}  // namespace widen::test
