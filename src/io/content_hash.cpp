#include "io/content_hash.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

void ContentHash::add(std::uint64_t offset, std::string_view bytes) {
  for (; offset < file_size_; offset += block_bytes) {
    const std::size_t size = size_at(offset);
    if (bytes.size() < size) return;
    if (lacks(offset)) note(offset, hash_of_block(offset, bytes.substr(0, size)));
    bytes.remove_prefix(size);
  }
}

bool ContentHash::lacks(std::uint64_t offset) const {
  const std::lock_guard lock(mutex_);
  return offset < file_size_ && !is_known_[offset / block_bytes];
}

std::size_t ContentHash::size_at(std::uint64_t offset) const {
  return static_cast<std::size_t>(std::min<std::uint64_t>(block_bytes, file_size_ - offset));
}

std::optional<std::int64_t> ContentHash::of_all() const {
  const std::lock_guard lock(mutex_);
  return missing_ == 0 ? std::optional(static_cast<std::int64_t>(sum_)) : std::nullopt;
}

Result<std::int64_t> ContentHash::complete(const RangeReader& reader, std::uint64_t step) {
  std::string space;
  for (std::uint64_t offset = 0; offset < file_size_; offset += block_bytes) {
    if (!lacks(offset)) continue;
    space.resize(static_cast<std::size_t>(std::min(step, file_size_ - offset)));
    WIDEN_TRY(reader(offset, space));
    add(offset, space);
  }
  return *of_all();
}

void ContentHash::note(std::uint64_t offset, std::uint64_t hash) {
  const std::lock_guard lock(mutex_);
  if (is_known_[offset / block_bytes]) return;
  is_known_[offset / block_bytes] = true;
  sum_ += hash;
  --missing_;
}

std::uint64_t ContentHash::hash_of_block(std::uint64_t offset, std::string_view block) {
  std::array<std::uint64_t, 4> states{1, 2, 3, 4};
  const auto take = [&states](const char* words) {
    states = {stir(states[0], load<std::uint64_t>(words)), stir(states[1], load<std::uint64_t>(words + 8)),
              stir(states[2], load<std::uint64_t>(words + 16)), stir(states[3], load<std::uint64_t>(words + 24))};
  };
  std::uint64_t hash = stir(offset, block.size());
  for (; block.size() >= sizeof states; block.remove_prefix(sizeof states)) take(block.data());
  std::array<char, sizeof states> rest{};
  block.copy(rest.data(), rest.size());
  take(rest.data());
  for (const std::uint64_t state : states) hash = stir(hash, state);
  return hash ^ (hash >> 32U);
}

void BlockGatherer::add(ContentHash& hash, std::uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const std::uint64_t start = offset - offset % ContentHash::block_bytes;
    const std::string_view part = bytes.substr(0, start + ContentHash::block_bytes - offset);
    if (offset == start) block_.clear();
    if (start + block_.size() == offset && hash.lacks(start))
      hash.add(start, part.size() == hash.size_at(start) ? part : block_.append(part));
    offset += part.size();
    bytes.remove_prefix(part.size());
  }
}

RangeReader hashing(RangeReader reader, std::shared_ptr<ContentHash> hash) {
  return [reader = std::move(reader), hash = std::move(hash)](std::uint64_t offset, std::span<char> space) {
    Status read = reader(offset, space);
    if (read) hash->add(offset, {space.data(), space.size()});
    return read;
  };
}

}}}  // namespace widen
