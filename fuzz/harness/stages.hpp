// Profiling and converting through a Parser. Their code is slow to compile, so it is compiled once.
#pragma once

#include "harness/ways.hpp"
#include "widen/columns/record_batch.hpp"
#include "widen/infer/evolve.hpp"

namespace widen::fuzz {

Result<Profile> profile_with(Parser parser, const Way& way, std::string_view data, Source source = {});

/// Passes over the values that cannot change the outcome, as the reader of files does.
Result<Profile> quick_profile_with(Parser parser, const Way& way, std::string_view data, const Schema& known);

Result<RecordBatch> convert_with(Parser parser, const Way& way, std::string_view data, const Schema& schema,
                                 Source source = {});

}  // namespace widen::fuzz
