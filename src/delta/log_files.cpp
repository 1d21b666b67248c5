#include "delta/log_files.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <utility>

#include "io/locations.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Tells whether it is `VERSION.checkpoint.UUID.json` or `.parquet`, as under the feature v2Checkpoint.
bool is_named_by_uuid(std::string_view name) {
  constexpr std::string_view middle = ".checkpoint.";
  constexpr std::size_t uuid_size = 36;
  if (name.size() < version_digits + middle.size() + uuid_size || !name.substr(version_digits).starts_with(middle))
    return false;
  name.remove_prefix(version_digits + middle.size() + uuid_size);
  return name == ".json" || name == ".parquet";
}

/// Tells how many files the checkpoint has that this name belongs to; 0 if it is of none that widen reads.
std::int64_t checkpoint_parts(std::string_view name) {
  name.remove_prefix(version_digits);
  if (name == ".checkpoint.parquet") return 1;
  const bool is_part = name.size() == 41 && name.starts_with(".checkpoint.") && name.ends_with(".parquet");
  return is_part ? std::max<std::int64_t>(number_at(name, 23, 10), 0) : 0;
}

}  // namespace

std::int64_t number_at(std::string_view name, std::size_t at, std::size_t size) {
  std::int64_t number = -1;
  const bool is_whole =
      name.size() >= at + size && std::from_chars(&name[at], &name[at] + size, number).ptr == &name[at] + size;
  return is_whole ? number : -1;
}

Result<LogFiles> LogFiles::list(Storage& storage, const std::string& folder) {
  // Spark keeps a checksum, `.NAME.crc`, beside each file.
  const auto own_name = [](std::string_view name) { return name.substr(name.starts_with('.') ? 1 : 0); };
  WIDEN_ASSIGN(const std::vector<StoredFile> entries, storage.list(folder, [&](std::string_view name) {
    return name.find('/') == std::string_view::npos && number_at(own_name(name), 0, version_digits) >= 0;
  }));
  LogFiles found;
  std::map<std::pair<std::int64_t, std::int64_t>, std::vector<std::string>> parts;
  for (const StoredFile& entry : entries) {
    const std::string_view name = base_name(entry.path);
    const std::int64_t version = number_at(own_name(name), 0, version_digits);
    found.all.emplace(version, entry.path);
    if (name.substr(version_digits) == ".json") found.commits[version] = entry.modified_micros / 1000;
    if (is_named_by_uuid(name)) found.checkpoints.try_emplace(version, std::vector{entry.path});
    if (checkpoint_parts(name) != 0) parts[{version, checkpoint_parts(name)}].push_back(entry.path);
  }
  for (auto& [key, paths] : parts) {
    if (std::ssize(paths) == key.second) found.checkpoints.try_emplace(key.first, std::move(paths));
  }
  return found;
}

std::int64_t LogFiles::first_needed(std::int64_t since_millis) const {
  std::int64_t first = -1;
  for (const auto& [version, millis] : commits) {
    if (millis > since_millis) break;
    if (checkpoints.contains(version)) first = version;
  }
  return first;
}

}}}  // namespace widen
