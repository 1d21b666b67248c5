// A part of widen::compiled. All that needs simdjson.
#include "widen/detail/json_format-inl.hpp"
#include "widen/detail/retype-inl.hpp"
#include "widen/detail/schema_json-inl.hpp"
