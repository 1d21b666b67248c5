// Loads the folder `landing` into the Delta table `table`.
#include <iostream>

#include "widen/adapters/arrow.hpp"
#include "widen/adapters/loader.hpp"

widen::Status load() {
  widen::LoadRequest request;                // request.read.options are those of a call without flags
  widen::add_arrow(request.read.libraries);  // and add_avro, for Avro files
  WIDEN_ASSIGN(auto loader, widen::Loader::open("landing", "table", request));
  return loader.run_once();  // or watch(interval)
}

int main() {  // NOLINT(bugprone-exception-escape): only if memory runs out.
  const widen::Status status = load();
  if (!status) std::cerr << status.error().to_string() << '\n';
  return status ? 0 : 1;
}
