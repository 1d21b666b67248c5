// Unpacks the blocks of an Avro file.
#pragma once

#include <avro.h>

#include <span>
#include <string>
#include <string_view>

#include "io/decoders.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error avro_failure();

/// A value that the library reads into, again and again.
class AvroValue {
 public:
  AvroValue() = default;
  AvroValue(const AvroValue&) = delete;
  AvroValue& operator=(const AvroValue&) = delete;
  ~AvroValue();

  avro_value_t value{};

  Status make(const std::string& schema_json);

 private:
  avro_value_iface_t* class_ = nullptr;
};

class AvroCodec {
 public:
  static Result<AvroCodec> named(const std::string& name);

  Result<std::string> unpack(std::string block) const;

 private:
  static Error too_large();

  Result<std::string> decode(std::span<char> from) const;

  /// Avro puts the CRC-32 of the unpacked bytes behind the packed ones, with its highest byte first.
  static Result<std::string> unpack_snappy(std::string_view block);

  std::string name_;
  Decoder decoder_;
};

}}}  // namespace widen
