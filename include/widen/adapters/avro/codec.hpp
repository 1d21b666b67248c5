// Unpacks the blocks of an Avro file.
#pragma once

#include <avro.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>

#include "widen/adapters/avro/header.hpp"
#include "widen/adapters/io/decoders.hpp"
#include "widen/base/option_checks.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline Error avro_failure() { return corrupt_file(printable(avro_strerror())); }

/// A value that the library reads into, again and again.
class AvroValue {
 public:
  AvroValue() = default;
  AvroValue(const AvroValue&) = delete;
  AvroValue& operator=(const AvroValue&) = delete;
  ~AvroValue() {
    if (value.self != nullptr) avro_value_decref(&value);
    if (class_ != nullptr) avro_value_iface_decref(class_);
  }

  avro_value_t value{};

  Status make(const std::string& schema_json) {
    avro_schema_t schema = nullptr;
    if (avro_schema_from_json_length(schema_json.data(), schema_json.size(), &schema) != 0) return avro_failure();
    class_ = avro_generic_class_from_schema(schema);
    avro_schema_decref(schema);
    return class_ == nullptr || avro_generic_value_new(class_, &value) != 0 ? avro_failure() : Status();
  }

 private:
  avro_value_iface_t* class_ = nullptr;
};

class AvroCodec {
 public:
  static Result<AvroCodec> named(const std::string& name) {
    AvroCodec codec;
    codec.name_ = name.empty() ? "null" : name;
    if (name == "deflate") codec.decoder_ = deflate_decoder();
    if (name == "zstandard") codec.decoder_ = zstd_decoder();
    if (codec.decoder_ || codec.name_ == "null" || name == "snappy") return codec;
    return input_error(errors::unsupported_codec,
                       "The file has the codec " + cited(name) + ", which widen does not read",
                       "Write it with deflate, snappy or zstandard");
  }

  Result<std::string> unpack(std::string block) const {
    if (block.empty() || name_ == "null") return block;
    return decoder_ ? decode(block) : unpack_snappy(block);
  }

 private:
  static Error too_large() {
    return corrupt_file("a block has more than " + std::to_string(largest_record) + " bytes");
  }

  Result<std::string> decode(std::span<char> from) const {
    std::string out;
    for (std::size_t made = 0; made <= largest_record;) {
      if (made == out.size()) out.resize(std::min<std::size_t>(2 * made + 4 * from.size() + 1, largest_record + 1));
      const Result<Decoded> step = decoder_(from, std::span(out).subspan(made));
      WIDEN_TRY(step);
      from = from.subspan(step->used);
      made += step->made;
      // Python's writers leave a part of zlib's checksum, which has four bytes, behind the deflated ones.
      if (step->is_whole && from.size() <= (name_ == "deflate" ? 4U : 0U)) return out.substr(0, made);
      if (step->used + step->made == 0) return corrupt_file("a block is cut short");
    }
    return too_large();
  }

  static std::string sized(std::string_view bytes) {
    std::string out;
    std::uint64_t zigzag = 2 * bytes.size();
    for (; zigzag >= 0x80; zigzag >>= 7U) out += static_cast<char>(zigzag | 0x80U);
    return (out += static_cast<char>(zigzag)).append(bytes);
  }

  /// The library has snappy and its checksum, but only behind its reader of files. So it gets a file of this one block,
  /// whose one row is declared to be all its bytes.
  static Result<std::string> unpack_snappy(const std::string& block) {
    // Snappy begins with the unpacked size, seven bits to a byte.
    std::uint64_t size = 0;
    for (std::size_t at = 0; at < std::min<std::size_t>(block.size(), 5); ++at) {
      size |= std::uint64_t{static_cast<unsigned char>(block[at]) & 0x7FU} << (7 * at);
      if (is_ascii(block[at])) break;
    }
    if (size == 0) return std::string();
    if (size > largest_record) return too_large();
    if (block.size() <= 4) return corrupt_file("a block is cut short");
    const std::string schema = R"({"type":"fixed","name":"block","size":)" + std::to_string(size) + "}";
    const std::string marker(avro_marker_size, '\0');
    // Counts are doubled: two entries, their end, and one row.
    std::string file = std::string(avro_magic) + '\4' + sized("avro.schema") + sized(schema) + sized("avro.codec") +
                       sized("snappy") + '\0' + marker + '\2' + sized(block) + marker;
    const auto close = [](FILE* stream) { std::fclose(stream); };
    const std::unique_ptr<FILE, decltype(close)> stream(::fmemopen(file.data(), file.size(), "r"), close);
    if (!stream) return io_error("read it", "");
    AvroValue row;
    WIDEN_TRY(row.make(schema));
    avro_file_reader_t reader = nullptr;
    if (avro_file_reader_fp(stream.get(), "a block", 0, &reader) != 0) return avro_failure();
    const void* bytes = nullptr;
    const bool is_read =
        avro_file_reader_read_value(reader, &row.value) == 0 && avro_value_get_fixed(&row.value, &bytes, nullptr) == 0;
    avro_file_reader_close(reader);
    if (!is_read) return avro_failure();
    return std::string(static_cast<const char*>(bytes), size);
  }

  std::string name_;
  Decoder decoder_;
};

}}}  // namespace widen
