#include "io/text_decoder.hpp"

#include <algorithm>
#include <cerrno>

#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<Decoder> TextDecoder::open(const std::string& encoding) {
  iconv_t opened = encoding.find('/') == std::string::npos ? iconv_open("UTF-8", encoding.c_str()) : nullptr;
  if (opened == nullptr || reinterpret_cast<std::intptr_t>(opened) == -1) {
    return usage_error(errors::unsupported_encoding, "The encoding " + cited(encoding) + " is not known",
                       "Give encoding a name from iconv -l");
  }
  TextDecoder decoder(opened, encoding);
  // These are the signs of the yen and the overline, and of the won. The letter behind them tells Shift_JIS and Johab
  // from the old national sets that do mean these signs.
  if (decoder.reads("\\~\x82\xA0", "\xC2\xA5\xE2\x80\xBE\xE3\x81\x82"))
    decoder.stand_ins_ = {"\xC2\xA5", "\xE2\x80\xBE"};
  if (decoder.reads("\\\x88\x61", "\xE2\x82\xA9\xEA\xB0\x80")) decoder.stand_ins_ = {"\xE2\x82\xA9", ""};
  return Decoder(std::move(decoder));
}

Result<Decoded> TextDecoder::operator()(std::span<char> from, std::span<char> to) {
  char* in = from.data();
  char* out = to.data();
  std::size_t in_left = from.size();
  std::size_t out_left = to.size();
  // A null input flushes: CP1258 and others hold a letter back, in case an accent follows.
  const bool failed = iconv(converter_.get(), &in, &in_left, &out, &out_left) == SIZE_MAX && errno == EILSEQ;
  offset_ += from.size() - in_left;
  if (!failed) return Decoded{from.size() - in_left, restore_ascii(to.first(to.size() - out_left))};
  return input_error(errors::invalid_encoding,
                     "Byte " + std::to_string(offset_ + 1) + " is not " + printable(encoding_), "Check encoding");
}

bool TextDecoder::reads(std::string bytes, std::string_view expected) {
  std::array<char, 32> text{};
  const Result<Decoded> step = (*this)(bytes, text);
  iconv(converter_.get(), nullptr, nullptr, nullptr, nullptr);
  offset_ = 0;
  return step && std::string_view(text.data(), step->made) == expected;
}

std::size_t TextDecoder::restore_ascii(std::span<char> text) const {
  if (stand_ins_[0].empty()) return text.size();
  std::size_t size = 0;
  for (std::string_view rest(text.data(), text.size()); !rest.empty();) {
    const auto found = std::find_if(stand_ins_.begin(), stand_ins_.end(), [&](std::string_view sign) {
      return !sign.empty() && rest[0] == sign[0] && rest.starts_with(sign);
    });
    text[size++] = found == stand_ins_.end() ? rest[0] : "\\~"[found - stand_ins_.begin()];
    rest.remove_prefix(found == stand_ins_.end() ? 1 : found->size());
  }
  return size;
}

}}}  // namespace widen
