// Rows that have types already, under another schema.
#pragma once

#include "widen/base/options.hpp"
#include "widen/base/source.hpp"
#include "widen/columns/record_batch.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// As `convert` does with text: each value goes into its column if it keeps its meaning there, and else into the
/// rescued data. Columns match by name, and a value fits if it would in a JSON file; but a STRUCT is no MAP, nor a MAP
/// a STRUCT.
WIDEN_API Result<RecordBatch> cast(RecordBatch rows, const Schema& schema,
                                   const Options& options = Options::automatic(), const Source& source = {});

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/convert/typed_converter.hpp"
#endif
