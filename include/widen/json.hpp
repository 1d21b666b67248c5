// The core with the parts that need simdjson: the JSON format, and the reader of schema JSON. Link widen::json.
#pragma once

#include "widen/convert/retype.hpp"
#include "widen/formats/json.hpp"
#include "widen/rules/sql_functions.hpp"
#include "widen/types/schema_json.hpp"
#include "widen/widen.hpp"
