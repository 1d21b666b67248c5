// Registers each stage, for each input and instruction set, with Google Benchmark.
#pragma once

#include <functional>
#include <string>

#include "widen/options.hpp"

namespace widen::bench {

using namespace detail;

struct Subject {
  std::string name;
  Options options;
  std::function<std::string(double misfits)> make;  ///< Called when a benchmark first needs the text.
  std::string ddl{};                                ///< How its schema must begin; empty for a user's file.
};

struct SuiteSettings {
  bool once = false;       ///< One iteration each.
  bool checks = true;      ///< Compares every value with that of the general path, before timing.
  bool best_only = false;  ///< Only the fastest instruction set.
};

void register_stages(const Subject& subject, const SuiteSettings& settings);
void register_join(const SuiteSettings& settings);

/// Whether every result so far was right.
bool all_were_right();

}  // namespace widen::bench
