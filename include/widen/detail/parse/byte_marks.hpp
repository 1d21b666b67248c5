// A bitmap of the bytes that a parser must look at, so that it steps over all others at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "widen/detail/base/bytes.hpp"
#include "widen/detail/simd/kernels.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class ByteMarks {
 public:
  /// Marks the four bytes, the end of the text and, unless told otherwise, every control character.
  void mark(const Kernels& kernels, std::string_view text, std::array<char, 4> bytes, bool controls = true) {
    const std::size_t last = text.size() / 64;
    std::uint64_t* const words = words_.room(last + 3);
    words[last] = 0;
    kernels.mark_bytes(text.data(), text.size(), bytes, controls, words);
    words[last] |= ~low_bits(text.size() % 64);
    words[last + 1] = words[last + 2] = ~std::uint64_t{0};
    bits_ = reinterpret_cast<const char*>(words);
  }

  /// The first marked offset at or after `at`.
  WIDEN_INLINE std::uint32_t next(std::uint32_t at) const {
    // The load starts at the byte that has bit `at`, so after the shift at least 56 bits are of the text. The two words
    // of ones behind the text end the search there.
    while (true) {
      const std::uint64_t word = load<std::uint64_t>(bits_ + at / 8) >> (at % 8);
      if (__builtin_expect(word != 0, 1)) return at + lowest_bit(word);
      at += 56;
    }
  }

 private:
  Buffer<std::uint64_t> words_;
  const char* bits_ = nullptr;
};

}}}  // namespace widen
