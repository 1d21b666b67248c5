// A file's bytes as UTF-8 text: read, unpacked by ISA-L or zstd, and converted by iconv.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>

#include "io/input_file.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the bytes that the file had when it was listed, or fails. So two passes see the same, and no value is cut.
Result<ByteStream> file_bytes(const InputFile& file, std::uint64_t offset, std::atomic<std::uint64_t>* counter);

/// Gives the bytes without the compression of a stream, such as gzip.
Result<ByteStream> unpacked_bytes(const InputFile& file, std::atomic<std::uint64_t>* counter);

/// Takes so many bytes from the stream, or all that it has.
Result<std::string> first_bytes(ByteStream& stream, std::size_t most);

struct TextInput {
  ByteStream read;
  bool is_plain = false;  ///< The text is the file's own bytes, so it can be read from any offset.
};

/// With `has_spare_thread`, a large file that is not plain is unpacked and converted on a thread of its own.
Result<TextInput> open_text(const InputFile& file, FileFormat format, const Options& options,
                            std::atomic<std::uint64_t>* counter, bool has_spare_thread = false);

}}}  // namespace widen
