#include "translator/forms.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>

#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

namespace {

const std::map<std::string, Forms>& forms_by_name() {
  static const std::map<std::string, Forms> all = [] {
    std::map<std::string, Forms> found;
    for (const auto table : {logic_forms, arithmetic_forms, number_forms, text_forms, formatting_forms, regex_forms,
                             bytes_forms, hash_forms, time_forms, time_pattern_forms, collection_forms, json_forms}) {
      for (const Form& form : table()) {
        for (const std::string& name : split_text(form.names, ' ')) found[name].push_back(form);
      }
    }
    return found;
  }();
  return all;
}

/// Gives the word of the parameter that each argument is for, or nothing if their count is wrong.
std::optional<std::vector<std::string>> parameters_for(std::string_view list, std::size_t count) {
  std::vector<std::string> words;
  for (std::string word : split_text(trim(list), ',')) {
    const std::size_t mark = word.find_first_of("?.");
    const bool repeats = word.ends_with("...");
    if (mark == std::string::npos && words.size() == count) return std::nullopt;
    word.resize(std::min(mark, word.size()));
    words.resize(repeats ? count : std::min(count, words.size() + 1), word);
  }
  return words.size() == count ? std::optional(std::move(words)) : std::nullopt;
}

bool is_shared(std::string_view word) {
  return word == "same" || word.starts_with("alike") || word.starts_with("item");
}

Type named_type(std::string_view word) { return word == "seconds" ? decimal(16, 6) : parse_type(word).value(); }

/// Gives the type to which an argument is cast by itself, or nothing if it does not fit.
std::optional<Type> type_for(const std::string& word, const Type& given, bool may_cast) {
  if (word == "any" || is_shared(word)) return given;
  if (word == "array" || word == "map") {
    const Type of_nulls = word == "map" ? Type::map({}, {}) : Type::array({});
    return given == void_type ? of_nulls : given.id() == of_nulls.id() ? std::optional(given) : std::nullopt;
  }
  if (word == "number")
    return is_number(given.scalar)                 ? given
           : given == string || given == void_type ? std::optional<Type>(float64)
                                                   : std::nullopt;
  const bool is_exact = word.ends_with('!');
  const Type wanted = named_type(std::string_view(word).substr(0, word.size() - (is_exact ? 1 : 0)));
  // Where a function takes both, a bare NULL is a STRING and no BINARY.
  const bool is_narrower =
      (given == void_type && wanted != binary) || (is_integer(wanted.scalar) && widens_to(given.scalar, wanted.scalar));
  const bool is_taken =
      are_alike(given, wanted) || is_narrower || (may_cast && !is_exact && casts_implicitly(given, wanted));
  return is_taken ? std::optional(wanted) : std::nullopt;
}

/// Finds the common type of the arguments that must have one, and gives it to each.
bool share_types(const std::vector<std::string>& words, std::vector<Type>& types) {
  std::optional<Type> shared = Type();
  for (std::size_t i = 0; i < words.size() && shared; ++i) {
    const Promotion promotion = words[i] == "same"        ? Promotion::of_texts
                                : words[i].ends_with('!') ? Promotion::tightest
                                                          : Promotion::of_numbers;
    if (is_shared(words[i]))
      shared = common_type(words[i].starts_with("item") ? item_type(types[0]) : *shared, types[i], promotion);
  }
  for (std::size_t i = 0; i < words.size() && shared; ++i) {
    if (words[i].starts_with("item")) types[0].fields[0].type = *shared;
    if (is_shared(words[i])) types[i] = *shared;
  }
  return shared.has_value();
}

bool fit_to(std::string_view signature, Call& call, bool may_cast) {
  const std::size_t arrow = std::min(signature.find("->"), signature.size());
  const std::optional<std::vector<std::string>> words =
      parameters_for(signature.substr(0, arrow), call.arguments.size());
  if (!words) return false;
  std::vector<Type> types;
  for (const std::string& word : *words) {
    std::optional<Type> type = type_for(word, call.type(types.size()), may_cast);
    if (!type) return false;
    types.push_back(*std::move(type));
  }
  if (!share_types(*words, types)) return false;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const std::string& word = (*words)[i];
    Term& argument = call.arguments[i];
    if (word != "any")
      argument =
          is_shared(word) ? call.translator.gathered(argument, types[i]) : call.translator.cast(argument, types[i]);
  }
  const std::string_view result = trim(signature.substr(std::min(arrow + 2, signature.size())));
  if (!result.empty())
    call.result = result == "first" ? types[0] : result == "item" ? item_type(types[0]) : named_type(result);
  return true;
}

}  // namespace

bool has_forms(const std::string& name) { return forms_by_name().contains(name); }

bool fit_to(std::string_view signature, Call& call) { return fit_to(signature, call, true); }

Term Translator::call(const std::string& name, Terms arguments) {
  Call call{*this, name, std::move(arguments), {}};
  // A form that takes the arguments as they are comes before one that casts them.
  for (const bool may_cast : {false, true}) {
    for (const Form& form : forms_by_name().at(name)) {
      if (error || !fit_to(form.signature, call, may_cast)) continue;
      if (error) return {};
      if (form.rule != nullptr) return form.rule(call);
      if (form.kernel != nullptr) return call.computed(form.kernel, call.result, form.nulls);
      return typed(call.spelled(form.sql, call.result));
    }
  }
  return call.mismatch();
}

}}}}  // namespace widen
