// Which kernels a program has, and which of them it uses.
#pragma once

#include <string_view>
#include <vector>

#include "widen/detail/simd/kernels.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the instruction sets that the program has and this processor can run, from `scalar` to the fastest, which is
/// the one in use. A header-only program has the set of its compiler's flags; the compiled library also has AVX2 and
/// AVX-512.
WIDEN_API std::vector<std::string_view> instruction_sets();

/// Has the work under these options done with one of `instruction_sets()`, or with `reference`, which takes no shortcut
/// at all. The results are the same, so this is for tests and benchmarks.
WIDEN_API Status use_instruction_set(Options& options, std::string_view name);

/// Gives the tables in the order of `instruction_sets`.
WIDEN_API const std::vector<const Kernels*>& runnable_kernels();

/// No fast lane at all: what every other table must agree with.
WIDEN_API const Kernels& reference_kernels();

WIDEN_API const Kernels& kernels_for(const Options& options);

}}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/simd/instruction_sets-inl.hpp"
#endif
