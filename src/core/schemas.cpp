// A part of widen::compiled. Errors, options, types, and the rules of schemas.
#include "widen/detail/options-inl.hpp"
#include "widen/detail/reconcile-inl.hpp"
#include "widen/detail/result-inl.hpp"
#include "widen/detail/rules/alter-inl.hpp"
#include "widen/detail/schema_export-inl.hpp"
#include "widen/detail/types-inl.hpp"
#include "widen/detail/write_plans-inl.hpp"
