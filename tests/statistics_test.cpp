#include "widen/statistics.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <string>

#include "support.hpp"

namespace widen::test { namespace {

/// Makes a batch of the one column `v`, whose values `append` adds by their number.
template <class Append>
RecordBatch batch_of(const Type& type, std::uint64_t first, std::uint64_t end, Append append) {
  const auto schema = std::make_shared<const Schema>(Schema{{{"v", type}}});
  RecordBatch batch{schema, {}, {}, {TypeId::structure, schema->fields}};
  batch.arrays.validity.append_ones(end - first);
  for (std::uint64_t number = first; number < end; ++number) append(batch.arrays.children[0], number);
  return batch;
}

Statistics statistics_of(const RecordBatch& batch) {
  Statistics statistics(*batch.schema);
  REQUIRE(statistics.add(batch));
  return statistics;
}

std::string figure(const Statistics& statistics, const char* name) {
  const RecordBatch rows = statistics.describe();
  return must(must(rows.column(name)).text(0)).value_or("null");
}

TEST_CASE("distinct values are counted exactly while they are few, and within 3% beyond") {
  for (const std::uint64_t count : {1U, 16'384U, 16'385U, 40'000U, 90'000U, 300'000U}) {
    const auto numbers = [&](Array& column, std::uint64_t number) { column.append_value(number % count * 1000); };
    const auto texts = [&](Array& column, std::uint64_t number) {
      column.append_text(std::string(number % count % 40, 'x') + std::to_string(number % count));
    };
    for (const RecordBatch& batch : {batch_of(int64, 0, count + 99, numbers), batch_of(string, 0, count + 99, texts)}) {
      const double error = std::stod(figure(statistics_of(batch), "distinct")) / static_cast<double>(count) - 1;
      CHECK(std::abs(error) <= (count <= 16'384 ? 0 : 0.03));
    }
  }
}

TEST_CASE("a common value is found although it comes late") {
  const auto append = [](Array& column, std::uint64_t number) {
    column.append_value(number > 50'000 && number % 4 == 0 ? 7 : number + 10);
  };
  CHECK(
      figure(statistics_of(batch_of(int64, 0, 90'000, append)), "commonest").starts_with(R"([{"value":"7","count":9)"));
}

TEST_CASE("merged statistics are those of all the rows") {
  for (unsigned seed = 0; seed < seeds(8); ++seed) {
    std::mt19937_64 random(seed);
    const std::uint64_t rows = 1 + random() % (seed % 2 == 0 ? 500 : 40'000);
    const std::uint64_t cut = random() % rows;
    const auto append = [&](Array& column, std::uint64_t number) {
      const auto units = static_cast<std::int64_t>(number * number % 99'991 * number) - 5000;
      if (number % 11 == 0) return column.append_nulls(1);
      column.id == TypeId::float64 ? column.append_value(static_cast<double>(units) / 8)
                                   : column.append_units(Int128{units} << (seed * 9U % 64));
    };
    for (const Type& type : {Type(float64), Type(Scalar{TypeId::decimal, 38, 2})}) {
      const Statistics whole = statistics_of(batch_of(type, 0, rows, append));
      Statistics merged = statistics_of(batch_of(type, cut, rows, append));
      REQUIRE(merged.merge(statistics_of(batch_of(type, 0, cut, append))));
      for (const char* name : {"nulls", "distinct", "min", "max", "mean", "histogram", "values"})
        CHECK_MESSAGE(figure(merged, name) == figure(whole, name), name, seed);
    }
  }
}

TEST_CASE("the extremes of a double spoil no bound and no histogram") {
  using Limits = std::numeric_limits<double>;
  const std::array values{Limits::quiet_NaN(), -0.0, 0.0, Limits::denorm_min(), Limits::max(), Limits::lowest(),
                          Limits::infinity()};
  const Statistics all = statistics_of(batch_of(
      float64, 0, values.size(), [&](Array& column, std::uint64_t number) { column.append_value(values[number]); }));
  CHECK(Strings{figure(all, "min"), figure(all, "max"), figure(all, "distinct"), figure(all, "mean")} ==
        Strings{"-1.7976931348623157e+308", "Infinity", "6", "NaN"});
  CHECK(figure(all, "histogram") == "[1,0,0,0,0,3,0,0,0,1]");
}

TEST_CASE("statistics refuse rows of another schema") {
  Statistics statistics(Schema{{{"v", int32}}});
  const RecordBatch other = batch_of(int64, 0, 0, [](Array&, std::uint64_t) {});
  CHECK(class_of(statistics.add(other)) == errors::datatype_mismatch);
  CHECK(class_of(statistics.merge(Statistics(*other.schema))) == errors::datatype_mismatch);
}

}}  // namespace widen::test
