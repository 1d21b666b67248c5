// From 64 bytes to a 64-bit mask: on xsimd, and its scalar twin.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "widen/base/bytes.hpp"
#include "widen/base/config.hpp"

// Kernels have a further namespace, so that a program with one WIDEN_NAMESPACE can pick among them at run time.
#if defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512CD__)
#define WIDEN_ISA avx512
#define WIDEN_XSIMD_ARCH xsimd::avx512bw
#define WIDEN_X86(name) _mm512_##name
#elif defined(__AVX2__)
#define WIDEN_ISA avx2
#define WIDEN_XSIMD_ARCH xsimd::avx2
#define WIDEN_X86(name) _mm256_##name
#elif defined(__SSE2__)
#define WIDEN_ISA sse2
#define WIDEN_XSIMD_ARCH xsimd::sse2
#define WIDEN_X86(name) _mm_##name
#elif defined(__aarch64__)
#define WIDEN_ISA neon
#define WIDEN_XSIMD_ARCH xsimd::neon64
#else
#define WIDEN_ISA portable
#endif

#ifdef WIDEN_XSIMD_ARCH
#include <xsimd/xsimd.hpp>
#endif

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { inline namespace WIDEN_ISA {

inline constexpr std::size_t block_bytes = 64;

class ScalarBlock {
 public:
  explicit ScalarBlock(const void* text) { std::memcpy(bytes_.data(), text, block_bytes); }

  template <class... Bytes>
  std::uint64_t equal(Bytes... bytes) const {
    return mask([=](std::int8_t byte) { return ((byte == static_cast<std::int8_t>(bytes)) || ...); });
  }

  bool any_equal(char byte) const { return equal(byte) != 0; }

  /// Compares signed bytes, so 0x80 to 0xFF lie below 0.
  std::uint64_t below(int limit) const {
    return mask([=](std::int8_t byte) { return byte < static_cast<std::int8_t>(limit); });
  }

  /// Unsigned and inclusive; fewer than 128 values.
  std::uint64_t within(int first, int last) const {
    return mask([=](std::int8_t byte) { return (byte & 0xFF) >= first && (byte & 0xFF) <= last; });
  }

  /// Whether whole blocks surely go on the UTF-8 before them, of which two bytes are read. It declines the leads that
  /// need a further check, and so all sequences of four bytes.
  static bool is_common_utf8(const char* text, std::size_t size) {
    const auto byte = [text](std::ptrdiff_t at) { return static_cast<unsigned char>(text[at]); };
    for (std::ptrdiff_t at = 0; at < static_cast<std::ptrdiff_t>(size); ++at) {
      const unsigned lead = byte(at - 1);
      const bool is_owed = lead >= 0xC0 || byte(at - 2) >= 0xE0;
      const bool is_rare = lead == 0xC0 || lead == 0xC1 || lead == 0xE0 || lead == 0xED || lead >= 0xF0;
      if (is_rare || is_owed != ((byte(at) & 0xC0U) == 0x80)) return false;
    }
    return true;
  }

  /// Bit i becomes the parity of bits 0 to i.
  static std::uint64_t prefix_parity(std::uint64_t bits) {
    for (unsigned shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
    return bits;
  }

 private:
  template <class Test>
  std::uint64_t mask(Test test) const {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < block_bytes; ++i) bits |= std::uint64_t{test(bytes_[i])} << i;
    return bits;
  }

  std::array<std::int8_t, block_bytes> bytes_{};
};

#ifdef WIDEN_XSIMD_ARCH

class VectorBlock {
  using Vector = xsimd::batch<std::int8_t, WIDEN_XSIMD_ARCH>;
  static constexpr std::size_t count = block_bytes / Vector::size;

 public:
  WIDEN_INLINE explicit VectorBlock(const void* text) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      vectors_[i] = Vector::load_unaligned(static_cast<const std::int8_t*>(text) + i * Vector::size);
    }
  }

  template <class... Bytes>
  WIDEN_INLINE std::uint64_t equal(Bytes... bytes) const {
    return mask([=](const Vector& vector) { return ((vector == splat(bytes)) | ...); });
  }

  WIDEN_INLINE bool any_equal(char byte) const {
    auto found = vectors_[0] == splat(byte);
    for (std::size_t i = 1; i < count; ++i) found = found | (vectors_[i] == splat(byte));
    return xsimd::any(found);
  }

  WIDEN_INLINE std::uint64_t below(int limit) const {
    return mask([=](const Vector& vector) { return vector < splat(limit); });
  }

  /// Moves the range to the bottom of the signed bytes, where one comparison finds it.
  WIDEN_INLINE std::uint64_t within(int first, int last) const {
    return mask([=](const Vector& vector) { return vector + splat(128 - first) < splat(last - first - 127); });
  }

  WIDEN_INLINE static bool is_common_utf8(const char* text, std::size_t size) {
    using Unsigned = xsimd::batch<std::uint8_t, WIDEN_XSIMD_ARCH>;
    const auto at = [](const char* bytes) {
      return Unsigned::load_unaligned(reinterpret_cast<const std::uint8_t*>(bytes));
    };
    const auto all = [](int byte) { return Unsigned(static_cast<std::uint8_t>(byte)); };
    const auto any_top_bit = [&](const Unsigned& vector) { return xsimd::any((vector & all(0x80)) == all(0x80)); };
    const char* const end = text + size;
    Unsigned highest = at(text - 2);
#pragma GCC unroll 16
    for (const char* next = text; next != end; next += Vector::size) highest = xsimd::max(highest, at(next));
    if (!any_top_bit(highest)) return true;

    // Only the top bit of each byte counts here. Subtracting n without wrapping leaves it set from 0x80 + n on.
    Unsigned faults = xsimd::ssub(highest, all(0x70));
    auto rare = all(0) == all(1);
#pragma GCC unroll 4
    for (; text != end; text += Vector::size) {
      const Unsigned byte = at(text);
      const Unsigned lead = at(text - 1);
      const Unsigned owed = xsimd::ssub(lead, all(0x40)) | xsimd::ssub(at(text - 2), all(0x60));
      faults = faults | (owed ^ byte ^ xsimd::ssub(byte, all(0x40)));
      rare = rare | ((lead & all(0xDE)) == all(0xC0)) | (lead == all(0xED));
    }
    return !any_top_bit(faults) && !xsimd::any(rare);
  }

  WIDEN_INLINE static std::uint64_t prefix_parity(std::uint64_t bits) {
#ifdef __PCLMUL__
    const __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128(static_cast<long long>(bits)), _mm_set1_epi8(-1), 0);
    return static_cast<std::uint64_t>(_mm_cvtsi128_si64(product));
#else
    return ScalarBlock::prefix_parity(bits);
#endif
  }

 private:
  WIDEN_INLINE static Vector splat(int byte) { return Vector(static_cast<std::int8_t>(byte)); }

  // xsimd 8 has no batch_bool::mask(), so each instruction set gathers its own bits.
  template <class Test>
  WIDEN_INLINE std::uint64_t mask(Test test) const {
#if defined(__aarch64__)
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    const auto weighed = [&](std::size_t i) { return vandq_u8(test(vectors_[i]).data, weights); };
    const uint8x16_t sums = vpaddq_u8(vpaddq_u8(weighed(0), weighed(1)), vpaddq_u8(weighed(2), weighed(3)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
#else
    std::uint64_t bits = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) bits |= mask_of(test(vectors_[i]).data) << (i * Vector::size);
    return bits;
#endif
  }

#ifdef __SSE2__
  WIDEN_INLINE static std::uint64_t mask_of(std::uint64_t mask_register) { return mask_register; }
  WIDEN_INLINE static std::uint64_t mask_of(__m128i lanes) {
    return static_cast<std::uint32_t>(_mm_movemask_epi8(lanes));
  }
#endif
#ifdef __AVX2__
  WIDEN_INLINE static std::uint64_t mask_of(__m256i lanes) {
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(lanes));
  }
#endif

  std::array<Vector, count> vectors_;
};

#else
using VectorBlock = ScalarBlock;
#endif

WIDEN_INLINE std::size_t count_bits(std::uint64_t bits) {
#if defined(__POPCNT__) || !defined(__x86_64__)
  return static_cast<std::size_t>(__builtin_popcountll(bits));
#else  // Baseline x86-64 has no such instruction, and the builtin would be a call.
  bits -= (bits >> 1U) & 0x5555555555555555U;
  bits = (bits & 0x3333333333333333U) + ((bits >> 2U) & 0x3333333333333333U);
  return (((bits + (bits >> 4U)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U) >> 56U;
#endif
}

}  // namespace WIDEN_ISA
}}}  // namespace widen
