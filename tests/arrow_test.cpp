// The C Data and C Stream structures, read by hand. tests/command reads them with Arrow itself.
#include "oracles/oracles.hpp"
#include "support.hpp"
#include "widen/detail/testing/ways.hpp"

namespace widen::test { namespace {

RecordBatch batch_of(const char* ddl, const std::string& lines) {
  return must(
      detail::convert_with(oracles::parser_of(FileFormat::json), {Options::automatic()}, lines, must(parse_ddl(ddl))));
}

template <class T>
std::vector<T> buffer_of(const ArrowArray& array, int index, std::size_t count) {
  std::vector<T> values(count);
  std::memcpy(values.data(), array.buffers[index], count * sizeof(T));
  return values;
}

std::string formats_of(const ArrowSchema& schema) {
  std::string text = std::string(schema.name) + "=" + schema.format + " ";
  for (std::int64_t i = 0; i < schema.n_children; ++i) text += formats_of(*schema.children[i]);
  return text;
}

TEST_CASE("a schema is exported in Arrow's format strings") {
  ArrowSchema schema;
  export_schema(must(parse_ddl("d DECIMAL(9,2), t TIMESTAMP, n TIMESTAMP_NTZ, m MAP<STRING, ARRAY<DATE>>")), &schema);
  CHECK(formats_of(schema) == "=+s d=d:9,2 t=tsu:UTC n=tsu: m=+m entries=+s key=u value=+l element=tdD ");
  schema.release(&schema);
  CHECK((schema.release == nullptr));
}

TEST_CASE("columns are exported in Arrow's layout, and a child outlives its parent") {
  RecordBatch batch = batch_of("n INT, s STRING", "{\"n\":7,\"s\":\"ab\"}\n{\"s\":\"\"}\n{\"n\":-1}");
  ArrowArray rows;
  export_columns(batch, &rows);
  REQUIRE(rows.n_children == 3);
  CHECK(buffer_of<std::uint8_t>(*rows.children[0], 0, 1)[0] == 0b101);
  CHECK(buffer_of<std::int32_t>(*rows.children[0], 1, 3) == std::vector<std::int32_t>{7, 0, -1});
  ArrowArray texts = *rows.children[1];
  rows.children[1]->release = nullptr;
  rows.release(&rows);
  CHECK(texts.null_count == 1);
  CHECK(buffer_of<std::int32_t>(texts, 1, 4) == std::vector<std::int32_t>{0, 2, 2, 2});
  CHECK(buffer_of<char>(texts, 2, 2) == std::vector<char>{'a', 'b'});
  texts.release(&texts);
}

TEST_CASE("a stream gives its batches, and then its error") {
  int calls = 0;
  const BatchSource source = [&]() -> Result<std::optional<RecordBatch>> {
    if (calls++ == 0) return std::optional(batch_of("n INT", "{\"n\":1}"));
    return detail::input_error("IO_ERROR", "Gone", "");
  };
  ArrowArrayStream stream;
  export_stream(must(parse_ddl("n INT, _rescued_data STRING")), source, &stream);
  ArrowArray rows;
  REQUIRE(stream.get_next(&stream, &rows) == 0);
  CHECK(rows.length == 1);
  rows.release(&rows);
  CHECK(stream.get_next(&stream, &rows) != 0);
  CHECK(std::string(stream.get_last_error(&stream)) == "[IO_ERROR] Gone.");
  stream.release(&stream);
}

}  // namespace
}  // namespace widen::test
