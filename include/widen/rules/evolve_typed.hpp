// Inference and evolution for files that bring their own schema, where a file's types stand for its values.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "widen/infer/evolve.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Takes the schemas of one micro-batch's files in turn.
class TypedEvolver {
 public:
  /// An empty schema takes the first inference, in every mode.
  TypedEvolver(const Schema& schema, const Options& options, bool widens_dates)
      : options_(options), widens_dates_(widens_dates), before_(schema), after_(schema) {}

  void add(const Schema& found, const std::string& file) {
    if (!before_.fields.empty() && !needs_profile_pass(options_)) return;
    file_ = &file;
    take(after_.fields, before_.fields, found.fields);
  }

  Result<Evolution> finish() {
    for (Field& field : after_.fields) {
      if (field.type == void_type) field.metadata[undecided_key] = "true";
      replace_void(field.type);
    }
    Evolution step{std::move(after_), {}, {}};
    WIDEN_TRY(check_width(step.schema, false, options_));
    if (before_.fields.empty()) {
      const Result<std::vector<Hint>> hints = parse_hints(options_.schema_hints);
      WIDEN_TRY(hints);
      step.warnings = apply_hints(step.schema, *hints);
      return step;
    }
    step.changes = diff(before_, step.schema);
    for (Change& change : step.changes) {
      change.file = causes_[change.path];
      if (change.kind == ChangeKind::replaced) change.kind = ChangeKind::widened;  // It was undecided.
    }
    if (!step.changes.empty() && !adds_columns(options_)) return stop_for(step.changes, ErrorKind::new_columns);
    return step;
  }

 private:
  static void replace_void(Type& type) {
    if (type == void_type || (type.id() == TypeId::structure && type.fields.empty())) type = string;
    for (Field& part : type.fields) replace_void(part.type);
  }

  /// `fields` begins with those of `old`. The rest are new in this batch, and so take any type that they need.
  void take(std::vector<Field>& fields, const std::vector<Field>& old, const std::vector<Field>& found) {
    TextMap<std::size_t> index = index_fields(fields);
    for (const Field& field : found) {
      const auto [entry, is_new] = index.emplace(fold_case(field.name), fields.size());
      if (is_new) fields.push_back({field.name, {}});
      Field& target = fields[entry->second];
      const PathStep step(path_, target.name);
      const Scalar had = target.type.scalar;
      if (entry->second >= old.size()) {
        unite(target.type, field.type);
      } else if (target.name == field.name || !matches_case(options_)) {
        evolve_field(target, old[entry->second], field.type);
      }
      if (is_new || target.type.scalar != had) causes_.emplace(path_, *file_);
    }
  }

  void unite(Type& type, const Type& found) {
    if (type == void_type) {
      type = found.id() == TypeId::structure ? Type::structure({}) : found;
    } else if (found != void_type) {
      type.scalar = join(type.scalar, found.scalar).value_or(string);
    }
    if (!type.is_nested()) type.fields.clear();
    if (type.is_nested()) take(type.fields, {}, found.fields);
  }

  void evolve_field(Field& field, const Field& old, const Type& found) {
    if (found == void_type || (old.declared && adds_columns(options_))) return;
    if (is_undecided(old)) {
      if (field.metadata.erase(undecided_key) != 0 && widens_types(options_)) field.type = {};
      if (widens_types(options_)) unite(field.type, found);
    } else if (field.type.is_nested()) {
      if (field.type.id() == found.id()) take(field.type.fields, old.type.fields, found.fields);
    } else if (widens_types(options_) && (field.type != date || widens_dates_)) {
      field.type.scalar = join(field.type.scalar, found.scalar).value_or(field.type.scalar);
    }
  }

  const Options& options_;
  bool widens_dates_;
  Schema before_;
  Schema after_;
  std::map<Path, std::string> causes_;
  const std::string* file_ = nullptr;
  Path path_;
};

}}}  // namespace widen
