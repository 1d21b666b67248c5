// Compiles the kernels for the instruction set of the compiler's flags and, in the compiled library, for the richer
// ones of x86. A pragma gives those their instructions, and only to the functions in isa/. Flags would give them to the
// standard library's templates too, of which the linker keeps one copy for every caller.
#pragma once

#include <algorithm>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/escape.hpp"
#include "widen/detail/base/json_escape.hpp"
#include "widen/detail/base/powers.hpp"
#include "widen/detail/base/text.hpp"
#include "widen/detail/simd/instruction_sets.hpp"
#include "widen/detail/simd/scalar.hpp"

#if defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512CD__)
#define WIDEN_NATIVE_ISA avx512
#define WIDEN_NATIVE_BYTES 64
#elif defined(__AVX2__)
#define WIDEN_NATIVE_ISA avx2
#define WIDEN_NATIVE_BYTES 32
#elif defined(__SSE2__)
#define WIDEN_NATIVE_ISA sse2
#define WIDEN_NATIVE_BYTES 16
#elif defined(__aarch64__)
#define WIDEN_NATIVE_ISA neon
#define WIDEN_NATIVE_BYTES 16
#else
#define WIDEN_NATIVE_ISA portable
#define WIDEN_NATIVE_BYTES 0
#endif

// The header with all of x86's instructions is slow to compile, so plain SSE2 takes only its own.
#if defined(__SSE3__) || defined(__PCLMUL__) || (defined(WIDEN_COMPILED) && defined(__x86_64__))
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <xsimd/xsimd.hpp>
#endif

#define WIDEN_ISA WIDEN_NATIVE_ISA
#define WIDEN_VECTOR_BYTES WIDEN_NATIVE_BYTES
#include "widen/detail/simd/isa/all.ipp"

// GCC for Windows does not align wide vectors on the stack, so there the sets are not added.
#if defined(WIDEN_COMPILED) && defined(__x86_64__) && !defined(_WIN32)
#define WIDEN_ISA_IS_ADDED

#if WIDEN_NATIVE_BYTES < 32
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,pclmul,popcnt"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,bmi2,pclmul,popcnt")
#endif
#define WIDEN_ISA avx2
#define WIDEN_VECTOR_BYTES 32
#include "widen/detail/simd/isa/all.ipp"
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif

#if WIDEN_NATIVE_BYTES < 64
#ifdef __clang__
#pragma clang attribute push(                                                                           \
    __attribute__((target("avx2,bmi,bmi2,pclmul,popcnt,avx512f,avx512bw,avx512dq,avx512cd,avx512vl"))), \
    apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,bmi2,pclmul,popcnt,avx512f,avx512bw,avx512dq,avx512cd,avx512vl,prefer-vector-width=512")
#endif
#define WIDEN_ISA avx512
#define WIDEN_VECTOR_BYTES 64
#include "widen/detail/simd/isa/all.ipp"
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif

#endif

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

WIDEN_API const std::vector<const Kernels*>& runnable_kernels() {
  static constexpr Kernels scalar = WIDEN_NATIVE_ISA::kernels_on<ScalarBlock>("scalar", true);
  static const std::vector<const Kernels*> runnable = [] {
    std::vector<const Kernels*> tables{&scalar, &WIDEN_NATIVE_ISA::vector_kernels};
#ifdef WIDEN_ISA_IS_ADDED
    __builtin_cpu_init();
    const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                          __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul");
    [[maybe_unused]] const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512bw") &&
                                             __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd") &&
                                             __builtin_cpu_supports("avx512vl");
#if WIDEN_NATIVE_BYTES < 32
    if (has_avx2) tables.push_back(&avx2::vector_kernels);
#endif
#if WIDEN_NATIVE_BYTES < 64
    if (has_avx512) tables.push_back(&avx512::vector_kernels);
#endif
#endif
    return tables;
  }();
  return runnable;
}

WIDEN_API const Kernels& kernels_for(const Options& options) {
  if (options.tuning.kernels != nullptr) return *options.tuning.kernels;
#ifdef WIDEN_ISA_IS_ADDED
  return *runnable_kernels().back();
#else  // So that a program which never asks for the scalar twins does not compile them.
  return WIDEN_NATIVE_ISA::vector_kernels;
#endif
}

WIDEN_API const Kernels& reference_kernels() {
  static constexpr Kernels kernels = WIDEN_NATIVE_ISA::kernels_on<ScalarBlock>("reference", false);
  return kernels;
}

WIDEN_API std::vector<std::string_view> instruction_sets() {
  std::vector<std::string_view> names;
  for (const Kernels* kernels : runnable_kernels()) names.push_back(kernels->name);
  return names;
}

WIDEN_API Status use_instruction_set(Options& options, std::string_view name) {
  std::vector<const Kernels*> tables = runnable_kernels();
  tables.push_back(&reference_kernels());
  for (const Kernels* kernels : tables) {
    if (kernels->name != name) continue;
    options.tuning.kernels = kernels;
    return {};
  }
  const std::vector<std::string_view> names = instruction_sets();
  return invalid_value("The instruction set", cited(name), "one of " + join_text({names.begin(), names.end()}, ", "));
}

}}}  // namespace widen
