#include "io/decoders.hpp"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

#include "widen/detail/base/bytes.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

class Inflater {
 public:
  explicit Inflater(bool is_gzip) : is_gzip_(is_gzip) { start(); }

  Result<Decoded> operator()(std::span<char> from, std::span<char> to) {
    inflate_state& state = *state_;
    const auto most = [](std::size_t size) {
      return static_cast<std::uint32_t>(std::min<std::size_t>(size, INT32_MAX));
    };
    state.next_in = reinterpret_cast<std::uint8_t*>(from.data());
    state.avail_in = most(from.size());
    state.next_out = reinterpret_cast<std::uint8_t*>(to.data());
    state.avail_out = most(to.size());
    if (from.empty() && is_between_members_) return Decoded{};
    is_between_members_ = false;
    // `isal_inflate` could read the header itself, but forgets its flags if the input ends inside it.
    int code = awaits_header_ ? isal_read_gzip_header(&state, &header_) : ISAL_DECOMP_OK;
    awaits_header_ = code != ISAL_DECOMP_OK;
    if (!awaits_header_) code = isal_inflate(&state);
    if (code < 0) return cannot_unpack(problem_of(code));
    // At the end of a stream it gives back what it has read ahead, which may be of an earlier call.
    const Decoded step{most(from.size()) - std::min(state.avail_in, most(from.size())),
                       most(to.size()) - state.avail_out, state.block_state == ISAL_BLOCK_FINISH};
    if (step.is_whole) start();  // Files may be joined by cat.
    return step;
  }

 private:
  static const char* problem_of(int code) {
    return code == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong"
           : is_among(code, ISAL_INVALID_WRAPPER, ISAL_UNSUPPORTED_METHOD)
               ? "it has no gzip header where one must stand"
               : "a block is damaged";
  }

  void start() {
    isal_inflate_init(state_.get());
    state_->crc_flag = is_gzip_ ? ISAL_GZIP_NO_HDR_VER : ISAL_DEFLATE;
    isal_gzip_header_init(&header_);
    awaits_header_ = is_gzip_;
    is_between_members_ = true;
  }

  bool is_gzip_;
  std::shared_ptr<inflate_state> state_ = std::make_shared<inflate_state>();
  isal_gzip_header header_{};
  bool awaits_header_ = false;
  bool is_between_members_ = true;
};

}  // namespace

Error cannot_unpack(const char* problem) {
  return input_error(errors::corrupt_file,
                     std::string("The file cannot be unpacked: ") + (problem == nullptr ? "out of memory" : problem),
                     "Check that its name matches its compression");
}

Decoder gzip_decoder() { return Inflater(true); }

Decoder deflate_decoder() { return Inflater(false); }

Decoder zstd_decoder() {
  return [context = std::shared_ptr<ZSTD_DCtx>(ZSTD_createDCtx(), ZSTD_freeDCtx)](
             std::span<char> from, std::span<char> to) -> Result<Decoded> {
    if (!context) return cannot_unpack(nullptr);
    ZSTD_inBuffer in{from.data(), from.size(), 0};
    ZSTD_outBuffer out{to.data(), to.size(), 0};
    const std::size_t code = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(code) != 0) return cannot_unpack(ZSTD_getErrorName(code));
    return Decoded{in.pos, out.pos, code == 0};
  };
}

}}}  // namespace widen
