// What a loader's table and its reader tell each other about a feed during one commit.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The recipe of a feed is a property of its table, so that it is committed with the rows and restored with them.
struct FeedCommit {
  // The table sets these before it asks for the rows of a loader's batch.
  bool is_open = false;
  std::string table;
  std::map<std::string, std::string> properties;
  bool can_retype = false;

  // The reader sets these.
  std::string key;
  Recipe recipe;
  std::string proved_columns;  ///< This is DDL for `retype`, or empty.

  std::uint64_t replaced_rows = 0;  ///< The table sets this once it has the rows, if it has a key.
};

/// Gives the property that has the recipe of the feed with this schema location.
std::string feed_recipe_key(const std::string& table, const std::string& schema_location);

/// Gives none if the table has not got that property.
Result<std::optional<Recipe>> committed_recipe(const std::map<std::string, std::string>& properties,
                                               const std::string& key);

}}}  // namespace widen
