#include "delta/deletion_vectors.hpp"

#include <isa-l/crc.h>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string_view>

#include "delta/file_reader.hpp"
#include "delta/protocol.hpp"
#include "io/locations.hpp"
#include "widen/detail/values/print.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// In Z85, five characters stand for four bytes.
std::optional<std::string> from_z85(std::string_view text) {
  constexpr std::string_view digits =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
  if (text.size() % 5 != 0 || text.find_first_not_of(digits) != std::string_view::npos) return std::nullopt;
  std::string bytes;
  for (; !text.empty(); text.remove_prefix(5)) {
    std::uint64_t word = 0;
    for (const char digit : text.substr(0, 5)) word = word * digits.size() + digits.find(digit);
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

Error damaged_vector(const std::string& file) {
  return input_error(errors::corrupt_file, "A deletion vector is damaged, so it is not known which rows are deleted",
                     "Restore the file from a copy", file);
}

/// In a file the bitmap stands between its size and its CRC-32, which have their highest byte first.
Result<std::string> bitmap_of(const DeltaLog& log, const DeletionVector& vector) {
  WIDEN_ASSIGN(const std::string path, location_of(vector, log.root));
  const auto size = static_cast<std::size_t>(vector.size);
  if (path.empty()) return from_z85(vector.place).value_or("").substr(0, size);
  if (!have_one_storage(path, log.root))
    return unsupported_feature("a deletion vector in another storage (" + cited(path) + ")", true);
  WIDEN_ASSIGN(const std::optional<std::string> whole, log.storage->read(path));
  if (!whole) return no_such_file(path);
  const auto offset = static_cast<std::size_t>(vector.offset.value_or(0));
  const auto word_at = [&](std::size_t at) { return __builtin_bswap32(load<std::uint32_t>(whole->data() + at)); };
  if (offset > whole->size() || size > whole->size() || offset + size + 8 > whole->size() || word_at(offset) != size)
    return damaged_vector(path);
  std::string bitmap = whole->substr(offset + 4, size);
  if (word_at(offset + 4 + size) != crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bitmap.data()), size))
    return damaged_vector(path);
  return bitmap;
}

}  // namespace

Result<std::string> location_of(const DeletionVector& vector, const std::string& root) {
  if (vector.storage_type == "i") return std::string();
  if (vector.storage_type == "p") return location_of(DataFile{vector.place}, root);
  // The last 20 characters are a UUID, and those before them name a folder.
  const std::size_t folder_size = vector.place.size() - std::min<std::size_t>(vector.place.size(), 20);
  const std::optional<std::string> uuid = from_z85(std::string_view(vector.place).substr(folder_size));
  if (vector.storage_type != "u" || !uuid || uuid->size() != 16)
    return damaged_log("has a deletion vector without a place", root);
  return root + "/" + vector.place.substr(0, folder_size) + (folder_size == 0 ? "" : "/") + "deletion_vector_" +
         uuid_text(*uuid) + ".bin";
}

Result<std::vector<bool>> deleted_rows_of(const DeltaLog& log, const DataFile& file) {
  if (!file.deleted || file.deleted->rows == 0) return std::vector<bool>();
  WIDEN_ASSIGN(const std::string bitmap, bitmap_of(log, *file.deleted));
  // Behind a magic number and a count, each bitmap of 32 bits has the upper half of its rows' numbers before it. No
  // data file has so many rows that there would be a second.
  constexpr std::uint32_t magic = 1'681'511'377;
  constexpr std::size_t head = 16;
  const bool is_whole = bitmap.size() > head && load<std::uint32_t>(bitmap.data()) == magic &&
                        load<std::uint64_t>(&bitmap[4]) == 1 && load<std::uint32_t>(&bitmap[12]) == 0;
  WIDEN_ASSIGN(std::vector<bool> deleted, is_whole
                                              ? call_library(log.libraries, Library::arrow, &LibraryCalls::read_bitmap,
                                                             std::string_view(bitmap).substr(head))
                                              : std::vector<bool>());
  const bool fits_file = std::ssize(deleted) <= stored_rows_in(file).value_or(INT64_MAX);
  if (!fits_file || std::count(deleted.begin(), deleted.end(), true) != file.deleted->rows)
    return damaged_vector(location_of(file, log.root));
  return deleted;
}

}}}  // namespace widen
