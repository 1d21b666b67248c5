// A vector of bytes. On Arm it is xsimd's. xsimd has only the instruction sets of the compiler's flags, and the
// compiled library adds AVX2 and AVX-512 without any flag, so x86 has a small type of its own, with the same few
// functions. SSE2 uses that too, which spares every file that includes widen a tenth of its time to compile.

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace WIDEN_ISA {

// Only a function of this instruction set may take or return its vectors, so these two stand here once more.
template <class T>
WIDEN_INLINE T load(const void* from) {
  T value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
WIDEN_INLINE void store(void* to, T value) {
  __builtin_memcpy(to, &value, sizeof value);
}

#ifdef __SSE2__

#if WIDEN_VECTOR_BYTES == 64
using Register = __m512i;
using FlagRegister = std::uint64_t;
WIDEN_INLINE FlagRegister equal_bytes(Register a, Register b) { return _mm512_cmpeq_epi8_mask(a, b); }
WIDEN_INLINE FlagRegister greater_bytes(Register a, Register b) { return _mm512_cmpgt_epi8_mask(a, b); }
WIDEN_INLINE bool has_flag(FlagRegister flags) { return flags != 0; }
#elif WIDEN_VECTOR_BYTES == 32
using Register = __m256i;
using FlagRegister = __m256i;
WIDEN_INLINE FlagRegister equal_bytes(Register a, Register b) { return _mm256_cmpeq_epi8(a, b); }
WIDEN_INLINE FlagRegister greater_bytes(Register a, Register b) { return _mm256_cmpgt_epi8(a, b); }
WIDEN_INLINE bool has_flag(FlagRegister flags) { return _mm256_testz_si256(flags, flags) == 0; }
#else
using Register = __m128i;
using FlagRegister = __m128i;
WIDEN_INLINE FlagRegister equal_bytes(Register a, Register b) { return _mm_cmpeq_epi8(a, b); }
WIDEN_INLINE FlagRegister greater_bytes(Register a, Register b) { return _mm_cmpgt_epi8(a, b); }
WIDEN_INLINE bool has_flag(FlagRegister flags) { return _mm_movemask_epi8(flags) != 0; }
#endif

/// The outcome of a comparison, for each byte.
struct ByteFlags {
  FlagRegister data;
};

template <class Byte>
struct ByteVector {
  static constexpr std::size_t size = WIDEN_VECTOR_BYTES;

  ByteVector() = default;
  WIDEN_INLINE explicit ByteVector(Register bytes) : data(bytes) {}
  WIDEN_INLINE explicit ByteVector(Byte byte) : data(WIDEN_X86(set1_epi8)(static_cast<char>(byte))) {}
  WIDEN_INLINE static ByteVector load_unaligned(const Byte* from) { return ByteVector(load<Register>(from)); }

  WIDEN_INLINE ByteFlags operator==(const ByteVector& other) const { return {equal_bytes(data, other.data)}; }
  /// Compares signed bytes.
  WIDEN_INLINE ByteFlags operator<(const ByteVector& other) const { return {greater_bytes(other.data, data)}; }
  WIDEN_INLINE ByteVector operator+(const ByteVector& other) const {
    return ByteVector(WIDEN_X86(add_epi8)(data, other.data));
  }
  WIDEN_INLINE ByteVector operator&(const ByteVector& other) const { return ByteVector(data & other.data); }
  WIDEN_INLINE ByteVector operator|(const ByteVector& other) const { return ByteVector(data | other.data); }
  WIDEN_INLINE ByteVector operator^(const ByteVector& other) const { return ByteVector(data ^ other.data); }

  Register data;
};

using UnsignedBytes = ByteVector<std::uint8_t>;

WIDEN_INLINE ByteFlags operator|(const ByteFlags& a, const ByteFlags& b) { return {a.data | b.data}; }
WIDEN_INLINE bool any(const ByteFlags& flags) { return has_flag(flags.data); }
WIDEN_INLINE UnsignedBytes max(const UnsignedBytes& a, const UnsignedBytes& b) {
  return UnsignedBytes(WIDEN_X86(max_epu8)(a.data, b.data));
}
/// Subtracts, and stops at 0.
WIDEN_INLINE UnsignedBytes ssub(const UnsignedBytes& a, const UnsignedBytes& b) {
  return UnsignedBytes(WIDEN_X86(subs_epu8)(a.data, b.data));
}

#elif defined(__aarch64__)

template <class Byte>
using ByteVector = xsimd::batch<Byte, xsimd::neon64>;

#endif

}}}}  // namespace widen
