#include "plugins/avro/header.hpp"

#include <cstddef>
#include <istream>
#include <iterator>
#include <string_view>
#include <utility>

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

constexpr std::string_view avro_magic = "Obj\x01";

}  // namespace

Result<AvroContainer> AvroContainer::open(std::unique_ptr<std::istream> stream) {
  AvroContainer file(std::move(stream));
  std::istream& in = *file.in_;
  if (file.bytes(std::ssize(avro_magic)) != avro_magic) return file.failure("it does not begin as an Avro file does");
  for (std::int64_t count = file.number(); in && count != 0; count = file.number()) {
    if (count < 0) file.number();  // The size of these entries.
    for (; in && count != 0; count += count < 0 ? 1 : -1) {
      const std::string key = file.bytes(file.number());
      file.entries[key] = file.bytes(file.number());
    }
  }
  file.marker_ = file.bytes(avro_marker_size);
  // A file that is cut short is refused before its first row.
  const std::streampos first_block = in.tellg();
  if (in) in.seekg(-avro_marker_size, std::ios::end);
  if (file.bytes(avro_marker_size) != file.marker_ || !in.seekg(first_block))
    return file.failure("it does not end with its sync marker");
  return file;
}

Result<std::optional<AvroBlock>> AvroContainer::next_block() {
  if (in_->tellg() == size_) return std::optional<AvroBlock>();
  AvroBlock block;
  block.rows = number();
  block.bytes = bytes(number());
  if (bytes(avro_marker_size) != marker_ || !*in_ || block.rows < 0)
    return failure("a block does not end with the sync marker");
  return std::optional(std::move(block));
}

AvroContainer::AvroContainer(std::unique_ptr<std::istream> stream)
    : in_(std::move(stream)), size_(in_->seekg(0, std::ios::end).tellg()) {
  in_->seekg(0);
}

std::int64_t AvroContainer::number() {
  std::uint64_t zigzag = 0;
  for (unsigned shift = 0, byte = 0x80; *in_ && shift < 64 && (byte & 0x80U) != 0; shift += 7) {
    byte = static_cast<unsigned>(in_->get());
    zigzag |= std::uint64_t{byte & 0x7FU} << shift;
  }
  return static_cast<std::int64_t>((zigzag >> 1U) ^ (0 - (zigzag & 1U)));
}

std::string AvroContainer::bytes(std::int64_t count) {
  if (count < 0 || count > size_) in_->setstate(std::ios::failbit);
  std::string text(*in_ ? static_cast<std::size_t>(count) : 0, '\0');
  in_->read(text.data(), static_cast<std::streamsize>(text.size()));
  return text;
}

}}}  // namespace widen
