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

/// That of the format which the options name, or which the first byte suggests.
inline Parser likely_parser(const Trial& trial) {
  const FileFormat likely = trial.data.starts_with('<')           ? FileFormat::xml
                            : trial.data.find_first_of("{[") == 0 ? FileFormat::json
                                                                  : FileFormat::csv;
  return parser_of(trial.options.format.value_or(likely));
}

}  // namespace widen::fuzz
