#include "datasets.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <random>
#include <string_view>

#include "widen/base/text.hpp"

namespace widen::bench {
namespace {

/// Braces fix the order in which values are drawn, so every compiler makes the same bytes.
using Pieces = std::vector<std::string>;

std::string joined(const Pieces& pieces, std::string_view between = "") {
  std::string text;
  for (std::size_t i = 0; i < pieces.size(); ++i) text.append(i == 0 ? "" : between).append(pieces[i]);
  return text;
}

class Values {
 public:
  explicit Values(FileFormat format) : quote_(format == FileFormat::json ? "\"" : "") {}

  double misfit_chance = 0;

  std::size_t below(std::size_t limit) { return random_() % limit; }
  std::string count(std::size_t limit) { return typed(std::to_string(below(limit))); }
  std::string truth() { return typed(below(2) == 0 ? "true" : "false"); }
  std::string amount(std::size_t limit, int scale, const char* sign = "") {
    return typed(joined({sign, std::to_string(below(limit)), ".", digits(scale)}));
  }
  std::string day() { return typed(quoted(date())); }
  std::string time(const char* zone) {
    return typed(quoted(joined({date(), "T", pair(0, 24), ":", pair(0, 60), ":", pair(0, 60), zone})));
  }

  std::string printed_double() {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.17g", static_cast<double>(random_() >> 11U) * 0x1p-43 - 512.25);
    return typed(text.data());
  }

  std::string words(std::size_t least, std::size_t most) {
    static constexpr std::array<const char*, 16> known{"harbour", "crate", "on",      "time",  "Zürich", "signed",
                                                       "for",     "is",    "weather", "delay", "大阪",   "gate",
                                                       "by",      "ferry", "not",     "left"};
    Pieces chosen(least + below(most + 1 - least));
    for (std::string& word : chosen) word = known[below(known.size())];
    return quoted(joined(chosen, " "));
  }

  template <class Make>
  Pieces some(std::size_t least, std::size_t most, Make make) {
    Pieces made(least + below(most + 1 - least));
    std::generate(made.begin(), made.end(), make);
    return made;
  }

 private:
  std::string quoted(const std::string& text) const { return quote_ + text + quote_; }
  std::string typed(const std::string& text) {
    return static_cast<double>(below(1000)) < 1000 * misfit_chance ? quoted("n/a") : text;
  }
  std::string pair(std::size_t first, std::size_t count) {
    return std::to_string(100 + first + below(count)).substr(1);
  }
  std::string date() { return joined({"20", pair(20, 6), "-", pair(1, 12), "-", pair(1, 28)}); }
  std::string digits(int count) {
    return std::to_string(10'000'000 + below(10'000'000)).substr(1, static_cast<std::size_t>(count));
  }

