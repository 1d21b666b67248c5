// The definitions of evolve.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "widen/infer/evolve.hpp"
#include "widen/infer/resolver.hpp"
#include "widen/types/change.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

class Evolver {
 public:
  Evolver(const Options& options, const std::vector<Hint>& hints, std::vector<Change>& changes)
      : options_(options), resolver_(options, hints), changes_(changes) {}

  bool overflowed() const { return resolver_.overflowed; }
  std::vector<std::string> notes() const { return resolver_.notes(); }

  void evolve_fields(std::vector<Field>& fields, const Node& node, bool declared) {
    auto [known, unknown, respelled] = match_members(fields, node, dotted(path_, options_), options_);
    for (const auto& [name, field] : respelled) {
      const PathStep step(path_, fields[field].name);
      resolver_.note_respelling(name, path_);
    }
    for (std::size_t i = 0; i < known.size(); ++i) {
      if (known[i]) evolve_field(fields[i], *known[i]);
    }
    if (declared && adds_columns(options_)) return;
    resolver_.overflowed = resolver_.overflowed || node.collapsed;
    std::size_t position = fields.size();
    for (const Evidence& added : resolver_.add_fields(fields, std::move(unknown), node.cells, path_)) {
      const Field& field = fields[position++];
      const PathStep step(path_, field.name);
      note({ChangeKind::added, path_, {}, field.type}, *added, [](const Shape&) { return true; });
    }
  }

 private:
  void evolve_field(Field& field, const Node& node) {
    const PathStep step(path_, field.name);
    std::vector<Field>& parts = field.type.fields;
    resolver_.note_currency(field, path_);
    if (is_undecided(field)) {
      decide(field, node);
    } else if (field.type.id() == TypeId::structure) {
      evolve_fields(parts, node, field.declared);
    } else if (field.type.id() == TypeId::array) {
      const Node* const items = is_from(node, Syntax::xml) ? &node : node.child(Node::element());
      if (items != nullptr) evolve_field(parts.back(), *items);
    } else if (field.type.id() == TypeId::map) {
      if (const Evidence values = all_values(members_of(node, options_))) evolve_field(parts.back(), *values);
    } else if (widens_types(options_) && !field.declared) {
      const Scalar from = field.type.scalar;
      const Scalar to = field.type.scalar = widened(from, node.facts, options_);
      if (to == from) return;
      note({ChangeKind::widened, path_, from, to}, node, [&](const Shape& shape) {
        return !fits(as_integer_if_whole(shape, from, options_), from) && fits(shape, to);
      });
    }
  }

  void decide(Field& field, const Node& node) {
    if (node.facts.empty()) return;
    // In the other modes its values go out as strings, so from now on it is one.
    field.metadata.erase(undecided_key);
    if (!widens_types(options_)) return;
    field.type = resolver_.field_type(node, node.cells, path_);
    resolver_.note_currency(field, path_);
    if (field.type != string)
      note({ChangeKind::widened, path_, string, field.type}, node, [](const Shape&) { return true; });
  }

  template <class IsCause>
  void note(Change change, const Node& node, IsCause is_cause) {
    const Place* cause = nullptr;
    for (const Fact& fact : node.facts) {
      if (is_cause(fact.shape) && (cause == nullptr || fact.first < *cause)) cause = &fact.first;
    }
    if (cause != nullptr) change.value = cause->value;
    change.file = (cause != nullptr ? *cause : node.first).file;
    change.line = (cause != nullptr ? *cause : node.first).line;
    changes_.push_back(std::move(change));
  }

  const Options& options_;
  Resolver resolver_;
  std::vector<Change>& changes_;
  Path path_;
};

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
  detail::Evolver evolver(options, hints, caused);
  evolver.evolve_fields(step.schema.fields, detail::data_of(profile).root, false);
  WIDEN_TRY(detail::check_width(step.schema, evolver.overflowed(), options));
  for (std::string& note : evolver.notes()) step.warnings.push_back(std::move(note));
  if (!caused.empty() && !detail::adds_columns(options)) return detail::stop_for(caused, ErrorKind::new_columns);
  step.changes.insert(step.changes.end(), caused.begin(), caused.end());
  return step;
}

}}  // namespace widen
