// Seeded inputs of any size. The last record of each needs a wider `id`, so only a reader of every record is right.
#pragma once

#include <string>
#include <vector>

#include "widen/options.hpp"

namespace widen::bench {

using namespace detail;

struct Dataset {
  const char* name;  ///< One with a hyphen is a variant of the file that its first word names.
  FileFormat format;
  const char* ddl;  ///< How the schema that `--auto` infers must begin.
  Recipe recipe{};  ///< What it needs beside `--auto`, and `--sniff` would find.
};

const std::vector<Dataset>& datasets();

/// `misfits` is the share of all values that is replaced by text, in columns of other types.
std::string generate(const Dataset& dataset, std::size_t bytes, double misfits = 0);

}  // namespace widen::bench
