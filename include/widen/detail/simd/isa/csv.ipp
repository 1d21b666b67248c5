// Finds the cell boundaries of regular CSV by quote parity.

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace WIDEN_ISA {

#if WIDEN_VECTOR_BYTES >= 32
/// This has for each byte the positions of its set bits, a byte each: 0b10010 gives 1 and 4.
inline constexpr std::array<std::uint64_t, 256> bit_positions = [] {
  std::array<std::uint64_t, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    for (unsigned bit = 8; bit-- > 0;) table[byte] = (byte >> bit & 1U) != 0 ? table[byte] << 8U | bit : table[byte];
  }
  return table;
}();
#endif

// These two turn masks into offsets: 0b10010 at the base 64 gives 65 and 68. Both write more entries than there are
// bits, and the next block overwrites the surplus. A loop that ended with the bits would be mispredicted once in each
// block.

WIDEN_INLINE std::uint32_t* write_few_positions(std::uint32_t* out, std::uint32_t base, std::uint64_t bits) {
  std::uint32_t* const end = out + count_bits(bits);
  const auto write_four = [&] {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
#if defined(__BMI__) || defined(WIDEN_ISA_IS_ADDED)
      *out++ = base + static_cast<std::uint32_t>(_tzcnt_u64(bits));
#else
      *out++ = base + lowest_bit(bits | std::uint64_t{1} << 63U);
#endif
      bits &= bits - 1;
      // Keeps the compiler from packing the four stores into a vector, which is slower.
      asm("" : "+r"(out));
    }
  };
  write_four();
  write_four();
  while (bits != 0) write_four();
  return end;
}

#if WIDEN_VECTOR_BYTES == 64
/// One instruction packs the positions of a whole block. The first processors with AVX-512 lack it. In Clang this
/// list takes the place of the pragma's, so it repeats that.
__attribute__((target(
    "avx2,bmi,bmi2,pclmul,popcnt,avx512f,avx512bw,avx512dq,avx512cd,avx512vl,avx512vbmi2"))) inline std::uint32_t*
pack_positions(std::uint32_t* out, std::uint32_t base, const std::uint64_t* stops, std::size_t blocks, bool are_dense) {
  using Offsets [[gnu::vector_size(block_bytes)]] = std::uint32_t;
  static constexpr std::array<std::uint8_t, block_bytes> every_position = [] {
    std::array<std::uint8_t, block_bytes> bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(i);
    return bytes;
  }();
  const auto all = load<__m512i>(every_position.data());
  for (std::size_t i = 0; i < blocks; ++i, base += block_bytes) {
    const std::size_t count = count_bits(stops[i]);
    __m512i packed = _mm512_mask_compress_epi8(all, stops[i], all);
    for (std::size_t at = 0; at == 0 || at < (are_dense ? std::max<std::size_t>(count, 32) : count); at += 16) {
      store(out + at, reinterpret_cast<Offsets>(_mm512_maskz_cvtepu8_epi32(0xFFFF, load<__m128i>(&packed))) + base);
      packed = _mm512_maskz_alignr_epi32(0xFFFF, packed, packed, 4);
    }
    out += count;
  }
  return out;
}
#endif

/// `stops` has a word for each of up to 64 blocks.
template <class Block>
WIDEN_NOINLINE std::uint32_t* write_positions(std::uint32_t* out, std::uint32_t base, const std::uint64_t* stops,
                                              std::size_t blocks) {
#if WIDEN_VECTOR_BYTES == 64
  if (std::is_same_v<Block, VectorBlock> && __builtin_cpu_supports("avx512vbmi2")) {
    // Where blocks have about 16 cells, asking each whether it has more would be mispredicted often.
    std::size_t cells = 0;
    for (std::size_t i = 0; i < std::min<std::size_t>(blocks, 8); ++i) cells += count_bits(stops[i]);
    return pack_positions(out, base, stops, blocks, cells > std::size_t{8} * 12);
  }
#endif
  std::uint64_t occupied = 0;
  for (std::size_t i = blocks; i-- > 0;) occupied = 2 * occupied + (stops[i] != 0 ? 1 : 0);
#if WIDEN_VECTOR_BYTES >= 32
  if (std::is_same_v<Block, VectorBlock> && occupied == low_bits(blocks)) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(stops);
    __m256i bases = _mm256_set1_epi32(static_cast<int>(base));
    __m256i step = _mm256_set1_epi32(8);
    asm("" : "+v"(step));  // Or the compiler makes eight constants, and has no registers for them.
    for (const std::uint8_t* block = bytes; block != bytes + 8 * blocks; block += 8) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 8; ++i) {
        const std::uint64_t byte = block[i];
        const __m128i positions = _mm_cvtsi64_si128(static_cast<long long>(bit_positions[byte]));
        store(out, _mm256_add_epi32(_mm256_cvtepu8_epi32(positions), bases));
        out += count_bits(byte);
        bases = _mm256_add_epi32(bases, step);
      }
    }
    return out;
  }
