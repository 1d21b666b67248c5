// The definitions of infer.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "widen/infer.hpp"

#include "widen/detail/infer/evolution_modes.hpp"
#include "widen/detail/infer/evolver.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

WIDEN_API Error stop_for(const std::vector<Change>& changes, ErrorKind kind) {
  constexpr std::size_t shown = 5;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(shown, changes.size()); ++i) names.push_back(changes[i].to_string());
  if (changes.size() > shown) names.push_back("and " + std::to_string(changes.size() - shown) + " more");
  const auto is_new = [](const Change& change) { return change.kind == ChangeKind::added; };
  const char* const error_class = std::all_of(changes.begin(), changes.end(), is_new) ? errors::new_fields_in_file
                                  : std::none_of(changes.begin(), changes.end(), is_new)
                                      ? errors::new_type_for_fields_in_file
                                      : errors::new_fields_and_widened_types_in_file;
  const bool saved = kind == ErrorKind::schema_evolved;
  return {kind,
          error_class,
          (saved ? "The schema evolved and was saved (" : "The data has new columns (") + join_text(names, "; ") + ")",
          saved ? "Run again, or set restartOnEvolve=true"
                : "Declare them in schemaHints or the schema, or choose another schemaEvolutionMode",
          {}};
}

}  // namespace detail

WIDEN_API Result<Evolution> evolve(const Schema& schema, const Profile& profile, const Options& options) {
  if (schema.fields.empty()) {
    WIDEN_ASSIGN(Inference first, infer(profile, options));
    return Evolution{first.schema, diff(schema, first.schema), std::move(first.warnings)};
  }
  WIDEN_TRY(detail::check_options(options));
  WIDEN_ASSIGN(const std::vector<detail::Hint> hints, detail::parse_hints(options.schema_hints));
  Evolution step{schema, {}, {}};
  step.warnings = detail::apply_hints(step.schema, hints);
  if (!hints.empty()) step.changes = diff(schema, step.schema);
  if (!detail::needs_profile_pass(options)) return step;

  std::vector<Change> caused;
  detail::Evolver evolver(options, hints, detail::data_of(profile).layout, caused);
  evolver.evolve_fields(step.schema.fields, detail::data_of(profile).root, false);
  WIDEN_TRY(detail::check_width(step.schema, evolver.overflowed(), options));
  for (std::string& note : evolver.notes()) step.warnings.push_back(std::move(note));
  if (!caused.empty() && !detail::adds_columns(options)) return detail::stop_for(caused, ErrorKind::new_columns);
  step.changes.insert(step.changes.end(), caused.begin(), caused.end());
  return step;
}

WIDEN_API Result<Scalar> type_of(std::string_view text, const Options& options) {
  WIDEN_TRY(detail::check_options(options));
  detail::Classifier classifier(options);
  WIDEN_TRY(classifier.status());
  // The classifier may read whole words, past both ends of a text.
  const std::string margin(detail::padding, '\0');
  const std::string padded = margin + std::string(text) + margin;
  const detail::Shape shape = classifier.classify(
      classifier.token(std::string_view(padded).substr(margin.size(), text.size()), CellKind::text, Syntax::csv));
  if (shape.kind == detail::Kind::null || shape.kind == detail::Kind::blank) return void_type;
  return options.infer_column_types ? detail::first_type({shape}, options) : string;
}

WIDEN_API Result<Inference> infer(const Profile& profile, const Options& options) {
  return detail::infer_with(profile, options, {});
}

}}  // namespace widen