  std::mt19937_64 random_{1};
  std::string quote_;
};

std::string shipment(Values& v, const std::string& id) {
  return joined(
      {id, v.time(""), v.time(""), v.count(400), v.count(400), v.words(1, 1), v.below(20) == 0 ? "" : v.count(9),
       v.amount(900, 1), v.amount(200, 2), v.amount(20, 2), v.truth(), v.amount(90, 5), v.amount(170, 5, "-")},
      ",");
}

std::string remark(Values& v, const std::string& id) {
  const std::string text = joined({"\"", v.words(4, 45), v.below(6) == 0 ? ",\n\"\"urgent\"\"\"" : "\""});
  return joined({id, v.day(), v.count(10), v.words(1, 3), text}, ",");
}

std::string gauge(Values& v, const std::string& id) {
  return id + "," +
         joined(v.some(100, 100,
                       [&] {
                         return joined({v.count(70'000), v.amount(300, 3, v.below(2) == 0 ? "-" : "")}, ",");
                       }),
                ",");
}

std::string sample(Values& v, const std::string& id) {
  return id + "," + joined(v.some(4, 4, [&] { return v.printed_double(); }), ",");
}

Pieces event_members(Values& v, const std::string& id) {
  return {"\"id\":" + id,
          "\"time\":" + v.time("Z"),
          "\"host\":" + v.words(1, 1),
          "\"code\":" + v.count(600),
          "\"seconds\":" + v.amount(30, 3),
          "\"retried\":" + v.truth(),
          "\"size\":" + v.count(5'000'000),
          "\"text\":" + v.words(2, 12)};
}

std::string event(Values& v, const std::string& id) { return "{" + joined(event_members(v, id), ",") + "}"; }

std::string shuffled_event(Values& v, const std::string& id) {
  Pieces members = event_members(v, id);
  for (std::size_t i = 1; id != "0" && i < members.size(); ++i) std::swap(members[i], members[v.below(i + 1)]);
  return "{" + joined(members, ",") + "}";
}

std::string basket(Values& v, const std::string& id) {
  const auto line = [&] {
    return joined({"{\"item\":", v.words(1, 2), ",\"n\":", v.count(12), ",\"price\":", v.amount(300, 2), "}"});
  };
  return joined({"{\"id\":", id, R"(,"buyer":{"name":)", v.words(2, 2), ",\"since\":", v.day(), "},\"lines\":[",
                 joined(v.some(1, 5, line), ","), "],\"labels\":[",
                 joined(v.some(0, 3, [&] { return v.words(1, 1); }), ","), "]}"});
}

std::string vessel(Values& v, const std::string& id) {
  const auto port = [&] { return "<port>" + v.words(1, 1) + "</port>"; };
  return joined({"<row id=\"", id, "\"><name>", v.words(1, 5), v.below(4) == 0 ? " &amp; sons" : "",
                 "</name><length unit=\"m\">", v.amount(400, 1), "</length><built>", v.day(), "</built><crew><deck>",
                 v.count(30), "</deck><engine>", v.count(12), "</engine></crew>", joined(v.some(1, 3, port)),
                 "</row>"});
}

struct Recipe {
  std::string (*record)(Values&, const std::string& id);
  double typed_share;  ///< Of its values: those that can misfit.
  std::string head{};
};

Recipe recipe_for(std::string_view name) {
  if (name == "shipments.csv")
    return {shipment, 11.0 / 13, "id,sent,arrived,from,to,mode,stops,kg,fee,tax,insured,lat,lon\n"};
  if (name == "remarks.csv") return {remark, 2.0 / 5, "id,day,score,title,text\n"};
  if (name == "doubles.csv") return {sample, 4.0 / 5, "id,a,b,c,d\n"};
  if (name == "events.jsonl") return {event, 5.0 / 8};
  if (name == "shuffled.jsonl") return {shuffled_event, 5.0 / 8};
  if (name == "baskets.jsonl") return {basket, 7.0 / 13.5};
  if (name == "vessels.xml") return {vessel, 4.0 / 9, "<rows>\n"};
  std::string head = "id";
  for (int i = 0; i < 200; ++i) head += ",g" + std::to_string(i);
  return {gauge, 1, head + "\n"};
}

}  // namespace

const std::vector<Dataset>& datasets() {
  constexpr const char* events =
      "id DECIMAL(20,0), time TIMESTAMP, host STRING, code BIGINT, seconds DECIMAL(5,3), retried BOOLEAN";
  static const std::vector<Dataset> all{
      {"shipments.csv", FileFormat::csv,
       "id BIGINT, sent TIMESTAMP_NTZ, arrived TIMESTAMP_NTZ, from INT, to INT, mode STRING, stops INT, kg "
       "DECIMAL(4,1)"},
      {"remarks.csv", FileFormat::csv, "id BIGINT, day DATE, score INT, title STRING, text STRING"},
      {"gauges.csv", FileFormat::csv, "id BIGINT, g0 INT, g1 DECIMAL(6,3)"},
      {"doubles.csv", FileFormat::csv, "id BIGINT, a D"},
      {"events.jsonl", FileFormat::json, events},
      {"shuffled.jsonl", FileFormat::json, events},
      {"baskets.jsonl", FileFormat::json,
       "id DECIMAL(20,0), buyer STRUCT<name: STRING, since: DATE>, lines ARRAY<STRUCT<item: STRING, n: BIGINT"},
      {"vessels.xml", FileFormat::xml,
       "_id BIGINT, name STRING, length STRUCT<_unit: STRING, _VALUE: DECIMAL(4,1)>, built DATE"}};
  return all;
}

std::string generate(const Dataset& dataset, std::size_t bytes, double misfits) {
  const Recipe recipe = recipe_for(dataset.name);
  Values values(dataset.format);
  values.misfit_chance = misfits / recipe.typed_share;
  std::string text = recipe.head;
  for (std::size_t id = 0; text.size() < bytes; ++id) text += recipe.record(values, std::to_string(id)) + "\n";
  text += recipe.record(values, dataset.format == FileFormat::json ? "10000000000000000000" : "5000000000");
  return text + (dataset.format == FileFormat::xml ? "\n</rows>\n" : "\n");
}

}  // namespace widen::bench
