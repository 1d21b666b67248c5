// Converted rows as JSON Lines.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "widen/columns/record_batch.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// One object per row. Decimals are exact numbers; NaN, infinities, dates, timestamps and BINARY (base64) are strings.
WIDEN_API std::string to_json_lines(const RecordBatch& batch);

/// Takes the next bytes of an output.
using ByteSink = std::function<Status(std::string_view)>;

/// The same for all the rows, in chunks that end at a line end. After an error, the rows before it have been written.
WIDEN_API Status write_json_lines(const Rows& rows, const ByteSink& sink);

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/columns/json_lines_impl.hpp"
#endif
