// The one source file of widen::compiled. Without CMake, compile a file like this, and all others with
// -DWIDEN_COMPILED.
#define WIDEN_IMPLEMENTATION
#ifdef WIDEN_WITHOUT_JSON
#include "widen/widen.hpp"
#else
#include "widen/json.hpp"
#endif
#include "widen/detail/rules/alter.hpp"
#include "widen/detail/rules/schema_step.hpp"
