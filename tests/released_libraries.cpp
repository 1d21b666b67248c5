// Compiles only while the three functions of release 0.1.0 that bring in a large library are there; see
// released_core_test.cpp. The command's modules run them.
#include "widen/adapters/arrow.hpp"
#include "widen/adapters/arrow/encodings.hpp"
#include "widen/adapters/arrow/import.hpp"
#include "widen/adapters/arrow/reader.hpp"
#include "widen/adapters/arrow/s3.hpp"
#include "widen/adapters/arrow/writer.hpp"
#include "widen/adapters/avro.hpp"
#include "widen/adapters/duckdb.hpp"
#include "widen/adapters/duckdb/query.hpp"
#include "widen/adapters/duckdb/vectors.hpp"

static_assert(requires(widen::Libraries libraries) {
  widen::add_arrow(libraries);
  widen::add_avro(libraries);
  widen::add_duckdb(libraries);
});
