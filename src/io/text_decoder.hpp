// Other encodings as UTF-8, through iconv.
#pragma once

#include <iconv.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "io/decoders.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class TextDecoder {
 public:
  static Result<Decoder> open(const std::string& encoding);

  Result<Decoded> operator()(std::span<char> from, std::span<char> to);

 private:
  TextDecoder(iconv_t opened, std::string encoding) : converter_(opened, iconv_close), encoding_(std::move(encoding)) {}

  /// Leaves the converter as it was at first.
  bool reads(std::string bytes, std::string_view expected);

  /// Returns the new size of the text.
  std::size_t restore_ascii(std::span<char> text) const;

  std::shared_ptr<std::remove_pointer_t<iconv_t>> converter_;
  std::string encoding_;
  std::uint64_t offset_ = 0;
  /// This is what iconv makes of the bytes of a backslash and a tilde, where the programs that write such files mean
  /// those two, as in JSON's escapes and in URLs. No other bytes of the encoding give these signs.
  std::array<std::string_view, 2> stand_ins_{};
};

}}}  // namespace widen
