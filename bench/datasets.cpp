#include "datasets.hpp"
#include "widen/detail/base/text.hpp"
#include "widen/options.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <random>
#include <sstream>
#include <string_view>
#include <utility>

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

  /// As Python prints a double of about this size: with as many digits as it needs.
  std::string shortest_double(double limit) {
    std::array<char, 32> text{};
    const double value = static_cast<double>((random_() >> 11U) + (std::uint64_t{1} << 46U)) * 0x1p-53 * limit;
    return typed({text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr});
  }

  std::string with_exponent() {
    return typed(joined({below(2) == 0 ? "-" : "", std::to_string(1 + below(9)), ".", digits(6),
                         below(2) == 0 ? "e-" : "e+", pair(1, 9)}));
  }

  std::string one_of(std::initializer_list<const char*> texts) { return texts.begin()[below(texts.size())]; }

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

std::string ragged_shipment(Values& v, const std::string& id) {
  const std::string row = shipment(v, id);
  return v.below(10) == 0 && id != "0" ? row.substr(0, row.rfind(',')) : row;
}

std::string marked_shipment(Values& v, const std::string& id) {
  const double chance = std::exchange(v.misfit_chance, 0.1);
  std::string row = shipment(v, id);
  v.misfit_chance = chance;
  return row;
}

/// `2024-03-07T09:30:00,1.5` becomes `7.3.2024 09:30:00;1,5`.
std::string local_shipment(Values& v, const std::string& id) {
  Pieces cells;
  std::istringstream row(shipment(v, id));
  for (std::string cell; std::getline(row, cell, ',');) {
    std::replace(cell.begin(), cell.end(), '.', ',');
    const auto part = [&](std::size_t at) { return std::to_string(std::stoi(cell.substr(at, 2))); };
    const bool is_time = cell.size() > 10 && cell[10] == 'T';
    cells.push_back(is_time ? joined({part(8), ".", part(5), ".", cell.substr(0, 4), " ", cell.substr(11)}) : cell);
  }
  return joined(cells, ";");
}

