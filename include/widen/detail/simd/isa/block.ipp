// From 64 bytes to a 64-bit mask. ScalarBlock says what each function gives.

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace WIDEN_ISA {

#if WIDEN_VECTOR_BYTES != 0

class VectorBlock {
  using Vector = ByteVector<std::int8_t>;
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
    return any(found);
  }

  WIDEN_INLINE std::uint64_t below(int limit) const {
    return mask([=](const Vector& vector) { return vector < splat(limit); });
  }

  /// Moves the range to the bottom of the signed bytes, where one comparison finds it. Adding 80 turns '0' to '9' into
  /// -128 to -119, and no other byte is then below -118.
  WIDEN_INLINE std::uint64_t within(int first, int last) const {
    return mask([=](const Vector& vector) { return vector + splat(128 - first) < splat(last - first - 127); });
  }

  WIDEN_INLINE static bool is_common_utf8(const char* text, std::size_t size) {
    using Unsigned = ByteVector<std::uint8_t>;
    const auto at = [](const char* bytes) {
      return Unsigned::load_unaligned(reinterpret_cast<const std::uint8_t*>(bytes));
    };
    const auto all = [](int byte) { return Unsigned(static_cast<std::uint8_t>(byte)); };
    const auto any_top_bit = [&](const Unsigned& vector) { return any((vector & all(0x80)) == all(0x80)); };
    const char* const end = text + size;
    Unsigned highest = at(text - 2);
#pragma GCC unroll 16
    for (const char* next = text; next != end; next += Vector::size) highest = max(highest, at(next));
    if (!any_top_bit(highest)) return true;

    // Only the top bit of each byte counts here. Subtracting n without wrapping leaves it set from 0x80 + n on. In C3
    // A9 (é), the lead C3 less 40 is 83, so a continuation is owed. A9 has its top bit and A9 less 40 has not, so it is
    // one. A fault is a continuation that is owed and missing, or there and not owed.
    Unsigned faults = ssub(highest, all(0x70));
    auto rare = all(0) == all(1);
#pragma GCC unroll 4
    for (; text != end; text += Vector::size) {
      const Unsigned byte = at(text);
      const Unsigned lead = at(text - 1);
      const Unsigned owed = ssub(lead, all(0x40)) | ssub(at(text - 2), all(0x60));
      faults = faults | (owed ^ byte ^ ssub(byte, all(0x40)));
      rare = rare | ((lead & all(0xDE)) == all(0xC0)) | (lead == all(0xED));
    }
    return !any_top_bit(faults) && !any(rare);
  }

  /// Multiplying by all ones without carries XORs each bit into every higher one.
  WIDEN_INLINE static std::uint64_t prefix_parity(std::uint64_t bits) {
#if defined(__PCLMUL__) || defined(WIDEN_ISA_IS_ADDED)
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
#if WIDEN_VECTOR_BYTES >= 32
  WIDEN_INLINE static std::uint64_t mask_of(__m256i lanes) {
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(lanes));
  }
#endif

  std::array<Vector, count> vectors_;
};

#else
using VectorBlock = ScalarBlock;
#endif

/// Without the instruction, it adds neighbouring bits, then pairs, then nibbles, and sums the bytes by a
/// multiplication.
WIDEN_INLINE std::size_t count_bits(std::uint64_t bits) {
#if defined(__POPCNT__) || defined(WIDEN_ISA_IS_ADDED) || !defined(__x86_64__)
  return static_cast<std::size_t>(__builtin_popcountll(bits));
#else  // Baseline x86-64 has no such instruction, and the builtin would be a call.
  bits -= (bits >> 1U) & 0x5555555555555555U;
  bits = (bits & 0x3333333333333333U) + ((bits >> 2U) & 0x3333333333333333U);
  return (((bits + (bits >> 4U)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U) >> 56U;
#endif
}

}}}}  // namespace widen
