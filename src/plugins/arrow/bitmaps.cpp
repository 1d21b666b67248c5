#include "plugins/arrow/bitmaps.hpp"

#include <cstdint>
#include <memory>

#include "widen/detail/base/errors.hpp"

#ifdef WIDEN_HAS_ROARING
#include <roaring/roaring.h>
#endif

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

#ifdef WIDEN_HAS_ROARING

Result<std::vector<bool>> read_roaring_bitmap(std::string_view bytes) {
  const auto release = [](roaring_bitmap_t* owned) { roaring_bitmap_free(owned); };
  const std::unique_ptr<roaring_bitmap_t, decltype(release)> bitmap(
      roaring_bitmap_portable_deserialize_safe(bytes.data(), bytes.size()));
  std::vector<bool> bits;
  const auto set = [](std::uint32_t position, void* all) {
    auto& so_far = *static_cast<std::vector<bool>*>(all);
    // The positions of a damaged bitmap may not ascend.
    if (position < so_far.size()) return false;
    so_far.resize(position);
    so_far.push_back(true);
    return true;
  };
  return bitmap && roaring_iterate(bitmap.get(), set, &bits) ? bits : std::vector<bool>();
}

#else

Result<std::vector<bool>> read_roaring_bitmap(std::string_view /*bytes*/) {
  return usage_error(errors::missing_feature,
                     "The table has deletion vectors, and this widen was built without CRoaring",
                     "Install CRoaring (libroaring-dev on Debian), and build widen again");
}

#endif

}}}  // namespace widen
