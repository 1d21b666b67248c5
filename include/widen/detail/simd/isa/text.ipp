// Kernels over a block of text: the UTF-8 check, counting, and bitmaps of the bytes that a parser stops at.

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace WIDEN_ISA {

/// Overlong forms, surrogates and values past U+10FFFF: what the lead byte alone, or the byte after it, rules out.
template <class Block>
bool has_forbidden_sequence(const char* text) {
  const Block lead(text);
  const Block next(text + 1);
  const std::uint64_t below_90 = next.below(0x90);
  const std::uint64_t below_a0 = next.below(0xA0);
  return (lead.equal(0xC0, 0xC1) | lead.within(0xF5, 0xFF) | (lead.equal(0xE0) & below_a0) |
          (lead.equal(0xED) & ~below_a0) | (lead.equal(0xF0) & below_90) | (lead.equal(0xF4) & ~below_90)) != 0;
}

/// Checks from `at`, where a sequence starts. Returns the start of the first sequence at or past `end`, or of a broken
/// one. Each lead byte calls for continuations behind it, and those must be all that there are. In 61 E2 82 AC (a€),
/// the lead .1.. shifted by one and by two gives ..11, which is the mask of the continuations.
template <class Block>
WIDEN_NOINLINE std::size_t check_any_utf8(const char* text, std::size_t at, std::size_t end, std::size_t size) {
  std::uint64_t owed = 0;  // Continuation bytes that the previous block's leads call for.
  for (; at < end && at + block_bytes < size; at += block_bytes) {
    const Block block(text + at);
    const std::uint64_t high = block.below(0);
    if ((high | owed) == 0) continue;
    const std::uint64_t continuations = block.below(0xC0);
    const std::uint64_t leads = high & ~continuations;
    const std::uint64_t long_leads = high & ~block.below(0xE0);
    const std::uint64_t longest_leads = high & ~block.below(0xF0);
    if ((owed | leads << 1U | long_leads << 2U | longest_leads << 3U) != continuations) break;
    if (has_forbidden_sequence<Block>(text + at)) break;
    owed = leads >> 63U | long_leads >> 62U | longest_leads >> 61U;
  }
  // The tail, or a block with a fault, is walked from the start of the sequence that reaches into it.
  while (owed != 0 && is_continuation(text[--at])) continue;
  return at + valid_utf8_prefix({text + at, std::min(end + 3, size) - std::min(at, end + 3)});
}

template <class Block>
std::size_t find_valid_utf8_prefix(const char* text, std::size_t size) {
  constexpr std::size_t stretch = 8 * block_bytes;
  for (std::size_t at = 0, end = block_bytes;; end = at + stretch) {
    at = check_any_utf8<Block>(text, at, end, size);
    if (at < end || at == size) return at;
    const std::size_t start = at;
    while (at + stretch <= size && Block::is_common_utf8(text + at, stretch)) at += stretch;
    // The last sequence may be cut, and its lead is not judged yet.
    while (at != start && is_continuation(text[--at])) continue;
  }
}

template <class Block>
std::size_t count_byte(const char* text, std::size_t size, char byte) {
  std::size_t count = 0;
  std::size_t at = 0;
  for (; at + block_bytes <= size; at += block_bytes) count += count_bits(Block(text + at).equal(byte));
  return count + count_bits(Block(text + at).equal(byte) & low_bits(size - at));
}

template <class Block>
void mark_bytes(const char* text, std::size_t size, std::array<char, 4> bytes, bool controls, std::uint64_t* bits) {
  for (std::size_t at = 0; at < size; at += block_bytes) {
    const Block block(text + at);
    *bits++ = block.equal(bytes[0], bytes[1], bytes[2], bytes[3]) | (controls ? block.within(0, 0x1F) : 0);
  }
}

}}}}  // namespace widen
