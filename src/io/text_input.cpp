#include "io/text_input.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/archives.hpp"
#include "io/file_encoding.hpp"
#include "io/libraries.hpp"
#include "io/read_ahead.hpp"
#include "io/sheet_lines.hpp"
#include "io/text_decoder.hpp"
#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/parse/xml_prolog.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

class DecodedStream {
 public:
  DecodedStream(ByteStream source, Decoder decoder) : source_(std::move(source)), decoder_(std::move(decoder)) {}

  /// A decoder needs room for a whole character, so a small space is filled from a buffer.
  Result<std::size_t> operator()(std::span<char> space) {
    if (ready_.empty() && space.size() >= least_space) return decode(space);
    if (ready_.empty()) {
      std::array<char, least_space> few{};
      WIDEN_ASSIGN(const std::size_t made, decode(few));
      ready_.assign(few.data(), made);
    }
    const std::size_t size = ready_.copy(space.data(), space.size());
    ready_.erase(0, size);
    return size;
  }

 private:
  static constexpr std::size_t least_space = 64;
  static constexpr std::size_t chunk = std::size_t{64} << 10U;

  Result<std::size_t> decode(std::span<char> space) {
    while (true) {
      const std::span<char> raw(raw_.data() + raw_begin_, raw_end_ - raw_begin_);
      WIDEN_ASSIGN(const Decoded step, decoder_(has_ended_ ? std::span<char>() : raw, space));
      raw_begin_ += step.used;
      is_whole_ = step.is_whole || (is_whole_ && step.used + step.made == 0);
      if (step.made != 0) return step.made;
      if (step.used != 0) continue;
      if (has_ended_) return 0;
      std::memmove(raw_.data(), raw_.data() + raw_begin_, raw_end_ -= raw_begin_);
      raw_begin_ = 0;
      WIDEN_ASSIGN(const std::size_t size, source_(std::span(raw_).subspan(raw_end_)));
      has_ended_ = size == 0 && is_whole_ && raw_end_ == 0;
      if (size == 0 && !has_ended_)
        return input_error(errors::truncated_file, "The file ends inside a compressed block or a character",
                           "Get the whole file");
      raw_end_ += size;
    }
  }

  ByteStream source_;
  Decoder decoder_;
  std::vector<char> raw_ = std::vector<char>(chunk);
  std::size_t raw_begin_ = 0;
  std::size_t raw_end_ = 0;
  std::string ready_;
  bool is_whole_ = true;
  bool has_ended_ = false;
};

/// Gives the first bytes, and leaves them in the stream too.
Result<std::string> peek(ByteStream& stream) {
  constexpr std::size_t needed = 256;
  // A small file takes one read this way, as it would without the look.
  std::array<char, std::size_t{16} << 10U> first;
  std::size_t filled = 0;
  for (std::size_t got = 1; got != 0 && filled < needed; filled += got) {
    WIDEN_ASSIGN(const std::size_t size, stream(std::span(first).subspan(filled)));
    got = size;
  }
  stream = [rest = std::move(stream),
            head = std::string(first.data(), filled)](std::span<char> space) mutable -> Result<std::size_t> {
    if (head.empty()) return rest(space);
    const std::size_t size = head.copy(space.data(), space.size());
    head.erase(0, size);
    return size;
  };
  return std::string(first.data(), std::min(filled, needed));
}

}  // namespace

Result<ByteStream> file_bytes(const InputFile& file, std::uint64_t offset, std::atomic<std::uint64_t>* counter) {
  std::shared_ptr<const Descriptor> descriptor = file.opened;
  if (!descriptor && !file.read_at) {
    WIDEN_ASSIGN(Descriptor opened, Descriptor::open(file.local_path()));
    descriptor = std::make_shared<Descriptor>(std::move(opened));
  }
  return ByteStream([descriptor, &file, offset, counter,
                     blocks = BlockGatherer()](std::span<char> space) mutable -> Result<std::size_t> {
    if (!file.is_stream) space = space.first(std::min<std::uint64_t>(space.size(), file.source.size - offset));
    if (space.empty()) return 0;
    WIDEN_ASSIGN(const std::size_t size,
                 !descriptor
                     ? file.read_at(space, offset)
                     : descriptor->read(space, file.is_stream ? std::nullopt : std::optional(file.start + offset)));
    if (file.listed) WIDEN_TRY(file.listed->check(*descriptor));
    if (size == 0 && !file.is_stream)
      return input_error(errors::file_changed, "The file shrank while it was read", "Read it when it is complete");
    if (file.content) blocks.add(*file.content, offset, {space.data(), size});
    offset += size;
    if (counter != nullptr) counter->fetch_add(size, std::memory_order_relaxed);
    return size;
  });
}

Result<ByteStream> unpacked_bytes(const InputFile& file, std::atomic<std::uint64_t>* counter) {
  WIDEN_ASSIGN(ByteStream bytes, file_bytes(file, 0, counter));
  if (file.compression == Compression::none) return bytes;
  if (!is_among(file.compression, Compression::gzip, Compression::zstd))
    return call_library(file.libraries, Library::archive, &LibraryCalls::unpack, std::move(bytes), file.compression);
  return ByteStream(
      DecodedStream(std::move(bytes), file.compression == Compression::gzip ? gzip_decoder() : zstd_decoder()));
}

Result<std::string> first_bytes(ByteStream& stream, std::size_t most) {
  std::string bytes(most, '\0');
  std::size_t filled = 0;
  for (Result<std::size_t> got = 1; *got != 0 && filled < most; filled += *got)
    WIDEN_TRY(got = stream(std::span(bytes).subspan(filled)));
  bytes.resize(filled);
  return bytes;
}

Result<TextInput> open_text(const InputFile& file, FileFormat format, const Options& options,
                            std::atomic<std::uint64_t>* counter, bool has_spare_thread) {
  // A read of a pipe may never end.
  const bool reads_ahead = has_spare_thread && !file.is_stream && file.likely_text_size() > std::uint64_t{1} << 20U;
  if (file.is_workbook) {
    WIDEN_ASSIGN(ByteStream lines, open_sheet(file, options, counter, reads_ahead));
    return TextInput{reads_ahead ? read_ahead(std::move(lines)) : std::move(lines)};
  }
  Result<ByteStream> stream = file.is_archive() ? open_only_member(file, counter) : unpacked_bytes(file, counter);
  WIDEN_TRY(stream);
  WIDEN_ASSIGN(const std::string head, peek(*stream));
  WIDEN_ASSIGN(std::string encoding, given_encoding(file.source.name, options));
  if (const std::string_view marked = encoding_by_mark(head); !marked.empty()) encoding = marked;
  if (encoding.empty() && format == FileFormat::xml) encoding = declared_xml_encoding(head);
  if (is_utf8_name(encoding) && file.compression == Compression::none)
    return TextInput{*std::move(stream), !file.is_stream};
  if (!is_utf8_name(encoding)) {
    WIDEN_TRY(check_not_packed(head));
    WIDEN_ASSIGN(Decoder decoder, TextDecoder::open(encoding));
    *stream = DecodedStream(std::move(*stream), std::move(decoder));
  }
  return TextInput{reads_ahead ? read_ahead(*std::move(stream)) : *std::move(stream)};
}

}}}  // namespace widen
