#include "widen/rules/sql_cursor.hpp"  // This header has moved there.
