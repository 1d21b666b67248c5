// The core in one include, less what needs simdjson: that is in widen/json.hpp.
#pragma once

#include "widen/convert.hpp"
#include "widen/feed.hpp"
#include "widen/formats.hpp"
#include "widen/infer.hpp"
#include "widen/options.hpp"
#include "widen/profile.hpp"
#include "widen/reconcile.hpp"
#include "widen/rows.hpp"
#include "widen/schema_export.hpp"
#include "widen/sniff.hpp"
#include "widen/statistics.hpp"
#include "widen/types.hpp"
#include "widen/write_plans.hpp"
