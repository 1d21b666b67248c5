// Every kernel, in the namespace WIDEN_ISA, for vectors of WIDEN_VECTOR_BYTES. instruction_sets-inl.hpp includes this
// folder once for each instruction set, so its files have neither a guard nor includes of their own.

#if WIDEN_VECTOR_BYTES == 64
#define WIDEN_X86(name) _mm512_##name
#elif WIDEN_VECTOR_BYTES == 32
#define WIDEN_X86(name) _mm256_##name
#else
#define WIDEN_X86(name) _mm_##name
#endif

// clang-format off
#include "widen/detail/simd/isa/byte_vector.ipp"
#include "widen/detail/simd/isa/block.ipp"
#include "widen/detail/simd/isa/words.ipp"
#include "widen/detail/simd/isa/text.ipp"
#include "widen/detail/simd/isa/copy_texts.ipp"
#include "widen/detail/simd/isa/csv.ipp"
#include "widen/detail/simd/isa/numbers.ipp"
#include "widen/detail/simd/isa/number_slots.ipp"
#include "widen/detail/simd/isa/long_numbers.ipp"
#include "widen/detail/simd/isa/date_times.ipp"
// clang-format on

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace WIDEN_ISA {

template <class Block>
constexpr Kernels kernels_on(std::string_view name, bool fast_lanes) {
  return {name,
          fast_lanes,
          find_valid_utf8_prefix<Block>,
          count_byte<Block>,
          mark_bytes<Block>,
          index_csv<Block>,
          copy_texts<Block>,
          screen_numbers<Block>,
          store_numbers,
          read_long_numbers<Block>,
          screen_date_times<Block>,
          screen_pattern<Block>};
}

inline constexpr Kernels vector_kernels = kernels_on<VectorBlock>(WIDEN_NAME_OF(WIDEN_ISA), true);

}}}}  // namespace widen

#undef WIDEN_X86
#undef WIDEN_ISA
#undef WIDEN_VECTOR_BYTES
