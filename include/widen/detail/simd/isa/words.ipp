// Arithmetic on several 8-byte words at once. ScalarWords says what each function gives.
//
// These are the compiler's own vectors: xsimd has no widening multiplication, and casts differently in each version.

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace WIDEN_ISA {

#if WIDEN_VECTOR_BYTES != 0

class VectorWords {
  static constexpr std::size_t size = WIDEN_VECTOR_BYTES;
  using Bytes [[gnu::vector_size(size)]] = std::int8_t;
  using Pairs [[gnu::vector_size(size)]] = std::uint16_t;
  using Signed [[gnu::vector_size(size)]] = std::int64_t;
  using Doubles [[gnu::vector_size(size)]] = double;

 public:
  using Type [[gnu::vector_size(size)]] = std::uint64_t;

  WIDEN_INLINE static Type bytes_equal(Type words, char wanted) {
    return as<Type>(as<Bytes>(words) == static_cast<std::int8_t>(wanted));
  }

  WIDEN_INLINE static Type digit_values(Type words) {
    const auto bytes = as<Bytes>(words);
    return as<Type>(bytes > '0') & words & 0x0F0F0F0F0F0F0F0FU;
  }

  WIDEN_INLINE static Type all_if_zero(Type words) {
#if defined(__SSE2__) && !defined(__SSE4_1__) && WIDEN_VECTOR_BYTES == 16
    const __m128i halves = _mm_cmpeq_epi32(as<__m128i>(words), _mm_setzero_si128());
    return as<Type>(halves) & as<Type>(_mm_shuffle_epi32(halves, 0xB1));
#else
    return as<Type>(words == 0);
#endif
  }

  /// The digits 4 and 2 are the 16 bits 0x0204. Times 0x0A01, the upper byte becomes 2 + 4 * 10.
  WIDEN_INLINE static Type pairs(Type digits) { return as<Type>(as<Pairs>(digits) * 0x0A01 >> 8U); }

#ifdef __SSE2__
  WIDEN_INLINE static Type excess(Type words, Type room) {
    return as<Type>(WIDEN_X86(subs_epu8)(native(words), native(room)));
  }
  WIDEN_INLINE static Type sum_bytes(Type words) {
    return as<Type>(WIDEN_X86(sad_epu8)(native(words), native(Type{})));
  }
  WIDEN_INLINE static Type times(Type a, Type b) { return as<Type>(WIDEN_X86(mul_epu32)(native(a), native(b))); }
#else
  WIDEN_INLINE static Type excess(Type words, Type room) {
    return as<Type>(vqsubq_u8(as<uint8x16_t>(words), as<uint8x16_t>(room)));
  }
  WIDEN_INLINE static Type sum_bytes(Type words) {
    return as<Type>(vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(as<uint8x16_t>(words)))));
  }
  WIDEN_INLINE static Type times(Type a, Type b) {
    return as<Type>(vmull_u32(vmovn_u64(as<uint64x2_t>(a)), vmovn_u64(as<uint64x2_t>(b))));
  }
#endif

  WIDEN_INLINE static Type number_of(Type digits) {
    const Type twos = pairs(digits);
#ifdef __SSE2__
    const auto fours = as<Type>(WIDEN_X86(madd_epi16)(native(twos), native(Type{} + 0x0001006400010064U)));
#else
    const auto fours = as<Type>(vshrq_n_u32(vmulq_n_u32(as<uint32x4_t>(twos), 0x00640001), 16));
#endif
    return times(fours, Type{} + 10'000) + (fours >> 32U);
  }

  WIDEN_INLINE static Type look_up(const WordTable& table, Type indexes) {
#if WIDEN_VECTOR_BYTES == 64
    const auto among_16 = [&](std::size_t first) WIDEN_INLINE_LAMBDA {
      return as<Type>(
          _mm512_permutex2var_epi64(load<Native>(&table[first]), native(indexes), load<Native>(&table[first + 8])));
    };
    return indexes < 16 ? among_16(0) : among_16(16);
#else
    Type entries{};
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < size / 8; ++lane) entries[lane] = table[indexes[lane]];
    return entries;
#endif
  }

  WIDEN_INLINE static Type scaled_double(Type integers, Type powers, Type multiplies) {
    const auto values = __builtin_convertvector(as<Signed>(integers), Doubles);
    const auto factors = as<Doubles>(powers);
    return (as<Type>(values * factors) & multiplies) | (as<Type>(values / factors) & ~multiplies);
  }

  WIDEN_INLINE static bool are_zero(Type words) {
    return [words]<std::size_t... Lane>(std::index_sequence<Lane...>) { return (words[Lane] | ...) == 0; }
    (std::make_index_sequence<size / 8>());
  }

  /// A vector holds whole patterns, so each begins with one.
  template <std::size_t Count>
  WIDEN_INLINE static Type repeat(const std::array<std::uint64_t, Count>& pattern, std::size_t /*first*/) {
    return [&]<std::size_t... Lane>(std::index_sequence<Lane...>) { return Type{pattern[Lane % Count]...}; }
    (std::make_index_sequence<size / 8>());
  }

  WIDEN_INLINE static Type load_alternate(const std::uint64_t* words) {
    return [words]<std::size_t... Lane>(std::index_sequence<Lane...>) {
      // The second load overlaps the first by a word, so that it ends at the last word wanted.
      return __builtin_shufflevector(load<Type>(words), load<Type>(words + sizeof...(Lane) - 1),
                                     (2 * Lane + 2 * Lane / sizeof...(Lane))...);
    }
    (std::make_index_sequence<size / 8>());
  }

 private:
  template <class To, class From>
  WIDEN_INLINE static To as(From vector) {
    return reinterpret_cast<To>(vector);
  }

#ifdef __SSE2__
  using Native [[gnu::vector_size(size)]] = long long;
  WIDEN_INLINE static Native native(Type words) { return as<Native>(words); }
#endif
};

#else
using VectorWords = ScalarWords;
#endif

template <class Block>
using WordsOf = std::conditional_t<std::is_same_v<Block, ScalarBlock>, ScalarWords, VectorWords>;

}}}}  // namespace widen
