// The core with the parts that need simdjson: the JSON format, schema JSON and retyping. Link widen::json.
#pragma once

#include "widen/json_format.hpp"
#include "widen/retype.hpp"
#include "widen/schema_json.hpp"
#include "widen/widen.hpp"
