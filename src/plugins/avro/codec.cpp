#include "plugins/avro/codec.hpp"

#include <isa-l/crc.h>
#include <snappy-c.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "io/libraries.hpp"
#include "widen/detail/base/option_checks.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error avro_failure() { return corrupt_file(printable(avro_strerror())); }

AvroValue::~AvroValue() {
  if (value.self != nullptr) avro_value_decref(&value);
  if (class_ != nullptr) avro_value_iface_decref(class_);
}

Status AvroValue::make(const std::string& schema_json) {
  avro_schema_t schema = nullptr;
  if (avro_schema_from_json_length(schema_json.data(), schema_json.size(), &schema) != 0) return avro_failure();
  class_ = avro_generic_class_from_schema(schema);
  avro_schema_decref(schema);
  return class_ == nullptr || avro_generic_value_new(class_, &value) != 0 ? avro_failure() : Status();
}

Result<AvroCodec> AvroCodec::named(const std::string& name) {
  AvroCodec codec;
  codec.name_ = name.empty() ? "null" : name;
  if (name == "deflate") codec.decoder_ = deflate_decoder();
  if (name == "zstandard") codec.decoder_ = zstd_decoder();
  if (codec.decoder_ || codec.name_ == "null" || name == "snappy") return codec;
  return input_error(errors::unsupported_codec, "The file has the codec " + cited(name) + ", which widen does not read",
                     "Write it with deflate, snappy or zstandard");
}

Result<std::string> AvroCodec::unpack(std::string block) const {
  if (block.empty() || name_ == "null") return block;
  return decoder_ ? decode(block) : unpack_snappy(block);
}

Error AvroCodec::too_large() {
  return corrupt_file("a block has more than " + std::to_string(largest_record) + " bytes");
}

Result<std::string> AvroCodec::decode(std::span<char> from) const {
  std::string out;
  for (std::size_t made = 0; made <= largest_record;) {
    if (made == out.size()) out.resize(std::min<std::size_t>(2 * made + 4 * from.size() + 1, largest_record + 1));
    WIDEN_ASSIGN(const Decoded step, decoder_(from, std::span(out).subspan(made)));
    from = from.subspan(step.used);
    made += step.made;
    // Python's writers leave a part of zlib's checksum, which has four bytes, behind the deflated ones.
    if (step.is_whole && from.size() <= (name_ == "deflate" ? 4U : 0U)) return out.substr(0, made);
    if (step.used + step.made == 0) return corrupt_file("a block is cut short");
  }
  return too_large();
}

Result<std::string> AvroCodec::unpack_snappy(std::string_view block) {
  const std::string_view packed = block.substr(0, block.size() - std::min(block.size(), sizeof(std::uint32_t)));
  std::size_t size = 0;
  if (snappy_uncompressed_length(packed.data(), packed.size(), &size) != SNAPPY_OK)
    return corrupt_file("a block is cut short");
  if (size > largest_record) return too_large();
  std::string out(size, '\0');
  const bool is_sound = snappy_uncompress(packed.data(), packed.size(), out.data(), &size) == SNAPPY_OK &&
                        crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(out.data()), size) ==
                            __builtin_bswap32(load<std::uint32_t>(&block[packed.size()]));
  if (!is_sound) return corrupt_file("a block is damaged");
  return out;
}

}}}  // namespace widen
