// Copies the texts of a column's cells, without their quotes and escapes.

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace WIDEN_ISA {

/// Copies what stands between the quotes of a cell. `mark` is a backslash in JSON, and else the quote, which is
/// doubled.
template <class Block, bool Json>
WIDEN_INLINE char* copy_decoded(const char* from, std::size_t size, char mark, char* to) {
  // While there is no mark, no address waits for a load, and so the copies of several cells overlap.
  for (std::size_t at = 0; at < size;) {
    const std::uint64_t marks = Block(from + at).equal(mark) & low_bits(size - at);
    __builtin_memcpy(to + at, from + at, block_bytes);

    if (marks == 0) [[likely]] {
      at += block_bytes;
      continue;
    }
    at += lowest_bit(marks);
    const CodePoint point = Json ? json_escape(from + at) : CodePoint{0, 2};
    to = Json ? write_utf8(to + at, point.value) : to + at + 1;
    // A format of the user's may pass a cell that ends inside an escape, or has a wrong one.
    const std::size_t passed = std::min(at + std::max<std::size_t>(point.size, 1), size);
    from += passed;
    size -= passed;
    at = 0;
  }
  return to + size;
}

template <class Block, bool Quoted, bool Json>
WIDEN_INLINE std::uint64_t copy_each(Ranges cells, std::size_t count, TextQuoting quoting, const char* texts, char* to,
                                     std::int32_t* ends) {
  constexpr std::size_t step = std::max<std::size_t>(32, WIDEN_VECTOR_BYTES);
  std::uint64_t filled = 0;
  const std::uint32_t* bounds = cells.bounds;
#pragma GCC unroll 2
  for (std::size_t i = 0; i < count; ++i, bounds += cells.stride) {
    const std::uint32_t begin = bounds[0] + cells.gap;
    const std::string_view raw(cells.text + begin, bounds[1] - begin);
    filled |= std::uint64_t{!raw.empty()} << i;

    const char* const from = raw.data();
    if (Quoted && *from == quoting.quote && (quoting.candidates >> i & 1U) != 0) {
      to = copy_decoded<Block, Json>(from + 1, raw.size() - 2, Json ? '\\' : quoting.quote, to);
    } else {
      __builtin_memcpy(to, from, step);
      if (raw.size() > step) [[unlikely]]
        __builtin_memcpy(to, from, raw.size());
      to += raw.size();
    }
    ends[i] = static_cast<std::int32_t>(to - texts);
  }
  return filled;
}

template <class Block>
std::uint64_t copy_texts(const Ranges& cells, std::size_t count, TextQuoting quoting, char* texts, std::size_t size,
                         std::int32_t* ends) {
  WIDEN_ASSERT(count <= strip_size);

  if (quoting.candidates == 0) return copy_each<Block, false, false>(cells, count, quoting, texts, texts + size, ends);
  if (quoting.is_json) return copy_each<Block, true, true>(cells, count, quoting, texts, texts + size, ends);
  return copy_each<Block, true, false>(cells, count, quoting, texts, texts + size, ends);
}

}}}}  // namespace widen
