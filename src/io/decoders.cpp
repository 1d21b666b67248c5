#include "io/decoders.hpp"

#include <zlib.h>
#include <zstd.h>

#include <memory>
#include <string>

#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

Decoder zlib_decoder(int window_bits) {
  const std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* ended) {
    inflateEnd(ended);
    delete ended;
  });
  const int started = inflateInit2(stream.get(), window_bits);
  return [stream, started](std::span<char> from, std::span<char> to) -> Result<Decoded> {
    if (started != Z_OK) return cannot_unpack(stream->msg);
    stream->next_in = reinterpret_cast<Bytef*>(from.data());
    stream->avail_in = static_cast<uInt>(from.size());
    stream->next_out = reinterpret_cast<Bytef*>(to.data());
    stream->avail_out = static_cast<uInt>(to.size());
    const int code = inflate(stream.get(), Z_NO_FLUSH);
    if (code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR) return cannot_unpack(stream->msg);
    if (code == Z_STREAM_END) inflateReset(stream.get());  // Files may be joined by cat.
    return Decoded{from.size() - stream->avail_in, to.size() - stream->avail_out, code == Z_STREAM_END};
  };
}

}  // namespace

Error cannot_unpack(const char* problem) {
  return input_error(errors::corrupt_file,
                     std::string("The file cannot be unpacked: ") + (problem == nullptr ? "out of memory" : problem),
                     "Check that its name matches its compression");
}

Decoder gzip_decoder() { return zlib_decoder(MAX_WBITS + 16); }

Decoder deflate_decoder() { return zlib_decoder(-MAX_WBITS); }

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
