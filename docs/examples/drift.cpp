// CSV in memory, whole and in chunks: a column widens, and a value that fits none is rescued.
#include <iostream>

#include "widen/widen.hpp"

// A function that returns a Status or a Result passes errors on with WIDEN_TRY and WIDEN_ASSIGN.
widen::Status stream(std::initializer_list<std::string_view> chunks, std::string_view ddl) {
  WIDEN_ASSIGN(const widen::Schema schema, widen::parse_ddl(ddl));
  const widen::Options options = widen::Options::automatic();
  widen::Converter converter(schema, options);
  widen::Tokenizer<widen::Csv, widen::Converter> tokenizer(options, converter);
  for (const std::string_view chunk : chunks) {
    WIDEN_TRY(tokenizer.feed(chunk));
    std::cout << widen::to_json_lines(converter.take());
  }
  WIDEN_TRY(tokenizer.finish());
  std::cout << widen::to_json_lines(converter.take());
  return {};
}

int main() {  // NOLINT(bugprone-exception-escape): only if memory runs out.
  widen::Schema schema;
  for (const std::string_view text : {"id,price\n1,4\n", "id,price\n2,12.75\n3,on request\n"}) {
    auto profile = widen::profile<widen::Csv>(text).value();             // evidence; merges across files and machines
    auto step = widen::evolve(schema, profile).value();                  // the next schema, and its changes
    auto batch = widen::convert<widen::Csv>(text, step.schema).value();  // Arrow columns, and the rescued values
    for (const widen::Change& change : step.changes) std::cout << change.to_string() << '\n';
    std::cout << widen::to_json_lines(batch);
    schema = step.schema;
  }
  const widen::Status status = stream({"id,pri", "ce\n4,0.", "5\n"}, widen::to_ddl(schema));
  if (!status) std::cerr << status.error().to_string() << '\n';
  return status ? 0 : 1;
}
