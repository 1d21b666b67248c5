// Lets command/test_import.py hand pyarrow's own arrays to `import_stream`.
#include <string>

#include "widen/widen.hpp"

namespace {

widen::Result<std::string> read(ArrowArrayStream* stream) {
  const widen::Result<widen::Rows> rows = widen::import_stream(stream);
  WIDEN_TRY(rows);
  std::string text = widen::to_ddl(rows->schema) + "\n";
  const auto print = [&](widen::RecordBatch& batch) -> widen::Status {
    const widen::Result<widen::RecordBatch> fitted = widen::cast(std::move(batch), rows->schema);
    WIDEN_TRY(fitted);
    text += widen::to_json_lines(*fitted);
    return {};
  };
  WIDEN_TRY(widen::for_each_batch(rows->next, print));
  return text;
}

}  // namespace

/// The stream's schema as DDL and its rows as JSON Lines, or else the error. The text holds until the next call.
extern "C" const char* widen_read_stream(ArrowArrayStream* stream) {
  static std::string answer;
  const widen::Result<std::string> text = read(stream);
  answer = text ? *text : text.error().to_string();
  return answer.c_str();
}
