// The core in one include, less what needs simdjson: that is in widen/json.hpp.
#pragma once

#include "widen/base/option_table.hpp"
#include "widen/columns/json_lines.hpp"
#include "widen/columns/record_batch.hpp"
#include "widen/convert/cast.hpp"
#include "widen/convert/converter.hpp"
#include "widen/infer/evolve.hpp"
#include "widen/infer/explain.hpp"
#include "widen/infer/profile_codec.hpp"
#include "widen/infer/profiler.hpp"
#include "widen/parse/csv.hpp"
#include "widen/parse/xml.hpp"
#include "widen/rules/alter.hpp"
#include "widen/rules/reconcile.hpp"
#include "widen/simd/instruction_sets.hpp"
#include "widen/types/ddl.hpp"
#include "widen/types/print.hpp"
