// A column's values in Arrow's layout, as they grow.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Bitmap {
 public:
  std::size_t size() const { return size_; }
  const void* data() const { return words_.data(); }
  void* data() { return words_.data(); }
  std::size_t bytes() const { return (size_ + 63) / 64 * sizeof(std::uint64_t); }
  bool operator[](std::size_t index) const {
    WIDEN_ASSERT(index < size_);
    return (words_[index / 64] >> (index % 64) & 1U) != 0;
  }

  /// Gives 64 of the bits. Those past the end are 0.
  std::uint64_t word(std::size_t index) const { return words_[index]; }

  void set(std::size_t index) {
    WIDEN_ASSERT(index < size_);
    words_[index / 64] |= std::uint64_t{1} << (index % 64);
  }

  /// Appends up to 64 bits, with none set above them.
  WIDEN_INLINE void append(std::uint64_t bits, std::size_t count) {
    WIDEN_ASSERT(count <= 64 && (bits & ~low_bits(count)) == 0);
    const std::size_t used = size_ % 64;
    if (used != 0) words_.back() |= bits << used;
    if (used == 0 || used + count > 64) words_.push_back(used == 0 ? bits : bits >> (64 - used));
    size_ += count;
  }

  void append(const Bitmap& from, std::size_t first, std::size_t count) {
    for (const std::size_t end = first + count; first < end; first += count) {
      count = std::min(end - first, 64 - first % 64);
      append(from.words_[first / 64] >> (first % 64) & low_bits(count), count);
    }
  }

  void append_ones(std::size_t count) {
    for (std::size_t at = 0; at < count; at += 64) append(low_bits(count - at), std::min<std::size_t>(64, count - at));
  }

  void append_zeros(std::size_t count) {
    size_ += count;
    const std::size_t more = (size_ + 63) / 64 - words_.size();
    std::fill_n(words_.extend(more), more, 0);
  }

  void truncate(std::size_t size) {
    size_ = size;
    words_.truncate((size + 63) / 64);
    if (size % 64 != 0) words_.back() &= low_bits(size % 64);
  }

  void reserve(std::size_t size) { words_.reserve(size / 64 + 1); }

  std::size_t count_zeros() const {
    std::size_t zeros = size_;
    for (const std::uint64_t word : words_) zeros -= ~word == 0 ? 64 : static_cast<std::size_t>(std::popcount(word));
    return zeros;
  }

 private:
  Buffer<std::uint64_t> words_;
  std::size_t size_ = 0;
};

/// The bytes of one value; 0 where they are not fixed, or are bits.
constexpr std::size_t value_width(TypeId id) {
  constexpr std::array<std::uint8_t, 17> widths{0, 0, 1, 2, 4, 8, 4, 8, 16, 4, 8, 8};
  return widths[static_cast<std::size_t>(id)];
}

constexpr bool has_offsets(TypeId id) {
  return is_among(id, TypeId::string, TypeId::binary, TypeId::array, TypeId::map);
}

struct Array {
  Array() = default;
  explicit Array(const Type& type) : Array(type.id(), type.fields) {}
  Array(TypeId type, const std::vector<Field>& fields) : id(type) {
    if (has_offsets(id)) offsets.push_back(0);
    children.reserve(fields.size());
    for (const Field& field : fields) children.emplace_back(field.type);
  }

  TypeId id = TypeId::void_type;
  bool has_signless_zero = false;  ///< A 0 in it may have been written with a minus, which a DOUBLE would keep.
  Bitmap validity;
  Bitmap truths;
  Buffer<char> values;
  Buffer<std::int32_t> offsets;
  std::vector<Array> children;

  std::size_t size() const { return validity.size(); }
  std::size_t offset(std::size_t index) const { return static_cast<std::uint32_t>(offsets[index]); }
  std::string_view text(std::size_t index) const {
    return {values.data() + offset(index), offset(index + 1) - offset(index)};
  }
  /// Gives the bytes of a value of any scalar type but BOOLEAN.
  std::string_view bytes_at(std::size_t index) const {
    return has_offsets(id) ? text(index) : std::string_view(values.data() + index * value_width(id), value_width(id));
  }
  template <class T>
  T at(std::size_t index) const {
    WIDEN_ASSERT((index + 1) * sizeof(T) <= values.size());
    return load<T>(values.data() + index * sizeof(T));
  }

  WIDEN_INLINE void append_text(std::string_view text, bool valid = true) {
    values.append(text.data(), text.size());
    offsets.push_back(static_cast<std::int32_t>(values.size()));
    validity.append(valid ? 1 : 0, 1);
  }

  template <class T>
  void append_value(T value) {
    store(values.extend(sizeof value), value);
    validity.append(1, 1);
  }

  /// Gives a value of any integer type, DECIMAL, DATE or a timestamp.
  Int128 units(std::size_t index) const {
    switch (value_width(id)) {
      case 1:
        return at<std::int8_t>(index);
      case 2:
        return at<std::int16_t>(index);
      case 4:
        return at<std::int32_t>(index);
      case 8:
        return at<std::int64_t>(index);
      default:
        return at<Int128>(index);
    }
  }

