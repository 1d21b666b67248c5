#include "read/spill_file.hpp"

#include <sys/statvfs.h>
#include <array>
#include <utility>

#include "io/input_file.hpp"
#include "io/local_storage.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// This stands before the buffers of each array.
struct SpilledSizes {
  std::uint64_t rows;
  std::uint64_t truths;
  std::uint64_t values;
  std::uint64_t offsets;
  std::uint64_t has_signless_zero;
};

}  // namespace

Result<std::uint64_t> SpillFile::write(const Array& array) {
  const std::lock_guard lock(mutex_);
  WIDEN_TRY(status_);
  if (!file_) {
    WIDEN_ASSIGN(Descriptor made, unnamed_file());
    file_.emplace(std::move(made));
  }
  struct statvfs disk {};
  if (::fstatvfs(file_->number(), &disk) != 0) return io_error("write it", "a temporary file");
  if (std::uint64_t{disk.f_bavail} * disk.f_frsize < size_ + 2 * array.bytes())
    return io_error("write it", "a temporary file", std::make_error_code(std::errc::no_space_on_device));
  const std::uint64_t offset = size_;
  WIDEN_TRY(status_ = append(array));
  return offset;
}

Status SpillFile::append(const Array& array) {
  const SpilledSizes sizes{array.size(), array.truths.size(), array.values.size(), array.offsets.size(),
                           array.has_signless_zero ? 1U : 0U};
  const std::array<std::pair<const void*, std::size_t>, 5> parts{
      {{&sizes, sizeof sizes},
       {array.validity.data(), array.validity.bytes()},
       {array.truths.data(), array.truths.bytes()},
       {array.values.data(), sizes.values},
       {array.offsets.data(), sizes.offsets * sizeof(std::int32_t)}}};
  for (const auto& [bytes, size] : parts) {
    WIDEN_TRY(file_->write({static_cast<const char*>(bytes), size}));
    size_ += size;
  }
  for (const Array& child : array.children) WIDEN_TRY(append(child));
  return {};
}

Status SpillFile::read(std::uint64_t offset, Array& array) const { return fill(offset, array); }

Status SpillFile::fill(std::uint64_t& offset, Array& array) const {
  const auto read_into = [&](void* bytes, std::size_t size) {
    return read_exactly(*file_, "a temporary file", std::exchange(offset, offset + size),
                        {static_cast<char*>(bytes), size});
  };
  SpilledSizes sizes{};
  WIDEN_TRY(read_into(&sizes, sizeof sizes));
  array.has_signless_zero = sizes.has_signless_zero != 0;
  array.validity.append_zeros(sizes.rows);
  array.truths.append_zeros(sizes.truths);
  array.offsets.clear();
  WIDEN_TRY(read_into(array.validity.data(), array.validity.bytes()));
  WIDEN_TRY(read_into(array.truths.data(), array.truths.bytes()));
  WIDEN_TRY(read_into(array.values.extend(sizes.values), sizes.values));
  WIDEN_TRY(read_into(array.offsets.extend(sizes.offsets), sizes.offsets * sizeof(std::int32_t)));
  for (Array& child : array.children) WIDEN_TRY(fill(offset, child));
  return {};
}

}}}  // namespace widen
