// The variable WIDEN_ISA, for the command and the Python module.
#pragma once

#include <cstdlib>
#include <string_view>

#include "widen/detail/simd/instruction_sets.hpp"

namespace widen::tools {

using namespace detail;

/// The fastest is used, unless the variable names another. Returns the name of the one in use.
inline Result<std::string_view> choose_instruction_set(Options& options) {
  const char* const wanted = std::getenv("WIDEN_ISA");
  if (wanted == nullptr || *wanted == '\0') return instruction_sets().back();
  const Status chosen = use_instruction_set(options, wanted);
  if (chosen) return std::string_view(wanted);
  return Error{ErrorKind::bad_usage, chosen.error().error_class, "WIDEN_ISA names no instruction set that runs here",
               chosen.error().remedy};
}

}  // namespace widen::tools
