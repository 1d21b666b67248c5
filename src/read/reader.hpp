// Opens a Reader for files that are chosen already. reader.cpp also has the Reader itself.
#pragma once

#include <optional>

#include "io/input_file.hpp"
#include "widen/adapters/reader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Opens a reader for files that are chosen already: on their way into a table with these columns, or under a schema
/// that is settled.
Result<Reader> open_reader(ReadRequest request, std::optional<InputFiles> files, const Schema& table = {},
                           const Schema* settled = nullptr, std::function<void(const PassedText&)> on_passed_text = {});

/// Gives a request whose reader converts nothing before its rows are asked for.
ReadRequest for_schema_only(ReadRequest request);

}}}  // namespace widen
