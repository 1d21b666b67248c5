#include "widen/rules/sql_tokens.hpp"  // This header has moved there.
