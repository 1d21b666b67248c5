// The property harness under its names of release 0.1.0, with widen's own three formats. Our fuzzers and tests use it
// so.
#pragma once

#include "widen/json.hpp"
#include "widen/testing/harness.hpp"

namespace widen::fuzz {

using namespace testing;

inline Parser parser_of(FileFormat format) {
  if (format == FileFormat::csv) return parse_as<Csv>;
  return format == FileFormat::json ? parse_as<Json> : parse_as<Xml>;
}

}  // namespace widen::fuzz
