// One micro-batch: profile the files, evolve the schema once, and then convert under that one schema.
#pragma once

#include <optional>

#include "io/input_file.hpp"
#include "widen/adapters/reader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// For files that are chosen already: on their way into a table with these columns, or under a schema that is settled.
Result<Reader> open_reader(ReadRequest request, std::optional<InputFiles> files, const Schema& table = {},
                           const Schema* settled = nullptr);

}}}  // namespace widen