std::string place(Values& v, const std::string& id) {
  const auto measured = [&](double limit) {
    const std::size_t draw = v.below(20);
    return draw == 0 ? "" : draw < 6 ? v.amount(90, 1 + static_cast<int>(draw)) : v.shortest_double(limit);
  };
  return joined({id, v.words(1, 1), v.time(""), measured(90), measured(180), v.count(90'000), v.count(900),
                 joined({"\"", v.words(1, 2), ", ", v.words(1, 1), "\""}), measured(9000), measured(9)},
                ",");
}

std::string price(Values& v, const std::string& id) {
  Pieces cells{id, v.day()};
  for (std::size_t i = 0; i < 40; ++i)
    cells.push_back(v.below(4) < i % 4 ? "N/A" : v.amount(200, 1 + static_cast<int>(v.below(4))));
  return joined(cells, ",");
}

std::string sighting(Values& v, const std::string& id) {
  return joined({id, v.words(2, 4), v.one_of({"T-3", "KC-10", "B-737-300", "A-320", "MD-80"}),
                 v.one_of({"Slight", "Medium", "Grave"}), v.day(), v.words(1, 2), v.words(1, 1),
                 v.one_of({"Climb", "Approach", "Take-off run"}), v.one_of({"Day", "Night", "Dawn"}), v.count(300)},
                ",");
}

std::string spectrum(Values& v, const std::string& id) {
  return id + "," + joined(v.some(6, 6, [&] { return v.with_exponent(); }), ",");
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

/// With the spaces and escapes that Python writes.
std::string essay(Values& v, const std::string& id) {
  const auto line = [&] {
    const std::string words = v.words(5, 20);
    return joined({words.substr(1, words.size() - 2), v.one_of({"", "", "", R"( it\u2019s)", R"( \"so\")"})});
  };
  const auto text = [&] { return "\"" + joined(v.some(2, 6, line), "\\n") + "\""; };
  return joined(
      {"{\"id\": ", id, ", \"question\": ", text(), ", \"is_right\": ", v.truth(), ", \"answer\": ", text(), "}"});
}

std::string glyph(Values& v, const std::string& id) {
  std::string row = joined({"<row id=\"", id, "\" name=\"", v.words(2, 4), "\" class=\"", v.count(240), "\""});
  for (int i = 0; i < 100; ++i) row += joined({" p", std::to_string(i), "=\"", v.below(8) == 0 ? "Y" : "N", "\""});
  return row + "/>";
}

std::string vessel(Values& v, const std::string& id) {
  const auto port = [&] { return "<port>" + v.words(1, 1) + "</port>"; };
  return joined({"<row id=\"", id, "\"><name>", v.words(1, 5), v.below(4) == 0 ? " &amp; sons" : "",
                 "</name><length unit=\"m\">", v.amount(400, 1), "</length><built>", v.day(), "</built><crew><deck>",
                 v.count(30), "</deck><engine>", v.count(12), "</engine></crew>", joined(v.some(1, 3, port)),
                 "</row>"});
}

struct Generator {
  std::string (*record)(Values&, const std::string& id);
  double typed_share;  ///< Of its values: those that can misfit.
  std::string head{};
};

Generator generator_for(std::string_view name) {
  const std::string shipments = "id,sent,arrived,from,to,mode,stops,kg,fee,tax,insured,lat,lon\n";
  const auto numbered = [](std::string head, int columns) {
    for (int i = 0; i < columns; ++i) head += ",g" + std::to_string(i);
    return head + "\n";
  };
  if (name == "shipments.csv") return {shipment, 11.0 / 13, shipments};
  if (name == "shipments-ragged.csv") return {ragged_shipment, 11.0 / 13, shipments};
  if (name == "shipments-markers.csv") return {marked_shipment, 11.0 / 13, shipments};
  if (name == "shipments-local.csv")
    return {local_shipment, 11.0 / 13, "id;sent;arrived;from;to;mode;stops;kg;fee;tax;insured;lat;lon\n"};
  if (name == "places.csv") return {place, 7.0 / 10, "id,region,seen,lat,lon,cases,deaths,label,rate,ratio\n"};
  if (name == "prices.csv") return {price, 25.0 / 42, numbered("id,day", 40)};
  if (name == "sightings.csv") return {sighting, 2.0 / 10, "id,port,model,damage,day,line,state,phase,light,knots\n"};
  if (name == "spectra.csv") return {spectrum, 6.0 / 7, numbered("id", 6)};
  if (name == "essays.jsonl") return {essay, 1.0 / 4};
  if (name == "glyphs.xml") return {glyph, 1.0 / 10, "<rows>\n"};
  if (name == "remarks.csv") return {remark, 2.0 / 5, "id,day,score,title,text\n"};
  if (name == "doubles.csv") return {sample, 4.0 / 5, "id,a,b,c,d\n"};
  if (name == "events.jsonl") return {event, 5.0 / 8};
  if (name == "events-shuffled.jsonl") return {shuffled_event, 5.0 / 8};
  if (name == "baskets.jsonl") return {basket, 7.0 / 13.5};
  if (name == "vessels.xml") return {vessel, 4.0 / 9, "<rows>\n"};
  return {gauge, 1, numbered("id", 200)};
}

}  // namespace

const std::vector<Dataset>& datasets() {
  constexpr const char* shipments =
      "id BIGINT, sent TIMESTAMP_NTZ, arrived TIMESTAMP_NTZ, from INT, to INT, mode STRING, stops INT, kg DECIMAL(4,1)";
  constexpr const char* events =
      "id DECIMAL(20,0), time TIMESTAMP, host STRING, code BIGINT, seconds DECIMAL(5,3), retried BOOLEAN";
  static const std::vector<Dataset> all{
      {"shipments.csv", FileFormat::csv, shipments},
      {"shipments-ragged.csv", FileFormat::csv, shipments},
      {"shipments-markers.csv", FileFormat::csv, shipments, {{"nullValue", "n/a"}}},
      {"shipments-local.csv",
       FileFormat::csv,
       shipments,
       {{"timestampFormat", "d.M.yyyy H:mm:ss"}, {"decimalSeparator", ","}}},
      {"places.csv", FileFormat::csv, "id BIGINT, region STRING, seen TIMESTAMP_NTZ, lat DECIMAL("},
      {"prices.csv", FileFormat::csv, "id BIGINT, day DATE, g0 DECIMAL(7,4), g1 STRING"},
      {"sightings.csv", FileFormat::csv, "id BIGINT, port STRING, model STRING, damage STRING, day DATE"},
      {"spectra.csv", FileFormat::csv, "id BIGINT, g0 DOUBLE"},
      {"remarks.csv", FileFormat::csv, "id BIGINT, day DATE, score INT, title STRING, text STRING"},
      {"gauges.csv", FileFormat::csv, "id BIGINT, g0 INT, g1 DECIMAL(6,3)"},
      {"doubles.csv", FileFormat::csv, "id BIGINT, a D"},
      {"events.jsonl", FileFormat::json, events},
      {"events-shuffled.jsonl", FileFormat::json, events},
      {"essays.jsonl", FileFormat::json, "id DECIMAL(20,0), question STRING, is_right BOOLEAN, answer STRING"},
      {"glyphs.xml", FileFormat::xml, "_id BIGINT, _name STRING, _class BIGINT, _p0 STRING"},
      {"baskets.jsonl", FileFormat::json,
       "id DECIMAL(20,0), buyer STRUCT<name: STRING, since: DATE>, lines ARRAY<STRUCT<item: STRING, n: BIGINT"},
      {"vessels.xml", FileFormat::xml,
       "_id BIGINT, name STRING, length STRUCT<_unit: STRING, _VALUE: DECIMAL(4,1)>, built DATE"}};
  return all;
}

std::string generate(const Dataset& dataset, std::size_t bytes, double misfits) {
  const Generator generator = generator_for(dataset.name);
  Values values(dataset.format);
  values.misfit_chance = misfits / generator.typed_share;
  std::string text = generator.head;
  for (std::size_t id = 0; text.size() < bytes; ++id) text += generator.record(values, std::to_string(id)) + "\n";
  text += generator.record(values, dataset.format == FileFormat::json ? "10000000000000000000" : "5000000000");
  return text + (dataset.format == FileFormat::xml ? "\n</rows>\n" : "\n");
}

}  // namespace widen::bench
