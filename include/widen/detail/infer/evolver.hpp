// Walks a schema beside a profile, and adds and widens its fields.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/infer/resolver.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class Evolver {
 public:
  Evolver(const Options& options, const std::vector<Hint>& hints, const LayoutClues& layout,
          std::vector<Change>& changes)
      : options_(options), resolver_(options, hints), changes_(changes) {
    resolver_.layout = &layout;
  }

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
    } else if (widens_types(options_) && !field.declared &&
               !(is_integer(field.type.scalar) && resolver_.doubts_points(node, path_))) {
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

}}}  // namespace widen
