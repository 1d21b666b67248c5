#include "io/recipe_json.hpp"

#include <utility>
#include <vector>

#include "widen/adapters/options.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/option_setting.hpp"
#include "widen/detail/base/recipe_format.hpp"
#include "widen/detail/base/simdjson.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

namespace {

/// No message shows a value, since most are secret.
Status add_credentials(simdjson::dom::element json, Recipe& recipe) {
  const Error wrong = usage_error(errors::invalid_recipe, "The credentials are no objects of texts",
                                  R"(Write them as "credentials": {"NAME": {"azure.sasToken": "..."}})");
  simdjson::dom::object credentials;
  if (json.get(credentials) != simdjson::SUCCESS) return wrong;
  for (const auto credential : credentials) {
    simdjson::dom::object options;
    if (credential.value.get(options) != simdjson::SUCCESS) return wrong;
    for (const auto option : options) {
      std::string_view text;
      if (option.value.get(text) != simdjson::SUCCESS) return wrong;
      recipe.push_back(
          {std::string(credential_prefix).append(credential.key).append("].").append(option.key), std::string(text)});
    }
  }
  return {};
}

}  // namespace

Recipe with_lists_joined(Recipe settings) {
  Recipe joined;
  for (Setting& setting : settings) {
    const std::string name = fold_case(without_prefixes(setting.name));
    const bool is_list = name == "key" || name == "partitionby" || name == "partitioncolumns";
    if (is_list && !joined.empty() && joined.back().name == setting.name) {
      joined.back().value += "," + setting.value;
    } else {
      joined.push_back(std::move(setting));
    }
  }
  return joined;
}

std::string json_text_value(const std::string& json) {
  simdjson::dom::parser parser;
  std::string_view text;
  return parser.parse(json).get(text) == simdjson::SUCCESS ? std::string(text) : json;
}

}  // namespace detail

Result<Recipe> parse_recipe(std::string_view json) {
  const auto refuse = [](const std::string& problem) {
    return detail::usage_error(
        errors::invalid_recipe, problem,
        R"(Give a JSON object of options, such as {"header": false, "nullValue[age]": ["NA", "-"]})");
  };
  if (json.starts_with(detail::byte_order_mark)) json.remove_prefix(detail::byte_order_mark.size());
  simdjson::dom::parser parser;
  simdjson::dom::object members;
  const simdjson::padded_string padded(json);
  if (parser.parse(padded).get(members) != simdjson::SUCCESS) return refuse("The options are no JSON object");
  Recipe recipe;
  for (const auto [name, value] : members) {
    if (name == "formatVersion") {
      if (simdjson::minify(value) == std::to_string(detail::recipe_format)) continue;
      return detail::input_error(errors::unsupported_format_version,
                                 "The recipe has format " + detail::cited(simdjson::minify(value)),
                                 "Open it with a later release of widen");
    }
    if (name == "credentials") {
      WIDEN_TRY(detail::add_credentials(value, recipe));
      continue;
    }
    std::vector<simdjson::dom::element> items;
    if (simdjson::dom::array array; value.get(array) == simdjson::SUCCESS) {
      for (const simdjson::dom::element item : array) items.push_back(item);
    } else {
      items.push_back(value);
    }
    for (const simdjson::dom::element item : items) {
      std::string_view text;
      const bool is_text = item.get(text) == simdjson::SUCCESS;
      if (!is_text && !item.is_bool() && !item.is_int64())
        return refuse("The value of " + detail::cited(name) + " is no string, whole number or boolean");
      recipe.push_back({std::string(name), is_text ? std::string(text) : simdjson::minify(item)});
    }
  }
  return detail::with_lists_joined(std::move(recipe));
}

}}  // namespace widen
