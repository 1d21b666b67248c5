// The kernel tables for the instruction set that the including file is compiled for.
#pragma once

#include "widen/base/options.hpp"
#include "widen/simd/csv_kernel.hpp"
#include "widen/simd/kernels.hpp"
#include "widen/simd/moment_kernel.hpp"
#include "widen/simd/number_kernel.hpp"
#include "widen/simd/text_kernels.hpp"

#define WIDEN_TEXT_OF(name) #name
#define WIDEN_NAME_OF(macro) WIDEN_TEXT_OF(macro)

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { inline namespace WIDEN_ISA {

template <class Block>
constexpr Kernels kernels_on(std::string_view name, bool fast_lanes) {
  return {name,
          fast_lanes,
          find_valid_utf8_prefix<Block>,
          count_byte<Block>,
          mark_bytes<Block>,
          index_csv<Block>,
          copy_unquoted<Block>,
          screen_numbers<Block>,
          screen_date_times<Block>};
}

inline const Kernels& native_kernels() {
  static constexpr Kernels kernels = kernels_on<VectorBlock>(WIDEN_NAME_OF(WIDEN_ISA), true);
  return kernels;
}

/// The same algorithms on the scalar twin of a vector.
inline const Kernels& scalar_kernels() {
  static constexpr Kernels kernels = kernels_on<ScalarBlock>("scalar", true);
  return kernels;
}

/// No fast lane at all: what every other table must agree with.
inline const Kernels& reference_kernels() {
  static constexpr Kernels kernels = kernels_on<ScalarBlock>("reference", false);
  return kernels;
}

inline const Kernels& kernels_for(const Options& options) {
  return options.tuning.kernels != nullptr ? *options.tuning.kernels : native_kernels();
}

}  // namespace WIDEN_ISA
}}}  // namespace widen
