#pragma once

#include <bit>
#include <cstdio>
#include <cstdlib>

#include "widen/version.h"

#if defined(__GNUC__) || defined(__clang__)
#define WIDEN_INLINE inline __attribute__((always_inline))
#define WIDEN_INLINE_LAMBDA __attribute__((always_inline))
#define WIDEN_COLD __attribute__((noinline, cold))
#define WIDEN_NOINLINE __attribute__((noinline))
#else
#error "widen needs GCC or Clang: its decimals are 128-bit integers"
#endif

// widen is header-only unless WIDEN_COMPILED is defined. Each x.hpp declares, and at its end includes the x-inl.hpp
// that defines. Compiled, only the files in src/core/ include those, or else the one file that defines
// WIDEN_IMPLEMENTATION.
#if defined(WIDEN_IMPLEMENTATION) && !defined(WIDEN_COMPILED)
#define WIDEN_COMPILED
#endif
#ifdef WIDEN_COMPILED
#define WIDEN_API
#else
#define WIDEN_API inline
#endif
#if defined(WIDEN_IMPLEMENTATION) || !defined(WIDEN_COMPILED)
#define WIDEN_HAS_DEFINITIONS
#endif

// Preconditions are checked in unoptimised builds, and wherever WIDEN_ASSERTIONS is defined. `assert` would also run in
// an optimised build that lacks NDEBUG, and these checks stand in the innermost loops.
#if defined(WIDEN_ASSERTIONS) || (!defined(NDEBUG) && !defined(__OPTIMIZE__))
#define WIDEN_ASSERT(condition) ((condition) ? void() : ::widen::detail::fail_assertion(#condition, __FILE__, __LINE__))
#else
#define WIDEN_ASSERT(condition) static_cast<void>(sizeof(!(condition)))
#endif

#define WIDEN_PASTE_NOW(a, b) a##b
#define WIDEN_PASTE(a, b) WIDEN_PASTE_NOW(a, b)

// This gives a name such as v0_2_avx2.
#define WIDEN_VERSIONED(flavour) \
  WIDEN_PASTE(WIDEN_PASTE(v, WIDEN_VERSION_MAJOR), WIDEN_PASTE(WIDEN_PASTE(_, WIDEN_VERSION_MINOR), flavour))

// The linker keeps one copy of an inline function, and could hand a plain caller the one that was compiled for AVX2.
#ifndef WIDEN_NAMESPACE
#if defined(WIDEN_COMPILED)
#define WIDEN_NAMESPACE WIDEN_VERSIONED(_compiled)
#elif defined(__AVX512F__)
#define WIDEN_NAMESPACE WIDEN_VERSIONED(_avx512)
#elif defined(__AVX2__)
#define WIDEN_NAMESPACE WIDEN_VERSIONED(_avx2)
#elif defined(__AVX__)
#define WIDEN_NAMESPACE WIDEN_VERSIONED(_avx)
#elif defined(__SSE3__)
#define WIDEN_NAMESPACE WIDEN_VERSIONED(_sse3)
#else
#define WIDEN_NAMESPACE WIDEN_VERSIONED()
#endif
#endif

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {
__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

[[noreturn]] WIDEN_COLD inline void fail_assertion(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: a precondition of widen is broken: %s\n", file, line, condition);
  std::abort();
}

static_assert(std::endian::native == std::endian::little, "the kernels read text as little-endian words");
}  // namespace detail

}}  // namespace widen