#endif
  for (; occupied != 0; occupied &= occupied - 1) {
    const std::uint32_t i = lowest_bit(occupied);
    out = write_few_positions(out, base + narrow(i * block_bytes), stops[i]);
  }
  return out;
}

/// Holds what one block hands to the next.
struct CsvCarry {
  std::size_t line_ends = 0;
  std::uint64_t irregular = 0;
  std::uint64_t quoted_line_ends = 0;
  std::uint64_t in_quotes = 0;              ///< All ones inside quotes.
  std::uint64_t edges = ~std::uint64_t{0};  ///< The bytes after which a quote may open.
  std::uint64_t just_closed = 0;            ///< This tells whether the last byte closed a quote.
};

/// Sets the bits of a block's separators and line ends that stand outside quotes. Without `Quoted`, it returns false at
/// a block that has a quote. With the lowest bit on the left:
///
///     text     a,"b,c",d
///     quotes   ..1...1..
///     inside   ..1111...   the parity of the quotes so far
///     closing  ......1..   a quote that is not inside
///     stops    .1.....1.   the commas, less those inside
///
/// The block is irregular if an opening quote does not follow an edge, or if no edge follows a closing one.
template <class Block, bool Quoted>
WIDEN_INLINE bool mark_block(const char* text, std::uint64_t real, CsvMarks marks, CsvCarry& carry,
                             std::uint64_t& out) {
  const Block block(text);
  if (!Quoted && block.any_equal(marks.quote) && marks.quote != '\0') return false;
  const std::uint64_t quotes = Quoted && marks.quote != '\0' ? block.equal(marks.quote) & real : 0;
  std::uint64_t ends = block.equal('\n', '\r') & real;
  std::uint64_t stops = (block.equal(marks.separator) & real) | ends;
  const std::uint64_t edges = stops | quotes;

  if constexpr (Quoted) {
    const std::uint64_t inside = Block::prefix_parity(quotes) ^ carry.in_quotes;
    const std::uint64_t closing = quotes & ~inside;
    // Parity misreads `12" monitor` and `"a"b`, so a quote must touch a boundary or another quote.
    carry.irregular |=
        (quotes & inside & ~(edges << 1U | carry.edges >> 63U)) | ((closing << 1U | carry.just_closed) & ~edges & real);
    carry.quoted_line_ends |= ends & inside;
    stops &= ~inside;
    ends &= ~inside;
    carry.just_closed = closing >> 63U;
    carry.in_quotes = 0 - (inside >> 63U);
  }
  carry.edges = edges;
  carry.line_ends += count_bits(ends);
  out = stops;
  return true;
}

template <class Block>
CsvIndex index_csv(const char* text, std::size_t size, CsvMarks marks, std::uint32_t* boundaries) {
  constexpr std::uint64_t all = ~std::uint64_t{0};
  if (marks.alarm != '\0' && count_byte<Block>(text, size, marks.alarm) != 0) return {0, 0, false};
  CsvCarry carry;

  std::uint32_t* out = boundaries;
  bool has_quotes = false;
  // Two short loops overlap their blocks far better than one long one, whose stores wait for all that comes before.
  std::array<std::uint64_t, 64> stops{};
  constexpr std::size_t stretch = stops.size() * block_bytes;
  for (std::size_t start = 0; start < size; start += stretch) {
    const std::size_t length = std::min(stretch, size - start);
    const std::size_t whole = length / block_bytes;
    const auto block = [first = text + start](std::size_t i) { return first + i * block_bytes; };
    std::size_t i = 0;
    // After the first quote every block is treated as having one: asking would mispredict more than it saves.
    while (!has_quotes && i < whole && mark_block<Block, false>(block(i), all, marks, carry, stops[i])) ++i;
    has_quotes = has_quotes || i < whole;
    for (; i < whole; ++i) mark_block<Block, true>(block(i), all, marks, carry, stops[i]);
    if (length % block_bytes != 0)
      mark_block<Block, true>(block(whole), low_bits(length % block_bytes), marks, carry, stops[i++]);

    out = write_positions<Block>(out, narrow(start), stops.data(), i);
  }
  return {static_cast<std::size_t>(out - boundaries), carry.line_ends, carry.irregular == 0,
          carry.quoted_line_ends != 0};
}

}}}}  // namespace widen
