// Inference and evolution for files that bring their own schema, where a file's types stand for its values.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/infer/evolution_modes.hpp"
#include "widen/detail/infer/field_index.hpp"
#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/types/hints.hpp"
#include "widen/infer.hpp"
#include "widen/reconcile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Takes the schemas of one micro-batch's files in turn.
class TypedEvolver {
 public:
  /// An empty schema takes the first inference, in every mode. Any other must have its hints laid over it already.
  TypedEvolver(const Schema& schema, const Options& options, bool widens_dates)
      : options_(options), widens_dates_(widens_dates), before_(schema), after_(schema) {}

  void add(Schema found, const Source& source) {
    if (!before_.fields.empty() && !needs_profile_pass(options_)) return;
    avoid_own_names(found.fields, options_);
    if (matches_case(options_)) pass_over_spellings(found.fields, before_.fields);
    join_spellings(found.fields);
    Reconciled step =
        reconcile(std::move(after_), found, {.allows = [this](const Change& change) { return allows(change); }});
    after_ = std::move(step.schema);
    for (const Change& change : step.changes) causes_.emplace(change.path, source.name);
    for (Conflict& conflict : step.conflicts) {
      if (Field* const field = find_path(after_.fields, conflict.path); field != nullptr && is_new(conflict.path))
        field->type = string;
    }
    if (!source.partitions.empty()) partitions_.merge(profile_of_partitions(source, options_));
  }

  Result<Evolution> finish() {
    for (Field& field : after_.fields) {
      if (field.type == void_type) field.metadata[undecided_key] = "true";
      replace_void(field.type);
    }
    if (count_fields(after_.fields) > options_.max_columns) return too_many_fields(options_);
    const bool is_first = before_.fields.empty();
    std::vector<Change> changes = is_first ? std::vector<Change>() : diff(before_, after_);
    for (Change& change : changes) {
      change.file = causes_[change.path];
      if (change.kind == ChangeKind::replaced) change.kind = ChangeKind::widened;  // It was undecided.
    }
    if (!changes.empty() && !adds_columns(options_)) return stop_for(changes, ErrorKind::new_columns);

    Result<Evolution> step = with_partitions(is_first);
    WIDEN_TRY(step);
    step->changes.insert(step->changes.begin(), changes.begin(), changes.end());
    if (!is_first) return step;
    WIDEN_ASSIGN(const std::vector<Hint> hints, parse_hints(options_.schema_hints));
    step->changes.clear();
    step->warnings = apply_hints(step->schema, hints);
    return step;
  }

 private:
  /// The values of key=value folders are text in every format, so they get their types as the cells of CSV do.
  Result<Evolution> with_partitions(bool is_first) {
    if (partitions_.rows() == 0) return Evolution{std::move(after_), {}, {}};
    Options options = options_;
    options.infer_column_types = true;
    options.widen_dates = widens_dates_;
    options.schema_hints.clear();
    if (is_first && !adds_columns(options)) options.schema_evolution_mode = EvolutionMode::add_new_columns;
    return evolve(after_, partitions_, options);
  }

  static void replace_void(Type& type) {
    if (type == void_type || (type.id() == TypeId::structure && type.fields.empty())) type = string;
    for (Field& part : type.fields) replace_void(part.type);
  }

  /// Fields of one file whose names differ only in letter case become one, with STRING where their types have no join.
  static void join_spellings(std::vector<Field>& fields) {
    for (Field& field : fields) join_spellings(field.type.fields);
    if (fields.size() < 2 || index_fields(fields).size() == fields.size()) return;
    Reconciled joined = reconcile({}, {fields});
    for (Conflict& conflict : joined.conflicts) {
      if (Field* const field = find_path(joined.schema.fields, conflict.path)) field->type = string;
    }
    fields = std::move(joined.schema.fields);
  }

  /// The values under another spelling of an old name are rescued, so their type must change nothing.
  static void pass_over_spellings(std::vector<Field>& found, const std::vector<Field>& old) {
    if (old.empty()) return;
    const TextMap<std::size_t> index = index_fields(old);
    for (Field& field : found) {
      const auto known = index.find(fold_case(field.name));
      if (known == index.end()) continue;
      if (old[known->second].name != field.name) field.type = void_type;
      pass_over_spellings(field.type.fields, old[known->second].type.fields);
    }
  }

  /// The old field at a path or, if there is none, the deepest one on the way there.
  const Field* old_field(const Path& path, bool& is_at_path) const {
    const Field* field = nullptr;
    is_at_path = false;
    for (const std::string& name : path) {
      const Field* const next = find_field(field == nullptr ? before_.fields : field->type.fields, name);
      if (next == nullptr) return field;
      field = next;
    }
    is_at_path = true;
    return field;
  }

  /// A field that is new in this micro-batch, or gets its first type in it, becomes whatever its files need.
  bool is_new(const Path& path) const {
    bool is_at_path = false;
    const Field* const old = old_field(path, is_at_path);
    return old != nullptr && is_undecided(*old) ? widens_types(options_) : !is_at_path;
  }

  bool allows(const Change& change) const {
    bool is_at_path = false;
    const Field* const old = old_field(change.path, is_at_path);
    if (old != nullptr && old->declared && adds_columns(options_)) return false;
    return is_new(change.path) || (widens_types(options_) && (change.from != date || widens_dates_));
  }

  const Options& options_;
  bool widens_dates_;
  Schema before_;
  Schema after_;
  std::map<Path, std::string> causes_;  ///< The file that first changed a path.
  Profile partitions_;
};

}}}  // namespace widen
