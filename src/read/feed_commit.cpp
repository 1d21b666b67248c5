
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "io/locations.hpp"
#include "read/feed_commit.hpp"
#include "read/schema_store.hpp"
#include "widen/adapters/options.hpp"
#include "widen/detail/base/hash.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::string feed_recipe_key(const std::string& table, const std::string& schema_location) {
  const std::string root = canonical_location(table);
  const std::string location = canonical_location(schema_location);
  if (location == own_schema_location(root)) return "widen.recipe.feed";
  // A location inside the table moves with it, so it is known without the table's path.
  return "widen.recipe.feed." +
         std::to_string(stable_hash(is_below(location, root) ? location.substr(root.size()) : location));
}

Result<std::optional<Recipe>> committed_recipe(const std::map<std::string, std::string>& properties,
                                               const std::string& key) {
  const auto found = properties.find(key);
  if (found == properties.end()) return std::optional<Recipe>();
  WIDEN_ASSIGN(Recipe recipe, parse_recipe(found->second));
  return std::optional(std::move(recipe));
}

}}}  // namespace widen
