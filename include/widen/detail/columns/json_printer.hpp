// The values of a typed column as JSON.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/columns/array.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class JsonPrinter {
 public:
  JsonPrinter(Scalar type, const std::vector<Field>& fields, const Array& array) : type_(type), array_(&array) {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      JsonPrinter& part = parts_.emplace_back(fields[i].type.scalar, fields[i].type.fields, array.children[i]);
      part.key_ = json_string(fields[i].name) + ":";
      part.key_size_ = part.key_.size();
      part.key_.resize(std::max(part.key_size_, short_key));
    }
  }

  JsonPrinter(const Type& type, const Array& array) : JsonPrinter(type.scalar, type.fields, array) {}

  std::string json(std::size_t row) const {
    std::string out;
    append(out, row);
    return out;
  }

  /// Prints as a STRING column holds the value: a scalar has no quotes.
  std::string text(std::size_t row) const {
    if (type_ == string) return std::string(array_->text(row));
    const std::string out = json(row);
    return out[0] == '"' ? out.substr(1, out.size() - 2) : out;
  }

  void append(std::string& out, std::size_t row) const {
    printed_.clear();
    append(printed_, row);
    out.append(printed_.data(), printed_.size());
  }

  void append(Buffer<char>& out, std::size_t row) const { settle(out, write(out, out.room(longest_printed), row)); }

 private:
  static constexpr std::size_t short_key = 32;

  // The end of the text is handed along as `to`, so that it stays in a register, and `out` only lends the room.

  static void settle(Buffer<char>& out, const char* to) { out.truncate(static_cast<std::size_t>(to - out.data())); }

  /// Room for `size` bytes, and then for any scalar but a text, with the marks around it.
  WIDEN_INLINE static char* with_room(Buffer<char>& out, char* to, std::size_t size) {
    size += 2 * longest_printed;
    if (out.capacity() - static_cast<std::size_t>(to - out.data()) >= size) return to;
    settle(out, to);
    return out.room(size);
  }

  static char* write_text(Buffer<char>& out, char* to, std::string_view text) {
    return std::copy(text.begin(), text.end(), with_room(out, to, text.size()));
  }

  template <class Write>
  WIDEN_INLINE static char* in_quotes(char* to, Write write_inside) {
    *to = '"';
    to = write_inside(to + 1);
    *to = '"';
    return to + 1;
  }

  WIDEN_INLINE char* write(Buffer<char>& out, char* to, std::size_t row) const {
    if (!array_->validity[row]) return std::copy_n("null", 4, to);
    if (!is_nested(type_.id)) return write_scalar(out, to, row);
    return type_.id == TypeId::structure ? write_object(out, to, row) : write_list(out, to, row);
  }

  /// It is not inlined, so that its variables take no stack at each level of a deep value.
  WIDEN_NOINLINE char* write_scalar(Buffer<char>& out, char* to, std::size_t row) const {
    const Array& array = *array_;
    // The processor's own guesses fail where one instruction reads every column in turn.
    __builtin_prefetch(array.values.data() + std::min(row * width_ + 256, array.values.size()));
    switch (type_.id) {
      case TypeId::int32:
        return write_decimal(to, array.at<std::int32_t>(row), 0);
      case TypeId::int64:
        return write_decimal(to, array.at<std::int64_t>(row), 0);
      case TypeId::decimal:
        return write_decimal(to, array.at<Int128>(row), type_.scale);
      case TypeId::string:
        return write_string(out, to, array.text(row));
      case TypeId::boolean:
        std::memcpy(to, array.truths[row] ? "true" : "false", 5);
        return to + (array.truths[row] ? 4 : 5);
      case TypeId::date:
        return in_quotes(to, [&](char* at) { return write_date(at, array.at<std::int32_t>(row)); });
      case TypeId::timestamp:
      case TypeId::timestamp_ntz:
        return in_quotes(to, [&](char* at) { return write_time(at, array.at<std::int64_t>(row)); });
      default:
        return write_rarer(out, to, row);
    }
  }

  WIDEN_NOINLINE char* write_rarer(Buffer<char>& out, char* to, std::size_t row) const {
    if (type_ == float64) return write_floating(to, array_->at<double>(row));
    if (type_ == float32) return write_floating(to, array_->at<float>(row));
    if (type_ != binary) return write_decimal(to, array_->units(row), 0);
    std::string text;
    append_base64(text, array_->text(row));
    return write_string(out, to, text);
  }

  WIDEN_INLINE char* write_string(Buffer<char>& out, char* to, std::string_view text) const {
    const std::size_t plain = next_escaped_in_json(text, 0);
    if (plain == text.size()) return in_quotes(to, [&](char* at) { return write_text(out, at, text); });
    escaped_.clear();
    append_json_string(escaped_, text, plain);
    return write_text(out, to, escaped_);
  }

  char* write_time(char* to, std::int64_t micros) const {
    to = write_timestamp(to, micros);
    *to = 'Z';
    return to + (type_ == timestamp ? 1 : 0);
  }

  WIDEN_NOINLINE char* write_object(Buffer<char>& out, char* to, std::size_t row) const {
    char opening = '{';
    for (const JsonPrinter& part : parts_) {
      to = with_room(out, to, part.key_.size());
      *to++ = std::exchange(opening, ',');
      std::memcpy(to, part.key_.data(), short_key);
      if (part.key_size_ > short_key) std::memcpy(to, part.key_.data(), part.key_size_);
      to = part.write(out, to + part.key_size_, row);
    }
    to = with_room(out, to, 0);
    if (opening == '{') *to++ = opening;
    *to = '}';
    return to + 1;
  }

  WIDEN_NOINLINE char* write_list(Buffer<char>& out, char* to, std::size_t row) const {
    const bool is_map = type_.id == TypeId::map;
    *to++ = is_map ? '{' : '[';
    for (std::size_t item = array_->offset(row); item < array_->offset(row + 1); ++item) {
      if (item != array_->offset(row)) *to++ = ',';
      if (is_map) {
        const std::string key = parts_[0].json(item);
        to = write_text(out, to, key[0] == '"' ? key + ":" : "\"" + key + "\":");
      }
      to = with_room(out, parts_.back().write(out, with_room(out, to, 0), item), 0);
    }
    *to = is_map ? '}' : ']';
    return to + 1;
  }

  Scalar type_;
  std::size_t width_ = value_width(type_.id);

  const Array* array_;
  /// The key has its colon, and is filled up to `short_key`, so that most take one copy of a fixed size.
  std::string key_;
  std::size_t key_size_ = 0;
  std::vector<JsonPrinter> parts_;
  mutable std::string escaped_;
  mutable Buffer<char> printed_;
};

}}}  // namespace widen
