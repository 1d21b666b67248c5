// Reads values of a batch, and brings rows of Arrow under a schema.
#include <iostream>

#include "widen/json.hpp"

widen::Status print_first_order(const widen::RecordBatch& batch) {
  WIDEN_ASSIGN(auto prices, batch.column("price"));         // or by position
  WIDEN_ASSIGN(auto price, prices.get<widen::Decimal>(0));  // an error for a wrong type or row; none for a null
  WIDEN_ASSIGN(auto lists, batch.column("tags"));
  WIDEN_ASSIGN(auto tags, lists.items(0));  // a view too, as are the fields of a struct
  std::cout << price.value_or(widen::Decimal()).to_string() << " for " << tags.size() << " tags\n";
  return {};
}

widen::Status print_under(const widen::Schema& schema, ArrowArrayStream* stream) {
  WIDEN_ASSIGN(auto rows, widen::import_stream(stream));  // from pyarrow, Polars, DuckDB or any other
  return widen::for_each_batch(rows.next, [&](widen::RecordBatch& batch) -> widen::Status {
    WIDEN_ASSIGN(auto fitted, widen::cast(std::move(batch), schema));  // what fits no column is rescued
    std::cout << widen::to_json_lines(fitted);
    return {};
  });
}

widen::Status run() {
  WIDEN_ASSIGN(auto typed, widen::parse_ddl("price DECIMAL(9,2), tags ARRAY<STRING>"));
  WIDEN_ASSIGN(auto orders, widen::convert<widen::Json>(R"({"price": 12.75, "tags": ["new", "red"]})", typed));
  WIDEN_TRY(print_first_order(orders));

  WIDEN_ASSIGN(auto texts, widen::convert<widen::Csv>("price\non request\n", {{{"price", widen::string}}}));
  const widen::Rows rows = widen::rows_of(std::move(texts));
  ArrowArrayStream stream;
  widen::export_stream(rows.schema, rows.next, &stream);
  return print_under(typed, &stream);
}

int main() {
  const widen::Status status = run();
  if (!status) std::cerr << status.error().to_string() << '\n';
  return status ? 0 : 1;
}
