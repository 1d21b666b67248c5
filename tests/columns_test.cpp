// Reading a batch's values, and bringing rows in through Arrow's C interfaces. command/test_import.py imports Arrow's
// own arrays.
#include <chrono>

#include "seeded.hpp"
#include "support.hpp"
#include "widen/detail/columns/released.hpp"
#include "widen/detail/columns/rows.hpp"
#include "widen/json.hpp"

namespace widen::test { namespace {

using Instant = std::chrono::sys_time<std::chrono::microseconds>;
using LocalTime = std::chrono::local_time<std::chrono::microseconds>;

using namespace std::chrono_literals;

RecordBatch sample_rows() {
  const Schema schema =
      must(parse_ddl("id INT, price DECIMAL(9,2), ok BOOLEAN, day DATE, at TIMESTAMP, user STRUCT<name: STRING, tags: "
                     "ARRAY<FLOAT>>, m MAP<STRING, BIGINT>"));
  return must(convert<Json>(
      R"({"id":-7,"price":12.5,"ok":true,"day":"1970-01-03","at":"1970-01-01T00:00:01.5Z","user":{"name":"Ø","tags":[0.5,null]},"m":{"k":1}})"
      "\n"
      R"({"user":{"tags":[2]}})"
      "\n{}\n",
      schema));
}

template <class T>
std::optional<T> value_at(const Result<ColumnView>& column, std::size_t row) {
  return must(must(column).get<T>(row));
}

TEST_CASE("a value is read in its own type, or in a wider one") {
  const RecordBatch batch = sample_rows();
  CHECK(value_at<std::int32_t>(batch.column("ID"), 0) == -7);
  CHECK(value_at<long long>(batch.column(0), 0) == -7);
  CHECK(value_at<double>(batch.column("id"), 0) == -7.0);
  CHECK(value_at<Decimal>(batch.column("price"), 0) == Decimal{1250, 2});
  CHECK(value_at<Decimal>(batch.column("id"), 0).value_or(Decimal()).to_string() == "-7");
  CHECK(value_at<bool>(batch.column("ok"), 0) == true);
  CHECK((value_at<std::chrono::sys_days>(batch.column("day"), 0) == std::chrono::sys_days(std::chrono::days(2))));
  CHECK((value_at<LocalTime>(batch.column("day"), 0) == LocalTime(48h)));
  CHECK((value_at<Instant>(batch.column("at"), 0) == Instant(1500ms)));
  CHECK(value_at<int>(batch.column("id"), 1) == std::nullopt);
}

TEST_CASE("a rounded read takes every number, and gives the nearest double") {
  const auto rounded_as = [](const char* type, const std::string& text) {
    const RecordBatch batch = must(convert<Csv>("v,w\n" + text + ",1\n", must(parse_ddl("v " + std::string(type)))));
    return must(batch.column("v")).get_rounded(0);
  };
  CHECK(must(rounded_as("INT", "-4")) == -4.0);
  CHECK(must(rounded_as("BIGINT", "9007199254740993")) == 9007199254740992.0);
  CHECK(must(rounded_as("DECIMAL(12,2)", "-12.75")) == -12.75);
  CHECK(must(rounded_as("DECIMAL(12,2)", "0")) == 0.0);
  // Dividing the units by a power of ten would round twice, and give the double below.
  CHECK(must(rounded_as("DECIMAL(38,20)", "9007199254740993.00000000000000000001")) == 9007199254740994.0);
  CHECK(must(rounded_as("FLOAT", "0.5")) == 0.5);
  CHECK(must(rounded_as("DECIMAL(12,2)", "")) == std::nullopt);
  CHECK(class_of(rounded_as("STRING", "1")) == errors::datatype_mismatch);

  Feed feed;
  const Feed::Step only_nulls = must(feed.read<Csv>("v,w\n,1\n"));
  CHECK(must(must(only_nulls.rows.column("v")).get_rounded(0)) == std::nullopt);
}

TEST_CASE("a visitor gets each value in its own kind") {
  const auto describe_value = []<class T>(const T& value) -> Result<std::string> {
    if constexpr (std::is_same_v<T, std::nullopt_t>) return std::string("null");
    if constexpr (std::is_same_v<T, bool>) return std::string(value ? "yes" : "no");
    if constexpr (std::is_same_v<T, std::int64_t> || std::is_same_v<T, double>) return std::to_string(value);
    if constexpr (std::is_same_v<T, Decimal>) return value.to_string();
    if constexpr (std::is_same_v<T, Date>) return "day " + std::to_string(value.days);
    if constexpr (std::is_same_v<T, Timestamp>) return std::to_string(value.micros) + (value.is_utc ? "Z" : "");
    if constexpr (std::is_same_v<T, std::string_view>) return std::string(value);
    if constexpr (std::is_same_v<T, Binary>) return "bytes " + std::string(value.bytes);
    if constexpr (std::is_same_v<T, ColumnView>) return must(value.text(0)).value_or("");
  };
  const RecordBatch batch = must(convert<Json>(
      "{}\n"
      R"({"i":-7,"f":0.5,"n":1.5,"b":false,"d":"1969-12-31","t":"1970-01-01T00:00:01Z","l":"1970-01-01T00:00:02","s":"x","y":"x","a":[1]})",
      must(parse_ddl("i INT, f FLOAT, n DECIMAL(5,2), b BOOLEAN, d DATE, t TIMESTAMP, l TIMESTAMP_NTZ, s STRING, y "
                     "BINARY, a ARRAY<INT>"))));
  Strings seen;
  for (std::size_t i = 0; i < batch.schema->fields.size(); ++i)
    seen.push_back(must(must(batch.column(i)).visit(1, describe_value)));
  CHECK(seen ==
        Strings{"-7", "0.500000", "1.50", "no", "day -1", "1000000Z", "2000000", "x", "bytes x", "[1]", "null"});
  CHECK(class_of(must(batch.column(0)).visit(2, [](const auto&) {})) == errors::invalid_array_index);
}

TEST_CASE("the type of a text is that of a column which has only it") {
  CHECK(must(type_of("12.75")) == decimal(4, 2));
  CHECK(must(type_of(" ")) == void_type);
  CHECK(must(type_of("1,5", options_of({"decimalSeparator=,"}))) == decimal(2, 1));
  for_each_seed(300, [](RandomData& random) {
    const std::string text = random.value(0);
    const Options options = random.one_in(2) ? Options::automatic() : options_of({"headroom=true"});
    const Schema schema =
        must(infer(must(profile<Csv>("v,w\n" + quoted_with(text, '"') + ",1\n", options)), options)).schema;
    CAPTURE(text);
    CHECK(Type(must(type_of(text, options))) == (trim(text).empty() ? Type() : schema.fields[0].type));
  });
}

TEST_CASE("nested values are views too") {
  const RecordBatch batch = sample_rows();
  const ColumnView user = must(batch.column("user"));
  CHECK(value_at<std::string>(user.field("name"), 0) == "Ø");
  const ColumnView tags = must(user.field(1));
  CHECK((must(tags.items(0)).size() == 2 && must(must(tags.items(0)).is_null(1)) && must(tags.items(2)).size() == 0));
  CHECK(value_at<float>(tags.items(1), 0) == 2.0F);
  CHECK(value_at<std::string>(must(batch.column("m")).keys(0), 0) == "k");
  CHECK(value_at<std::int64_t>(must(batch.column("m")).items(0), 0) == 1);
}

TEST_CASE("a wrong name, row or type is an error, and never a wrong value") {
  RecordBatch batch = sample_rows();
  const ColumnView id = must(batch.column("id"));
  CHECK(batch.column("prize").error().remedy == R"(The nearest is "price")");
  CHECK(class_of(batch.column(99)) == errors::field_not_found);
  CHECK(class_of(id.get<int>(3)) == errors::invalid_array_index);
  CHECK(class_of(id.get<std::int16_t>(0)) == errors::datatype_mismatch);
  CHECK(class_of(must(batch.column("price")).get<double>(0)) == errors::datatype_mismatch);
  CHECK(class_of(must(batch.column("at")).get<LocalTime>(0)) == errors::datatype_mismatch);
  CHECK((!id.field("x") && !id.items(0) && !id.keys(0) && !RecordBatch().column(0)));
  detail::Released<ArrowArray> columns;
  export_columns(batch, &columns.value);
  CHECK((!batch.column("id") && !cast(std::move(batch), {})));
}

TEST_CASE("a stream comes back in as it went out, with its error") {
  const Rows rows = rows_of(sample_rows());
  ArrowArrayStream stream;
  export_stream(
      rows.schema,
      [&]() -> Result<std::optional<RecordBatch>> {
        Result<std::optional<RecordBatch>> batch = rows.next();
        return *batch ? std::move(batch) : Error{ErrorKind::bad_input, "GONE", "It is gone"};
      },
      &stream);
  const Rows imported = must(import_stream(&stream));
  CHECK((stream.release == nullptr && imported.schema == rows.schema));
  CHECK(to_json_lines(must(imported.next()).value_or(RecordBatch())) == to_json_lines(sample_rows()));
  CHECK(imported.next().error().message.ends_with("[GONE] It is gone."));
}

TEST_CASE("a slice is imported from its offset, and an array that contradicts its schema is refused") {
  RecordBatch batch = sample_rows();
  detail::Released<ArrowSchema> schema;
  detail::Released<ArrowArray> columns;
  export_schema(*batch.schema, &schema.value);
  export_columns(batch, &columns.value);
  columns.value.offset = columns.value.length = 1;
  CHECK(without_nulls(to_json_lines(must(import_columns(&schema.value, &columns.value)))) ==
        R"({"user":{"tags":[2.0]}})");
  columns.value.length = 3;
  CHECK(class_of(import_columns(&schema.value, &columns.value)) == errors::invalid_arrow_data);
  CHECK(class_of(import_columns(&schema.value, columns.value.children[5])) == errors::invalid_arrow_data);
  CHECK(class_of(import_schema(schema.value.children[0])) == errors::datatype_mismatch);
}

TEST_CASE("a stream refuses a batch of other types than its own") {
  detail::Released<ArrowArrayStream> stream;
  detail::Released<ArrowArray> columns;
  export_stream(must(parse_ddl("id BIGINT")), rows_of(sample_rows()).next, &stream.value);
  CHECK(stream.value.get_next(&stream.value, &columns.value) != 0);
}

}  // namespace
}  // namespace widen::test
