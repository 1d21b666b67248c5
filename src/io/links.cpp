#include "io/links.hpp"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <tuple>
#include <utility>

#include "io/locations.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::string LinkResolver::real_path(const std::string& path) {
  if (!path.starts_with('/')) return path;
  if (std::error_code unknown; std::filesystem::is_symlink(path, unknown)) return canonical_location(path);
  const std::size_t slash = path.rfind('/');
  const auto [folder, is_new] = folders_.try_emplace(path.substr(0, slash));
  if (is_new && slash != 0) folder->second = canonical_location(folder->first);
  return folder->second + path.substr(slash);
}

std::map<std::size_t, std::string> doubles_among(const std::vector<std::string>& paths,
                                                 const std::vector<std::string>& taken) {
  LinkResolver resolver;
  std::vector<std::string> reals;
  reals.reserve(paths.size());
  for (const std::string& path : paths) reals.push_back(resolver.real_path(path));
  if (reals == paths) return {};

  using Rank = std::tuple<bool, bool, std::ptrdiff_t>;
  std::map<std::string, std::pair<Rank, std::string>> best;
  const auto offer = [&](const std::string& path, const std::string& real, bool was_taken) {
    const auto differs = std::mismatch(path.rbegin(), path.rend(), real.rbegin(), real.rend()).first;
    const Rank rank{path == real, was_taken, differs - path.rbegin()};
    const auto [entry, is_new] = best.try_emplace(real, rank, path);
    if (!is_new && rank > entry->second.first) entry->second = {rank, path};
  };
  for (const std::string& path : taken) offer(path, resolver.real_path(path), true);
  for (std::size_t i = 0; i < paths.size(); ++i) offer(paths[i], reals[i], false);
  std::map<std::size_t, std::string> doubles;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (const std::string& kept = best.at(reals[i]).second; kept != paths[i]) doubles.emplace(i, kept);
  }
  return doubles;
}

std::vector<std::string> paths_of(const std::vector<StoredFile>& files) {
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const StoredFile& file : files) paths.push_back(file.path);
  return paths;
}

std::string is_double_of(const std::string& kept) {
  return "passed over, since it leads to the same file as " + printable(kept);
}

}}}  // namespace widen
