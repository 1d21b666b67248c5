#include "read/column_recipes.hpp"

#include <algorithm>
#include <iterator>

#include "io/option_groups.hpp"
#include "io/recipe_json.hpp"
#include "widen/adapters/options.hpp"
#include "widen/detail/rules/schema_step.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<Recipe> recipe_in(const std::vector<Field>& columns) {
  Recipe all;
  for (const Field& column : columns) {
    if (!column.metadata.contains(column_recipe_key)) continue;
    WIDEN_ASSIGN(const Recipe own, parse_recipe(json_text_value(column.metadata.at(column_recipe_key))));
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

void keep_recipe_in(std::vector<Field>& columns, const Recipe& recipe) {
  for (Field& column : columns) {
    const std::string key = column_key(column.name);
    Recipe own;
    std::copy_if(recipe.begin(), recipe.end(), std::back_inserter(own), [&](const Setting& setting) {
      const std::string named = column_key(column_of(setting.name).value_or(""));
      if (named.starts_with(key + ".")) return true;
      return plain_option(setting.name) == "rename" ? fold_case(setting.value) == fold_case(column.name) : named == key;
    });
    column.metadata.erase(column_recipe_key);
    if (!own.empty()) column.metadata[column_recipe_key] = json_string(to_json(own));
  }
}

Status name_declared_fields(Options& options, const std::vector<Field>& fields,
                            const std::optional<std::string>& parent) {
  for (const Field& field : fields) {
    const std::string name = dotted(parent, field.name);
    WIDEN_TRY(name_declared_fields(options, field.type.fields, name));
    if (!field.declared || field.type.is_nested()) continue;
    for (const Setting& setting : recipe_of(options)) {
      if (column_of(setting.name) || !values_of(options_of_column(options, name), setting.name).empty()) continue;
      // An option that is no spelling of values cannot name a column.
      if (Options tried; set_option(tried, setting.name, setting.value, options_in({"Values"})))
        WIDEN_TRY(set_option(options, option_for(setting.name, name), setting.value));
    }
  }
  return {};
}

}}}  // namespace widen
