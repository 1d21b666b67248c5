// Finds the paths of a listing that lead, through symbolic links, to the file of another path.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "widen/adapters/file_source.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Resolves each folder once, so that a file that is no link costs one call of the system.
class LinkResolver {
 public:
  /// A path that is not local, or cannot be resolved, stands for itself.
  std::string real_path(const std::string& path);

 private:
  std::map<std::string, std::string> folders_;
};

/// Gives the position of each of the absolute `paths` that would give the rows of another, and that other path. Of the
/// paths to one file, the one that counts is the file's own, else one that was `taken` before, else the one most like
/// its own.
std::map<std::size_t, std::string> doubles_among(const std::vector<std::string>& paths,
                                                 const std::vector<std::string>& taken = {});

std::vector<std::string> paths_of(const std::vector<StoredFile>& files);

std::string is_double_of(const std::string& kept);

/// Takes out the items at the positions of the doubles.
template <class Item>
void erase_doubles(std::vector<Item>& items, const std::map<std::size_t, std::string>& doubles) {
  std::erase_if(items, [&, first = items.data()](const Item& item) {
    return doubles.contains(static_cast<std::size_t>(&item - first));
  });
}

}}}  // namespace widen
