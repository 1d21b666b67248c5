#pragma once

#include <bit>
#include <string_view>

#if defined(__GNUC__) || defined(__clang__)
#define WIDEN_INLINE inline __attribute__((always_inline))
#define WIDEN_INLINE_LAMBDA __attribute__((always_inline))
#define WIDEN_COLD __attribute__((noinline, cold))
#define WIDEN_NOINLINE __attribute__((noinline))
#else
#error "widen needs GCC or Clang: its decimals are 128-bit integers"
#endif

// The linker keeps one copy of an inline function, and could hand a plain caller the one that was compiled for AVX2.
#ifndef WIDEN_NAMESPACE
#if defined(__AVX512F__)
#define WIDEN_NAMESPACE v0_1_avx512
#elif defined(__AVX2__)
#define WIDEN_NAMESPACE v0_1_avx2
#elif defined(__AVX__)
#define WIDEN_NAMESPACE v0_1_avx
#elif defined(__SSE3__)
#define WIDEN_NAMESPACE v0_1_sse3
#else
#define WIDEN_NAMESPACE v0_1
#endif
#endif

namespace widen { inline namespace WIDEN_NAMESPACE {

inline constexpr std::string_view library_version = "0.1.0";

namespace detail {
__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

static_assert(std::endian::native == std::endian::little, "the kernels read text as little-endian words");
}  // namespace detail

}}  // namespace widen
