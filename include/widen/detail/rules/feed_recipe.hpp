// Which recipe a batch of a feed is read with, and which it leaves behind.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "widen/detail/convert/printed_type.hpp"
#include "widen/detail/rules/awaiting.hpp"
#include "widen/detail/rules/schema_step.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Tells whether the feed lets a column wait for proof. That ends with a change of its type in the midst of a batch.
inline bool awaits_proof(const StepRequest& request, const Options& options) {
  return options.sniff && request.is_stored && widens_types(options) && options.restart_on_evolve &&
         !request.target.keeps_texts;
}

/// Gives the keys of the columns that are STRING now, and had another type before or were given theirs by `retype`.
inline std::set<std::string> columns_turned_text(const Schema& before, const Schema& now) {
  std::set<std::string> typed;
  const auto note_typed = [&](const Field& field, const std::string& name) {
    if (field.type != string) typed.insert(column_key(name));
  };
  for_each_named_scalar(before.fields, std::nullopt, note_typed);
  std::set<std::string> turned;
  const auto note_turned = [&](const Field& field, const std::string& name) {
    if (field.type == string && (typed.contains(column_key(name)) || field.metadata.contains(printed_from_key)))
      turned.insert(column_key(name));
  };
  for_each_named_scalar(now.fields, std::nullopt, note_turned);
  return turned;
}

inline bool names_one_of(const Setting& setting, const std::set<std::string>& columns) {
  return columns.contains(column_key(column_of(setting.name).value_or("")));
}

/// Tells whether the setting is a null marker such as sniffing finds, for one of these columns. Among texts it is a
/// text.
inline bool is_marker_of(const Setting& setting, const std::set<std::string>& columns) {
  return plain_option(setting.name) == "nullValue" && bit_among(null_markers, setting.value) != 0 &&
         names_one_of(setting, columns);
}

/// Sets the feed's recipe, and gives it. The user's options win over those that the table's columns have, and those
/// over the feed's.
inline Result<Recipe> follow_recipes(Options& options, const StepRequest& request,
                                     const std::optional<FeedState>& stored) {
  const StepTarget& target = request.target;
  Recipe recipe = target.committed_recipe.value_or(stored ? stored->recipe : Recipe());
  if (stored && !recipe.empty()) {
    WIDEN_ASSIGN(const Schema hinted,
                 with_hints(target.columns.empty() ? stored->schema : Schema{target.columns}, options));
    const std::set<std::string> texts = columns_turned_text(stored->schema, hinted);
    std::erase_if(recipe, [&](const Setting& setting) {
      return is_marker_of(setting, texts) || (is_memory(setting) && names_one_of(setting, texts));
    });
  }
  if (!request.given) WIDEN_TRY(apply_recipe(options, target.recipe));
  WIDEN_TRY(apply_recipe(options, recipe));
  if (!awaits_proof(request, options)) erase_column_options(options, is_awaited_text);
  // A table's readers would see a column that had only nulls change its type.
  if (!request.given && has_headroom(options) && target.is_only_output) options.drop_field_if_all_null.suggest(true);
  if (recipe.empty()) return recipe;
  WIDEN_TRY(check_options(options));
  WIDEN_TRY(check_spellings(options));
  return recipe;
}

/// The recipe of a feed leaves out what the table's columns add, which RESTORE must be able to take away.
inline Recipe next_recipe(const Options& options, const Recipe& old, const Recipe& of_table) {
  if (!options.sniff && old.empty()) return {};
  Recipe recipe = lasting_part(recipe_of(options));
  const auto is_the_tables = [&](const Setting& setting) {
    return std::any_of(of_table.begin(), of_table.end(), [&](const Setting& own) { return own.name == setting.name; });
  };
  std::erase_if(recipe, is_the_tables);
  std::copy_if(old.begin(), old.end(), std::back_inserter(recipe), is_the_tables);
  return recipe;
}

}}}  // namespace widen
