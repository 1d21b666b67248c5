#include "oracles/oracles.hpp"
#include "widen/detail/testing/one_pass_properties.hpp"
#include "widen/detail/testing/pipeline_properties.hpp"
#include "widen/detail/testing/token_properties.hpp"

namespace widen::oracles {
namespace {

Result<Sniffed> sniff_in(Parser parser, const detail::Way& way, std::string_view data, const Schema& known) {
  const Survey survey = [&](const Options& options, const ProfileScope& scope) {
    return detail::profile_with(parser, {options, way.longest_chunk}, data, {}, scope);
  };
  return sniff(survey, way.options, known);
}

std::string outcome_of(const Result<Sniffed>& found) {
  if (!found) return found.error().to_string();
  std::string text = to_json(recipe_of(found->options));
  for (const Advice& advice : found->advice) text += "\n" + advice.to_string();
  return text;
}

std::string check_choice(Parser parser, const Trial& trial, const Advice& advice, const Recipe& choice,
                         const Schema& known) {
  Options options = trial.options;
  if (const auto set = set_options(options, choice, core_options()); !set)
    return advice.to_string() + " is refused: " + set.error().to_string();
  const Result<Sniffed> again = sniff_in(parser, {options}, trial.data, known);
  // A document that is broken may only show that once it is read the other way.
  if (!again)
    return again.error().kind == ErrorKind::bad_input ? ""
                                                      : advice.to_string() + " fails: " + again.error().to_string();
  const auto is_same = [&](const Advice& other) {
    return other.path == advice.path && other.choices == advice.choices;
  };
  return std::any_of(again->advice.begin(), again->advice.end(), is_same) ? advice.to_string() + " is given again" : "";
}

}  // namespace

std::string check_sniffing(Parser parser, const Trial& trial) {
  Trial later = trial;
  Schema known;
  if (!trial.earlier.empty()) {
    const Result<Sniffed> first = sniff_in(parser, {trial.options}, trial.earlier, {});
    const Result<Inference> inferred = first ? infer(first->profile, first->options) : first.error();
    if (!inferred) return {};
    known = inferred->schema;
    if (!apply_recipe(later.options, detail::lasting_part(recipe_of(first->options)))) return "the recipe is refused";
  }
  const std::vector<detail::Way> ways = detail::ways_for(later);
  const Result<Sniffed> found = sniff_in(parser, ways[0], later.data, known);
  for (const detail::Way& way : std::span(ways).subspan(1)) {
    const std::string other = outcome_of(sniff_in(parser, way, later.data, known));
    if (other != outcome_of(found))
      return "sniffing differs with " + way.name() + detail::first_difference(outcome_of(found), other);
  }
  if (!found) return {};

  constexpr std::size_t most_tried = 4;
  for (const Advice& advice : std::span(found->advice).first(std::min(found->advice.size(), most_tried))) {
    if (advice.is_proved && !advice.is_taken && later.options.sniff)
      return advice.to_string() + " is proved, and yet not taken";
    for (const Recipe& choice : advice.is_taken ? std::vector<Recipe>() : advice.choices) {
      if (std::string fault = check_choice(parser, later, advice, choice, known); !fault.empty()) return fault;
    }
  }
  if (std::string fault = check_one_pass(parser, trial); !fault.empty()) return fault;
  const Trial settled{later.data, found->options};
  const std::string fault = check_tokens(parser, settled);
  return fault.empty() ? check_pipeline(parser, settled) : fault;
}

}  // namespace widen::oracles
