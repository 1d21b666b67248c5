// Measures every stage of widen on a format of your own.
#include "logfmt.hpp"
#include "widen/testing/benchmark.hpp"

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): only if memory runs out.
  std::string text;
  for (int line = 0; line < 20'000; ++line) text += "level=info ms=" + std::to_string(line) + ".5 path=/orders\n";
  widen::testing::register_stages<Logfmt>("requests.log", text);

  benchmark::Initialize(&count, words);
  benchmark::RunSpecifiedBenchmarks();
  return widen::testing::stages_were_right() ? 0 : 1;
}
