// Raw memory: unaligned words, and a growing array that never initialises what it hands out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Readable bytes on both sides of every buffer that a kernel sees, so that kernels need no tail loops.
inline constexpr std::size_t padding = 64;

template <class T>
WIDEN_INLINE T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
WIDEN_INLINE void store(void* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

/// The lowest `count` bits, for a count of up to 64.
constexpr std::uint64_t low_bits(std::size_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// A set of enumerators, as a mask in which the bit of each one's number is set.
template <class... Enum>
constexpr std::uint32_t bits_of(Enum... values) {
  return ((std::uint32_t{1} << static_cast<unsigned>(values)) | ...);
}

/// Tells whether an enumerator is one of the others. A set that is named stays right when the enum gets a new member.
template <class Enum, class... Others>
constexpr bool is_among(Enum value, Others... others) {
  return ((value == others) || ...);
}

WIDEN_INLINE std::uint32_t lowest_bit(std::uint64_t nonzero) {
  WIDEN_ASSERT(nonzero != 0);
  return static_cast<std::uint32_t>(__builtin_ctzll(nonzero));
}

/// The number that eight bytes of 0 to 9 spell, with the first digit in the lowest byte. Each step joins neighbours:
/// 1 2 3 4 5 6 7 8 becomes 12 34 56 78, then 1234 5678, and then 12345678.
WIDEN_INLINE std::uint64_t eight_digits(std::uint64_t digits) {
  digits = (digits * 10 + (digits >> 8U)) & 0x00FF00FF00FF00FFU;
  digits = (digits * 100 + (digits >> 16U)) & 0x0000FFFF0000FFFFU;
  return (digits & 0xFFFFFFFFU) * 10000 + (digits >> 32U);
}

/// Offsets in a window have 32 bits, since no record may be larger.
constexpr std::uint32_t narrow(std::uint64_t size) {
  WIDEN_ASSERT(size <= UINT32_MAX);
  return static_cast<std::uint32_t>(size);
}

/// Gives large buffers their memory in the place of the heap. A buffer may outlive it.
class MemorySource {
 public:
  struct Block {
    void* bytes = nullptr;  ///< This is aligned for any vector. If it is null, the heap is asked.
    void (*release)(void*) = nullptr;
  };

  virtual Block take(std::size_t size) = 0;

 protected:
  ~MemorySource() = default;
};

/// Hot loops write through `room()` and then `advance()`, which std::vector cannot do without zeroing first.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() { release(); }

  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return end_; }
  const T* begin() const { return data_; }
  const T* end() const { return end_; }
  std::size_t size() const { return static_cast<std::size_t>(end_ - data_); }
  std::size_t capacity() const { return static_cast<std::size_t>(limit_ - data_); }
  bool empty() const { return end_ == data_; }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }
  T& back() { return end_[-1]; }

  /// Space for `count` more items, which are not part of the buffer until `advance`.
  WIDEN_INLINE T* room(std::size_t count) {
    if (static_cast<std::size_t>(limit_ - end_) < count) reserve(std::max(size() + count, 2 * capacity()));
    return end_;
  }
  void advance(std::size_t count) {
    WIDEN_ASSERT(count <= capacity() - size());
    end_ += count;
  }
  T* extend(std::size_t count) {
    T* first = room(count);
    end_ += count;
    return first;
  }
  WIDEN_INLINE void push_back(const T& item) {
    *room(1) = item;
    ++end_;
  }
  void append(const T* items, std::size_t count) {
    if (count != 0) std::memcpy(extend(count), items, count * sizeof(T));
  }
  void truncate(std::size_t count) {
    WIDEN_ASSERT(count <= capacity());
    end_ = data_ + count;
  }
  void clear() { end_ = data_; }

  /// Tells whether it has a block of a MemorySource that it would leave if it grew by this share.
  bool would_outgrow_block(double share) const {
    return release_ != nullptr && static_cast<double>(capacity() - size()) < share * static_cast<double>(size());
  }

  WIDEN_NOINLINE void reserve(std::size_t count, MemorySource* source = nullptr) {
    if (count <= capacity()) return;
    const std::size_t used = size();
    const MemorySource::Block block = source == nullptr ? MemorySource::Block() : source->take(count * sizeof(T));
    auto* grown = static_cast<T*>(block.bytes != nullptr ? block.bytes : ::operator new(count * sizeof(T)));
    if (used != 0) std::memcpy(grown, data_, used * sizeof(T));
    release();
    release_ = block.release;
    data_ = grown;
    end_ = grown + used;
    limit_ = grown + count;
  }

 private:
  void release() { release_ != nullptr ? release_(data_) : ::operator delete(data_); }

  void swap(Buffer& other) noexcept {
    std::swap(release_, other.release_);
    std::swap(data_, other.data_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

  T* data_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
  void (*release_)(void*) = nullptr;
};

}}}  // namespace widen