  void append_units(Int128 units) {
    std::memcpy(values.extend(value_width(id)), &units, value_width(id));  // Little-endian.
    validity.append(1, 1);
  }

  void append_nulls(std::size_t count) {
    validity.append_zeros(count);
    if (id == TypeId::boolean) truths.append_zeros(count);
    std::fill_n(values.extend(count * value_width(id)), count * value_width(id), '\0');
    if (has_offsets(id)) {
      const std::int32_t end = offsets.back();
      std::fill_n(offsets.extend(count), count, end);
    } else {
      for (Array& child : children) child.append_nulls(count);
    }
  }

  /// Appends rows of an array of the same type.
  void append_rows(const Array& from, std::size_t first, std::size_t count) {
    WIDEN_ASSERT(from.id == id && first + count <= from.size());
    validity.append(from.validity, first, count);
    if (id == TypeId::boolean) truths.append(from.truths, first, count);
    std::size_t width = value_width(id);
    if (has_offsets(id)) {
      const std::int32_t shift = offsets.back() - from.offsets[first];
      for (std::size_t row = first; row < first + count; ++row) offsets.push_back(from.offsets[row + 1] + shift);
      count = from.offset(first + count) - from.offset(first);
      first = from.offset(first);
      width = children.empty() ? 1 : 0;
    }
    values.append(from.values.data() + first * width, count * width);
    for (std::size_t i = 0; i < children.size(); ++i) children[i].append_rows(from.children[i], first, count);
  }

  /// An array of the same type with some of its rows.
  Array slice(std::size_t first, std::size_t count) const {
    Array part = without_rows();
    part.append_rows(*this, first, count);
    return part;
  }

  Array copy() const { return slice(0, size()); }

  Array without_rows() const {
    Array empty(id, {});
    for (const Array& child : children) empty.children.push_back(child.without_rows());
    return empty;
  }

  /// Appends the first row of an array, `count` times.
  void append_copies(const Array& one, std::size_t count) {
    if (!one.validity[0]) return append_nulls(count);
    for (std::size_t i = 0; i < count; ++i) append_rows(one, 0, 1);
  }

  /// Ends a list or a map with the items that its children have got since the last.
  void end_list() {
    offsets.push_back(static_cast<std::int32_t>(children[0].size()));
    validity.append(1, 1);
  }

  void append_truth(bool truth) {
    truths.append(truth ? 1 : 0, 1);
    validity.append(1, 1);
  }

  void truncate(std::size_t size) {
    validity.truncate(size);
    if (id == TypeId::boolean) truths.truncate(size);
    const bool is_text = has_offsets(id) && children.empty();
    values.truncate(is_text ? offset(size) : size * value_width(id));
    for (Array& child : children) child.truncate(has_offsets(id) ? offset(size) : size);
    if (has_offsets(id)) offsets.truncate(size + 1);
  }

  /// Makes room for `factor` times what it holds, so that growing copies little.
  void reserve_times(double factor, MemorySource* source = nullptr) {
    const auto times = [factor](std::size_t size) {
      return static_cast<std::size_t>(static_cast<double>(size) * factor);
    };
    validity.reserve(times(size()));
    values.reserve(values.empty() ? 0 : times(values.size()) + padding, source);
    offsets.reserve(times(offsets.size()), source);
    for (Array& child : children) child.reserve_times(factor, source);
  }

  bool would_outgrow_blocks(double share) const {
    return values.would_outgrow_block(share) || offsets.would_outgrow_block(share) ||
           std::any_of(children.begin(), children.end(),
                       [share](const Array& child) { return child.would_outgrow_blocks(share); });
  }

  std::size_t bytes() const {
    std::size_t total = values.size() + offsets.size() * sizeof(std::int32_t) + size() / 8;
    for (const Array& child : children) total += child.bytes();
    return total;
  }

  bool overflows_offsets() const {
    return (has_offsets(id) && values.size() > INT32_MAX) || size() > INT32_MAX ||
           std::any_of(children.begin(), children.end(), [](const Array& child) { return child.overflows_offsets(); });
  }
};

/// Each value as an array of one. A null stays null.
inline Array arrays_of_one(const Array& values) {
  Array lists(TypeId::array, {});
  lists.children.push_back(values.without_rows());
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (values.validity[row]) {
      lists.children[0].append_rows(values, row, 1);
      lists.end_list();
    } else {
      lists.append_nulls(1);
    }
  }
  return lists;
}

/// Tells whether arrays with these fields have the same names and layout.
inline bool are_alike(const std::vector<Field>& a, const std::vector<Field>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Field& x, const Field& y) {
    return x.name == y.name && x.type.scalar == y.type.scalar && are_alike(x.type.fields, y.type.fields);
  });
}

inline bool are_alike(const Type& a, const Type& b) { return a.scalar == b.scalar && are_alike(a.fields, b.fields); }

}}}  // namespace widen
